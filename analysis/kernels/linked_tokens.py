"""One stored part's tokens as arrays, with the links of sql/counts/word_links.sql between their rows."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np
import polars as pl

from lightverb.analysis.arrays import Coded, among, read_coded, with_values
from lightverb.analysis.index.text import TextPart
from lightverb.warehouse.language.profile import Syntax
from lightverb.warehouse.language.tag_patterns import Role

ROLES: tuple[str, ...] = get_args(Role)


class Links(NamedTuple):
    """The rows of some words, the rows of their heads, and the numbers of their roles in ROLES."""

    words: np.ndarray
    heads: np.ndarray
    roles: np.ndarray

    def are(self, *roles: str) -> np.ndarray:
        return among(self.roles, np.array([ROLES.index(role) for role in roles]), len(ROLES))

    def where(self, kept: np.ndarray) -> "Links":
        chosen = np.flatnonzero(kept)
        return Links(self.words[chosen], self.heads[chosen], self.roles[chosen])


def links_as(role: str, words: np.ndarray, heads: np.ndarray) -> Links:
    return Links(words, heads, np.full(len(words), ROLES.index(role), np.int8))


def all_links(*some: Links) -> Links:
    return Links(*(np.concatenate(columns) for columns in zip(*some, strict=True)))


class LinkedTokens:
    """The row `size`, one past the tokens, is the head of a token that has none. Arrays of flags include it."""

    def __init__(self, part: TextPart, files: Callable[[], Mapping[str, Sequence[Path]]], syntax: Syntax) -> None:
        self._part, self._files, self.syntax = part, files, syntax
        self.lemma, self.pos, self.feats, self.deprel = map(self.column, ("lemma", "pos", "feats", "deprel"))
        self.sentences = self.read("stored_sentences", "document", "sentence", "tokens", "parsed")
        self._lengths = self.sentences["tokens"].to_numpy()
        self._starts = np.cumsum(self._lengths, dtype=np.int32) - self._lengths
        self.sentence = np.repeat(np.arange(len(self._lengths), dtype=np.int32), self._lengths)
        self.size = len(self.sentence)
        self.parsed = np.repeat(self.sentences["parsed"].to_numpy(), self._lengths)
        self.heads = self._row(self.sentence, self.read("stored_tokens", "head")["head"].fill_null(0).to_numpy())
        self.is_truncated = np.append(self.column("truncated").among(["true"]), False)
        self.is_verb = np.append(self.pos.among(["VERB"]), False)

    @cached_property
    def form(self) -> Coded:
        return self.column("form")

    def column(self, name: str) -> Coded:
        """One that the index has."""
        return self._part.column(name).coded()

    def stored_column(self, name: str) -> Coded:
        return read_coded(self._files()["stored_tokens"], name)

    def read(self, view: str, *columns: str) -> pl.DataFrame:
        return pl.concat(pl.read_parquet(path, columns=list(columns), glob=False) for path in self._files()[view])

    def links(self, *roles: str) -> Links:
        """Those of one sentence are in text order."""
        return self._links.where(self._links.are(*roles))

    def position(self, rows: np.ndarray) -> np.ndarray:
        return (rows - self._starts[self.sentence[rows]] + 1).astype(np.int32)

    def place(self, rows: np.ndarray) -> dict[str, Coded | np.ndarray]:
        sentences, index = self.sentence[rows], self._part.index
        documents = with_values(index.numbers("document").take(sentences), index.arrow("document.ids"))
        return {"document": documents, "sentence": self._part.numbers_of(sentences)}

    def flags(self, rows: np.ndarray) -> np.ndarray:
        flagged = np.zeros(self.size + 1, bool)
        flagged[rows] = True
        return flagged

    def first_below(self, words: np.ndarray, heads: np.ndarray) -> np.ndarray:
        """For every row, the first of `words` whose head it is, or else the row itself."""
        first = np.arange(self.size + 1, dtype=np.int32)
        first[heads] = self.size
        np.minimum.at(first, heads, words.astype(np.int32))
        return first

    @cached_property
    def _links(self) -> Links:
        links = all_links(self._parse_links(), self._pattern_links())
        if not self.syntax.particles:
            return links
        is_listed = self.form.spread(self.form.texts.str.to_lowercase().is_in(self.syntax.particles), links.words)
        return links.where(is_listed | ~links.are("particle"))

    def _parse_links(self) -> Links:
        numbers = [ROLES.index(_role(deprel, self.syntax)) for deprel in self.deprel.texts]
        roles = self.deprel.spread(pl.Series(numbers, dtype=pl.Int8))
        rows = np.flatnonzero(self.parsed & (roles != ROLES.index("none")))
        links = Links(rows, self.heads[rows], roles[rows])
        if not self.syntax.modal_verbs:
            return links
        is_modal = self.is_verb & np.append(self.lemma.among(self.syntax.modal_verbs), False)
        is_complement = self.is_verb[:-1] & self.deprel.matching("^(xcomp|ccomp|acl)(:|$)")
        under = np.flatnonzero(is_modal[self.heads] & is_complement)
        main_verbs = self.first_below(under, self.heads[under])[links.heads]
        return links._replace(heads=np.where(links.are("subject", "passive_object", "object"), main_verbs, links.heads))

    def _pattern_links(self) -> Links:
        found = self.read("pattern_links", "document", "sentence", "position", "head", "role")
        if found.is_empty():
            return links_as("none", *np.empty((2, 0), np.int32))
        found = found.join(self.sentences.with_row_index(), ["document", "sentence"]).sort("index", "position")
        sentences = found["index"].to_numpy()
        return Links(
            self._row(sentences, found["position"].to_numpy()),
            self._row(sentences, found["head"].to_numpy()),
            found["role"].cast(pl.Enum(ROLES)).to_physical().to_numpy(),
        )

    def _row(self, sentences: np.ndarray, positions: np.ndarray) -> np.ndarray:
        inside = (positions > 0) & (positions <= self._lengths.take(sentences))
        return np.where(inside, self._starts.take(sentences) + positions - 1, self.size)


def _role(deprel: str, syntax: Syntax) -> str:
    base = deprel.partition(":")[0]

    def is_among(relations: Sequence[str]) -> bool:
        return deprel in relations or base in relations

    conditions = {
        "passive_object": deprel == "nsubj:pass",
        "particle": deprel in syntax.particle_relations,
        "object": is_among(syntax.object_relations),
        "possessor": deprel.endswith(":poss"),
        "oblique": is_among(syntax.oblique_relations),
        "determiner": base == "det",
        "numeral": base == "nummod",
        "marker": base == "case",
        "passive": deprel.endswith(":pass") and deprel not in syntax.voiceless_relations,
        "subject": deprel == "nsubj",
        "modifier": is_among(syntax.modifier_relations),
        "conjunct": is_among(syntax.conjunct_relations),
    }
    return next((role for role, holds in conditions.items() if holds), "none")
