"""What a part's links say of its verbs and nouns.

It stands in for verb_occurrences.sql, word_markers.sql, quantity_links.sql and noun_occurrences.sql in sql/counts.
"""

from functools import cached_property

import numpy as np
import polars as pl
import pyarrow as pa

from lightverb.analysis.arrays import Coded, with_values
from lightverb.analysis.kernels.linked_tokens import LinkedTokens, Links, all_links, links_as
from lightverb.warehouse.files.parquet import arrow_array

_POSSESSED = r"Person\[psor\]=[1-3]|Number\[psor\]=(Sing|Dual|Plur)"


class DescribedWords:
    def __init__(self, tokens: LinkedTokens) -> None:
        self.tokens, self._syntax = tokens, tokens.syntax

    @cached_property
    def is_passive(self) -> np.ndarray:
        signs = self.tokens.flags(self.tokens.links("passive", "passive_object").heads)
        return signs | np.append(self.tokens.feats.matching("Voice=[^|]*Pass"), False)

    def verb_names(self, verbs: np.ndarray) -> pl.Series:
        tokens = self.tokens
        names = tokens.lemma.texts_at(verbs)
        rows = np.flatnonzero(self._particle_rows[verbs] >= 0)
        particles = self._particles["texts"].gather(self._particle_rows[verbs[rows]]).to_list()
        joined = [self._syntax.join_particles(v, *own) for v, own in zip(names.gather(rows), particles, strict=True)]
        return names.scatter(rows, pl.Series(joined, dtype=pl.String))

    def next_verbs(self, nouns: np.ndarray) -> Coded:
        tokens = self.tokens
        words = np.flatnonzero(~tokens.pos.among(["AUX"]) & ~tokens.flags(tokens.links("particle").words)[:-1])
        before, after = words[:-1], words[1:]
        kept = tokens.is_verb[after] & (tokens.sentence[before] == tokens.sentence[after])
        names = self.verb_names(after[kept])
        place = np.full(tokens.size + 1, len(names), np.int32)
        place[before[kept]] = np.arange(len(names))
        return with_values(place[nouns], names.to_arrow())

    @cached_property
    def adpositions(self) -> Links:
        markers = self.tokens.links("marker")
        return markers.where(~self.tokens.pos.among(["PART"], markers.words))

    def markers(self, rows: np.ndarray) -> Coded:
        """A word's adpositions, or else its case."""
        texts, of_adpositions = self._marker_texts
        codes = of_adpositions.take(rows)
        return Coded(np.where(codes < 0, self.tokens.feats.codes[rows], codes), texts)

    @cached_property
    def counted_words(self) -> np.ndarray:
        """For every row, the word that it counts as a quantity word, or else the row itself."""
        tokens, syntax = self.tokens, self._syntax
        is_quantity = tokens.lemma.among(syntax.quantity_nouns) & tokens.pos.among(["NOUN"])
        is_quantity = np.append((is_quantity | tokens.pos.among(syntax.quantity_pos)) & tokens.parsed, False)
        below = np.flatnonzero(is_quantity[tokens.heads])
        below = below[tokens.deprel.matching("^nmod(:|$)", below) & ~tokens.deprel.matching(":poss$", below)]
        markers = tokens.links("marker")
        is_marked = tokens.flags(markers.heads[tokens.lemma.among(syntax.quantity_markers, markers.words)])[below]
        if "" in syntax.quantity_markers:
            is_marked |= ~tokens.flags(markers.heads)[below]
        parsed = links_as("quantified", below[is_marked], tokens.heads[below[is_marked]])
        counted = all_links(parsed, tokens.links("quantified"))
        return tokens.first_below(counted.words, counted.heads)

    def determiners(self, nouns: np.ndarray) -> Coded:
        tokens, definite, indefinite = self.tokens, self._syntax.definite, self._syntax.indefinite
        lemma, feats = tokens.lemma, tokens.feats
        links = tokens.links("determiner", "numeral", "possessor", "modifier")
        is_definite = links.are("possessor") | (lemma.among(definite, links.words) & ~links.are("numeral"))
        own_features = feats.texts.str.split("|").list.eval(pl.element().is_in(self._syntax.definite_features))
        marks_itself = feats.spread(own_features.list.any() | feats.texts.str.contains(_POSSESSED), nouns)
        if not definite:
            is_definite |= feats.matching("Definite=Def|PronType=Dem|Poss=Yes", links.words)
            marks_itself |= feats.matching("Definite=Def", nouns)
        if indefinite:
            is_indefinite = lemma.among(indefinite, links.words)
        else:
            is_article = feats.matching("PronType=Art", links.words) | ~feats.matching("PronType", links.words)
            is_indefinite = is_article & feats.matching("Definite=Ind", links.words)
        counted = self.counted_words[self.counted_words != np.arange(tokens.size + 1)]
        return first_that_holds(
            {
                "definite": marks_itself | tokens.flags(links.heads[is_definite])[nouns],
                "indefinite": tokens.flags(links.heads[is_indefinite & links.are("determiner")])[nouns],
                "other": tokens.flags(np.concatenate([links.heads[~links.are("modifier")], counted]))[nouns],
            },
            otherwise="none",
        )

    def numbers(self, nouns: np.ndarray) -> Coded:
        tokens, endings = self.tokens, self._syntax.plural_endings
        is_plural = tokens.feats.matching(r"(^|\|)Number=(Plur|Ptan)", nouns)
        is_unmarked = ~tokens.feats.matching("Number=", nouns)
        if endings and is_unmarked.any():
            lowered, rows = tokens.form.texts.str.to_lowercase(), nouns[is_unmarked]
            ends = np.any([lowered.str.ends_with(ending).to_numpy() for ending in endings], axis=0)
            forms = tokens.form.codes[rows]
            is_plural[is_unmarked] = ends[forms] & (lowered.gather(forms) != tokens.lemma.texts_at(rows)).to_numpy()
        return first_that_holds({"plural": is_plural}, otherwise="singular")

    @cached_property
    def _particles(self) -> pl.DataFrame:
        """Each `head` with the `texts` of its particles."""
        tokens, links = self.tokens, self.tokens.links("particle")
        if self._syntax.particles_join == "prefix":
            texts = tokens.form.texts_at(links.words).str.to_lowercase().str.normalize("NFC")
        else:
            links = links.where(~tokens.pos.among(["NOUN"], links.words))
            texts = tokens.lemma.texts_at(links.words)
        return pl.DataFrame({"head": links.heads, "texts": texts}).group_by("head").agg("texts")

    @cached_property
    def _particle_rows(self) -> np.ndarray:
        """For every token, its row in `_particles`, or -1."""
        rows = np.full(self.tokens.size + 1, -1, np.int32)
        rows[self._particles["head"].to_numpy()] = np.arange(self._particles.height)
        return rows

    @cached_property
    def _marker_texts(self) -> tuple[pa.Array, np.ndarray]:
        """The case of each code of `feats`, then adpositions, then null; and each row's adpositions there, or -1."""
        lemma, (words, heads, _) = self.tokens.lemma, self.adpositions
        cases = self.tokens.feats.texts.str.extract(r"(?:^|\|)Case=([^|]+)")
        # Nearly all have one adposition, which needs no grouping.
        is_shared = np.bincount(heads, minlength=1)[heads] > 1
        several = pl.DataFrame({"head": heads[is_shared], "text": lemma.texts_at(words[is_shared])})
        several = several.group_by("head").agg(pl.col("text").str.join(" "))
        codes = np.full(self.tokens.size + 1, -1, np.int32)
        codes[heads] = lemma.codes[words].astype(np.int32) + len(cases)
        codes[several["head"].to_numpy()] = np.arange(several.height) + len(cases) + len(lemma.texts)
        return pl.concat([cases, lemma.texts, several["text"]]).extend_constant(None, 1).to_arrow(), codes


def first_that_holds(conditions: dict[str, np.ndarray], otherwise: str) -> Coded:
    """The name of each row's first true condition."""
    numbers = np.select(list(conditions.values()), list(range(len(conditions))), len(conditions))
    return with_values(numbers, arrow_array([*conditions, otherwise]))
