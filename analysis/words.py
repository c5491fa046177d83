"""Finds the words that a query names. Queries are folded as the corpus's tokens were."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa

from lightverb.warehouse.language.folding import fold_all
from lightverb.warehouse.language.word_classes import BNC_CLASSES, UNIVERSAL_TAGS
from lightverb.warehouse.snapshot import Snapshot

# From a tag as a word may carry it to the Universal one.
WORD_TAGS = {**{tag: tag for tag in UNIVERSAL_TAGS}, **BNC_CLASSES}
WORD_HELP = "kiss_NOUN, kiss_SUBST, or kiss for its most frequent part of speech."
_NEAR_SPELLINGS = 5
_FEW_WORDS = 8
_NUMBER = "<num>"


class SortedStrings:
    """A few words are looked up in the mapped bytes: a call into Polars costs as much as several such searches."""

    def __init__(self, column: pa.ChunkedArray) -> None:
        strings = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
        self.values = pl.Series(strings)
        _, offsets, text = strings.buffers()
        width = "q" if pa.types.is_large_string(strings.type) else "i"
        self._offsets, self._text = memoryview(offsets or b"").cast(width)[strings.offset :], memoryview(text or b"")
        self._rows = range(len(strings))

    def spans(self, wanted: Sequence[str]) -> list[tuple[int, int]]:
        """Where each of `wanted` starts and ends."""
        if len(wanted) <= _FEW_WORDS:
            return [self._span(word.encode()) for word in wanted]
        asked = pl.Series(wanted, dtype=pl.String)
        return list(zip(self._searched(asked, "left").tolist(), self._searched(asked, "right").tolist(), strict=True))

    def rows(self, wanted: Sequence[str]) -> np.ndarray:
        """The row of each of `wanted`, or -1."""
        if len(wanted) <= _FEW_WORDS:
            return np.array([start if end > start else -1 for start, end in self.spans(wanted)], np.int64)
        if not self._rows:
            return np.full(len(wanted), -1)
        asked = pl.Series(wanted, dtype=pl.String)
        start = self._searched(asked, "left").clip(max=self._rows[-1])
        return np.where(self.values.gather(start).eq_missing(asked).to_numpy(), start, -1)

    def _searched(self, asked: pl.Series, side: Literal["left", "right"]) -> np.ndarray:
        return self.values.search_sorted(asked, side).to_numpy().astype(np.int64)

    def _span(self, word: bytes) -> tuple[int, int]:
        start = end = bisect_left(self._rows, word, key=self._at)
        while end in self._rows and self._at(end) == word:
            end += 1
        return start, end

    def _at(self, row: int) -> bytes:
        return self._text[self._offsets[row] : self._offsets[row + 1]].tobytes()


class Word(NamedTuple):
    typed: str
    lemma: str
    # None for a bare lemma that the corpus lacks.
    pos: str | None
    frequency: int = 0
    # Punctuation, an article or the like, which no space holds.
    is_cleansed_out: bool = False

    @property
    def name(self) -> str:
        return f"{self.lemma}_{self.pos}" if self.pos else self.lemma


class CorpusWords:
    def __init__(self, snapshot: Snapshot, corpus: str) -> None:
        table = snapshot.table(corpus, "word_array")
        self._folding = snapshot.corpus(corpus).profile.words
        # Without other stems, which are often nouns in their own right.
        self._spelling = self._folding.model_copy(update={"same_verbs": ()})
        self._lemmas = SortedStrings(table["lemma"])
        self._pos = pl.Series(table["pos"])
        self._frequency, self._is_kept, self._is_number = (
            table[column].to_numpy() for column in ("frequency", "is_kept", "is_number")
        )

    def find(self, typed: Sequence[str]) -> list[Word]:
        """Each is lemma_POS, with a Universal tag or a BNC class, or a lemma in its most frequent part of speech."""
        words = self._lookup(typed, [split_word(text) for text in typed])
        # A tag may be part of the lemma (x_ray_x), and an infinitive is folded only as a verb.
        for pos in (None, "VERB"):
            if missed := [i for i, word in enumerate(words) if not word.frequency]:
                again = [typed[i] for i in missed]
                for i, word in zip(missed, self._lookup(again, [(text.strip(), pos) for text in again]), strict=True):
                    words[i] = word if word.frequency else words[i]
        return self._with_verbs(words) if self._folding.rewrite_verbs else words

    def _with_verbs(self, words: list[Word]) -> list[Word]:
        """Treebanks tag a Persian infinitive as a noun. Untagged, it means its verb if that is more frequent."""
        rows = [i for i, word in enumerate(words) if word.pos not in (None, "VERB") and not split_word(word.typed)[1]]
        stems = fold_all([words[i].lemma for i in rows], ["VERB"] * len(rows), self._spelling)
        for i, stem in zip(rows, stems, strict=True):
            if stem != words[i].lemma:
                verb = self._lookup([words[i].typed], [(stem, "VERB")])[0]
                words[i] = max(words[i], verb, key=lambda word: word.frequency)
        return words

    def readings(self, lemma: str) -> list[str]:
        """The words with this folded lemma, the most frequent first."""
        return [f"{lemma}_{pos}" for pos in self.tags(lemma)]

    def tags(self, lemma: str) -> list[str]:
        """The parts of speech of this folded lemma, the most frequent first."""
        ((start, end),) = self._lemmas.spans([lemma])
        return [self._pos.item(row) for row in range(start, end)]

    def _lookup(self, typed: Sequence[str], parts: Sequence[tuple[str, str | None]]) -> list[Word]:
        tags = [pos for _, pos in parts]
        lemmas = fold_all([lemma for lemma, _ in parts], tags, self._folding)
        return [self._word(*found) for found in zip(typed, lemmas, tags, self._lemmas.spans(lemmas), strict=True)]

    def _word(self, typed: str, lemma: str, pos: str | None, span: tuple[int, int]) -> Word:
        for row in range(*span):
            if pos in (None, own := self._pos.item(row)):
                if self._is_number[row] and lemma != _NUMBER:
                    return self._lookup([typed], [(_NUMBER, own)])[0]
                return Word(typed, lemma, own, int(self._frequency[row]), not self._is_kept[row])
        return Word(typed, lemma, pos)


def corpus_words(snapshot: Snapshot, corpus: str) -> CorpusWords:
    return snapshot.once(("words", corpus), lambda: CorpusWords(snapshot, corpus))


def split_word(typed: str) -> tuple[str, str | None]:
    lemma, _, tag = typed.rpartition("_")
    pos = WORD_TAGS.get(tag.strip().upper())
    return (lemma.strip(), pos) if lemma.strip() and pos else (typed.strip(), None)


def near_spellings(lemma: str, lemmas: Sequence[str], frequencies: np.ndarray) -> list[int]:
    """The rows of the `lemmas` within a slip or two of `lemma`, the nearest and most frequent first."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    found = process.extract(lemma, lemmas, scorer=OSA.distance, score_cutoff=1 + (len(lemma) > 4), limit=None)
    return [row for _, _, row in sorted(found, key=lambda hit: (hit[1], -frequencies[hit[2]]))[:_NEAR_SPELLINGS]]


def suggesting(near: Sequence[str]) -> str:
    return f" Near spellings: {', '.join(near)}." if near else ""
