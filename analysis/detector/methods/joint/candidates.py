"""The verb-noun pairs of a text that could be LVCs, found a column at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache, partial

import numpy as np
import polars as pl

from lightverb.analysis.arrays import ranges
from lightverb.analysis.detector.features.lists import RARE, WIDEST, common
from lightverb.analysis.detector.features.sources import FeatureSources
from lightverb.analysis.detector.learners.hashed import text_hashes
from lightverb.analysis.detector.methods.joint.known_pairs import Frames, PairIndex, pair_hashes
from lightverb.analysis.detector.methods.joint.roles import Role, Roles
from lightverb.analysis.detector.text.columns import Column, Columns

# A tagger may give any of these to the noun of a known pair, and to its verb.
_OPEN_CLASSES = frozenset({"NOUN", "PROPN", "ADJ", "ADV", "VERB"})
_VERB_SLIPS = frozenset({"VERB", "AUX", "NOUN", "ADJ"})
# Beyond WIDEST, only a parse can link two words, and only this far.
_WIDEST_PARSED = 2 * WIDEST
# Beside an inventory, an unknown pair that no parse links is seldom right outside these offsets of its noun.
_REACH_BESIDE_INVENTORY = range(-4, 6)


@dataclass(frozen=True)
class Candidates:
    """In a one-word LVC, the verb and the noun are the same token."""

    verbs: np.ndarray
    nouns: np.ndarray
    # Of the verb's stem and the noun's lemma: their numbers in `words`, their hashes, and the pair's hash.
    verb_words: np.ndarray
    noun_words: np.ndarray
    verb_hashes: np.ndarray
    noun_hashes: np.ndarray
    hashes: np.ndarray
    # Whether the two words are an LVC of the inventory or of training, in any frame.
    is_known: np.ndarray
    roles: np.ndarray
    frames: Frames
    words: Sequence[str]

    def __len__(self) -> int:
        return len(self.verbs)

    def __getitem__(self, rows: np.ndarray) -> "Candidates":
        arrays = {
            field.name: own[rows] for field in fields(self) if isinstance(own := getattr(self, field.name), np.ndarray)
        }
        return Candidates(**arrays, frames=Frames(*(own[rows] for own in self.frames)), words=self.words)

    def is_hopeful(self, link_scores: np.ndarray, least: float) -> np.ndarray:
        """An unknown pair needs a link, by the parse or by its tags."""
        is_linked = (self.roles != Role.NONE) | (link_scores.max(axis=1) >= least) | (self.verbs == self.nouns)
        return self.is_known | is_linked

    def keys(self) -> list[tuple[str, str]]:
        """Each one's verb stem and noun lemma."""
        numbers: Iterable[tuple[int, int]] = zip(self.verb_words.tolist(), self.noun_words.tolist(), strict=True)
        return [(self.words[verb], self.words[noun]) for verb, noun in numbers]


