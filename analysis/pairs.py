"""The stored scores of a corpus's verb-noun pairs, mapped into memory."""

from bisect import bisect_left
from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa

from lightverb.analysis.arrays import ranges
from lightverb.analysis.words import SortedStrings, near_spellings, split_word, suggesting
from lightverb.warehouse.errors import NotFound
from lightverb.warehouse.language.folding import fold_all
from lightverb.warehouse.language.profile import Measures, Profile
from lightverb.warehouse.snapshot import Snapshot

_NOUN_BITS = 32


class Names:
    """The verbs or the nouns that a query can name."""

    def __init__(self, role: str, table: pa.Table, tags: Sequence[str], corpus: str, profile: Profile) -> None:
        self._role, self._tags, self._corpus, self._folding = role, tags, corpus, profile.words
        self._sorted = SortedStrings(table[role])
        self.values = self._sorted.values
        self.frequencies = table["frequency"].to_numpy()

    def find(self, typed: Sequence[str]) -> tuple[list[str], np.ndarray]:
        """The folded lemmas, and the row of each, or -1."""
        parts = (split_word(text) for text in typed)
        bare = [
            " ".join((lemma if pos in self._tags else text).split())
            for text, (lemma, pos) in zip(typed, parts, strict=True)
        ]
        lemmas = fold_all(bare, [self._tags[0]] * len(bare), self._folding)
        return lemmas, self._sorted.rows(lemmas)

    def rows(self, lemmas: pl.Series) -> np.ndarray:
        """The row of each folded lemma, or -1."""
        return self._sorted.rows(lemmas)  # pyright: ignore[reportArgumentType]

    def near(self, lemma: str) -> list[str]:
        return [self._listed[row] for row in near_spellings(lemma, self._listed, self.frequencies)]

    def require(self, typed: str) -> int:
        (lemma,), (row,) = self.find([typed])
        if row < 0:
            near = self.near(lemma)
            message = f"The {self._role} lemma {lemma!r} has frequency 0 in {self._corpus!r}.{suggesting(near)}"
            raise NotFound(message, {"word": lemma, "frequency": 0, "suggestions": near})
        return int(row)

    @cached_property
    def _listed(self) -> list[str]:
        return self.values.to_list()


class Pairs:
    def __init__(self, snapshot: Snapshot, corpus: str) -> None:
        self.profile = snapshot.corpus(corpus).profile
        verbs, nouns, pairs = (snapshot.table(corpus, f"{name}_array") for name in ("verb", "noun", "pair"))
        self.verbs = Names("verb", verbs, ("VERB",), corpus, self.profile)
        self.nouns = Names("noun", nouns, ("NOUN", *self.profile.syntax.nominal_pos), corpus, self.profile)
        self._hold(pairs["pair"].to_numpy(), pairs.drop_columns("pair"))
        # The factors of the pairs with a basic verb, where they are not the stored ones.
        self.own_factors: pl.DataFrame | None = None
        # Each has one more entry, for the row -1 of an unknown word.
        self.is_basic = np.append(verbs["is_basic"].to_numpy(), False)
        self.canonical_frequency, self.canonical_frequency_bare = (
            np.append(nouns[column].fill_null(0).to_numpy(), 0)
            for column in ("canonical_frequency", "canonical_frequency_bare")
        )
        sizes = snapshot.table(corpus, "corpora").to_pylist()[0]
        self.documents, self.words = sizes["documents"], sizes["words"]
        self.has_noun_counts = self.words is not None

    def _hold(self, keys: np.ndarray, scores: pa.Table) -> None:
        self.keys, self.scores = keys, scores.combine_chunks()
        self._totals: dict[str, np.ndarray] = {}
        self._columns = [(name, self.scores[name].chunk(0)) for name in scores.column_names] if len(keys) else []

    def recounted(self, measures: Measures, scores: pl.DataFrame) -> "Pairs":
        """The same words with `scores`, the rows of `pair_measures_with` under other settings."""
        other = copy(self)
        other.profile = self.profile.model_copy(update={"measures": measures})
        other.is_basic = np.append(self.verbs.values.is_in(measures.basic_verbs).to_numpy(), False)
        keys = pair_key(self.verbs.rows(scores["verb"]), self.nouns.rows(scores["noun"]))
        order = np.argsort(keys)
        other._hold(
            keys[order], scores.select(self.scores.column_names).to_arrow().cast(self.scores.schema).take(order)
        )
        other.own_factors = scores.select("verb", "noun", "p_noun", "p_lvc", "p_verb").drop_nulls("p_noun")
        return other

    def rows(self, verbs: np.ndarray, nouns: np.ndarray) -> np.ndarray:
        """The row in `scores` of each pair, or -1."""
        return first_rows(self.keys, verbs, nouns)

    def stored(self, verb: int, noun: int) -> dict[str, Any] | None:
        """The row of `scores` of one pair of known words."""
        wanted = pair_key(verb, noun)
        # NumPy's search lets other threads in, which costs a busy server more than the search.
        row = bisect_left(self.keys.data, wanted)
        if wanted not in self.keys.data[row : row + 1]:
            return None
        return {name: column[row].as_py() for name, column in self._columns}

    def rows_with(self, verb: int | None, noun: int | None) -> np.ndarray:
        """The rows of one verb or one noun, or else all, in the order of their words."""
        return rows_among(self.keys, None if verb is None else [verb], None if noun is None else [noun])

    def total(self, name: str, noun: int | None = None) -> int:
        """The sum of a column of counts, over one noun's pairs or else over all."""
        if name not in self._totals:
            sums = np.bincount(self.keys.astype(np.uint32), self.scores[name].to_numpy(), len(self.nouns.values))
            self._totals[name] = np.append(sums, sums.sum())
        return int(self._totals[name][-1 if noun is None else noun])

    def words_of(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return words_in(self.keys[rows])


def pair_key(verb: Any, noun: Any) -> Any:
    """The column `pair` of the stored arrays, from the rows of its words: of one pair, or of many."""
    return (verb << _NOUN_BITS) + noun


def first_rows(keys: np.ndarray, verbs: np.ndarray, nouns: np.ndarray) -> np.ndarray:
    """The first row of sorted `keys` that has each pair, or -1."""
    wanted = np.where((verbs >= 0) & (nouns >= 0), pair_key(verbs, nouns), -1)
    start = np.searchsorted(keys, wanted)
    return np.where(np.searchsorted(keys, wanted, "right") > start, start, -1)


def rows_among(keys: np.ndarray, verbs: Sequence[int] | None, nouns: Sequence[int] | None) -> np.ndarray:
    """The rows of sorted `keys` that have one of the verbs and one of the nouns. None is any."""

    def has_noun(own: np.ndarray) -> np.ndarray:
        return np.isin(own.astype(np.uint32), np.array(nouns, np.int64), kind="table")

    if verbs is None:
        return np.arange(len(keys)) if nouns is None else np.flatnonzero(has_noun(keys))
    firsts = pair_key(np.array(sorted(set(verbs)), np.int64), 0)
    rows = ranges(keys.searchsorted(firsts), keys.searchsorted(firsts + pair_key(1, 0)))
    return rows if nouns is None else rows[has_noun(keys[rows])]


def words_in(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.divmod(keys, 1 << _NOUN_BITS)


def open_pairs(snapshot: Snapshot, corpus: str) -> Pairs:
    return snapshot.once(("pairs", corpus), lambda: Pairs(snapshot, corpus))