class Finder:
    def __init__(self, sources: FeatureSources, index: PairIndex, quantity_nouns: Sequence[str]) -> None:
        lists, self._index, self._stem = sources.lists, index, sources.stem
        self._lists, self.quantity_nouns = lists, frozenset(quantity_nouns)
        self._verbs, self._nouns = index.verbs | {*lists.verbs}, index.nouns | {*lists.nouns}
        shapes = [shape.split("\t") for shape in common(lists.shapes, RARE)]
        self.verb_pos, self.noun_pos = (
            {"VERB", *(shape[0] for shape in shapes)},
            {"NOUN", *(shape[1] for shape in shapes)},
        )
        taught = [pair.split("\t") for pair in lists.pairs]
        hashes = pair_hashes(text_hashes(pair[0] for pair in taught), text_hashes(pair[1] for pair in taught))
        self._known = pl.Series(np.union1d(index.accepted_hashes, hashes)).implode()
        # An inventory has all the verbs that matter. Training data alone has few of them.
        self._tries_any_verb = len(index.verbs) < len(lists.verbs)
        self._reach = lists.reach if self._tries_any_verb else _REACH_BESIDE_INVENTORY
        self._split = lru_cache(2**16)(partial(lists.split_compound, stem=sources.stem))

    def __call__(self, text: Columns) -> Candidates:
        stems = text.lemmas.mapped(self._stem)
        is_light, is_known_noun = stems.among(self._verbs), text.lemmas.among(self._nouns)
        is_verb, is_noun = text.pos.among(self.verb_pos), text.pos.among(self.noun_pos)
        may_be_verb = is_light & (is_verb | text.pos.among(_VERB_SLIPS))
        if self._tries_any_verb:
            may_be_verb |= text.pos.among({"VERB"})
        may_be_noun = is_noun | (is_known_noun & text.pos.among(_OPEN_CLASSES))
        verbs, nouns = within_reach(text, may_be_verb, may_be_noun, _WIDEST_PARSED if text.parsed.any() else WIDEST)
        is_known, offsets = is_known_noun[nouns] & is_light[verbs], nouns - verbs
        is_known[is_known] = self._is_known(
            pair_hashes(stems.hashes_of_few(verbs[is_known]), text.lemmas[nouns[is_known]])
        )
        is_typical = is_verb[verbs] & is_noun[nouns] & (is_light[verbs] | is_known_noun[nouns])
        verbs, nouns, is_known, offsets = (own[is_known | is_typical] for own in (verbs, nouns, is_known, offsets))
        roles, reach = Roles(text, self.quantity_nouns)(verbs, nouns), self._reach
        is_linked = (roles != Role.NONE) | (text.heads[nouns] == verbs) | (text.heads[verbs] == nouns)
        is_near = (offsets >= reach.start) & (offsets < reach.stop) & (is_light[verbs] | (abs(offsets) <= 2))
        is_near &= ~text.parsed[text.sentence[verbs]] | (abs(offsets) <= 3)
        kept = is_linked | is_near | (is_known & (abs(offsets) <= WIDEST))
        return self._described(text, stems, verbs[kept], nouns[kept], roles[kept])

    def _described(
        self, text: Columns, stems: Column, verbs: np.ndarray, nouns: np.ndarray, roles: np.ndarray
    ) -> Candidates:
        words = [*text.lemmas.values, *stems.values]
        verb_words, noun_words = stems.codes[verbs].astype(np.int64) + len(text.lemmas.values), text.lemmas.codes[nouns]
        if self._lists.compounds:
            splits = {lemma: parts for lemma in text.lemmas.values if (parts := self._split(lemma))}
            whole = np.flatnonzero(text.lemmas.among(splits) & text.pos.among(self._lists.patterns))
            places = len(words) + 2 * np.arange(len(whole))
            words += [part for lemma in text.lemmas.texts(whole) for part in splits[lemma]]
            verb_words, noun_words = np.append(verb_words, places), np.append(noun_words, places + 1)
            verbs, nouns, roles = np.append(verbs, whole), np.append(nouns, whole), np.pad(roles, (0, len(whole)))
        numbered = Column(np.arange(len(words)), words)
        verb_hashes, noun_hashes = numbered.hashes_of_few(verb_words), numbered.hashes_of_few(noun_words)
        hashes = pair_hashes(verb_hashes, noun_hashes)
        frames = self._index.frames(text, verbs, nouns, hashes)
        is_known = self._is_known(hashes)
        return Candidates(
            verbs, nouns, verb_words, noun_words, verb_hashes, noun_hashes, hashes, is_known, roles, frames, words
        )

    def _is_known(self, hashes: np.ndarray) -> np.ndarray:
        return pl.Series(hashes).is_in(self._known).to_numpy()


def within_reach(text: Columns, is_verb: np.ndarray, is_noun: np.ndarray, reach: int) -> tuple[np.ndarray, np.ndarray]:
    """Every verb with every other token of its sentence that is a noun, and no more than `reach` tokens away."""
    verbs, nouns = np.flatnonzero(is_verb[:-1]), np.flatnonzero(is_noun[:-1])
    sentence, nouns_before = text.sentence[verbs], np.append(0, np.cumsum(is_noun[:-1]))
    first = nouns_before[np.maximum(verbs - reach, text.starts[sentence])]
    last = nouns_before[np.minimum(verbs + reach + 1, text.starts[sentence + 1])]
    verbs, nouns = np.repeat(verbs, last - first), nouns[ranges(first, last)]
    return verbs[verbs != nouns], nouns[verbs != nouns]


def is_compound(text: Columns, found: Candidates) -> np.ndarray:
    """Whether the verbal word is a noun made from the verb, and directly follows the noun: *decision-making*."""
    before = text.beside(found.verbs, -1)
    before = np.where(text.lemmas.among({"-"})[before], text.beside(before, -1), before)
    is_derived = text.pos.among({"NOUN"})[found.verbs] & (text.lemmas[found.verbs] != found.verb_hashes)
    return is_derived & (before == found.nouns)
