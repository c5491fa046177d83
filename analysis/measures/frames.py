"""The stored frames of a corpus's pairs, with `lvc_score`, mapped into memory."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

import numpy as np
import polars as pl

from lightverb.analysis.measures.counting import stored_table
from lightverb.analysis.pairs import Pairs, first_rows, pair_key
from lightverb.warehouse.snapshot import Snapshot

FRAME_SCORES = ("lvc_score", "corpus_score")


class Frame(NamedTuple):
    """The view `lvc_frames` says what each is. The defaults are those of a frame never seen."""

    marker: str | None
    frequency: int = 0
    all_frequency: int = 0
    is_counted: bool = False
    # NaN for counts made elsewhere.
    documents: float = 0
    lvc_score: float | None = None
    corpus_score: float | None = None


class Frames:
    def __init__(self, snapshot: Snapshot, corpus: str) -> None:
        self.table = stored_table(snapshot, corpus, "frame_array")
        self.keys, self._markers = self.table["pair"].to_numpy(), self.table["marker"]
        # NaN stands for NULL.
        self.columns = {name: self.table[name].to_numpy() for name in Frame._fields[1:]}
        judged = pl.DataFrame(stored_table(snapshot, corpus, "judged_pairs"))
        # By noun, then by verb and marker: whether the user accepts it.
        self.judged: dict[str, dict[tuple[str, str | None], bool]] = {}
        for verb, noun, marker, accepted in judged.select("verb", "noun", "marker", "accepted").iter_rows():
            self.judged.setdefault(noun, {})[verb, marker] = accepted

    def of_pair(self, verb: int, noun: int) -> list[Frame]:
        """The commonest counted frame first. The words are rows of `Pairs`, or -1."""
        if verb < 0 or noun < 0:
            return []
        key = pair_key(verb, noun)
        return [self.at(row) for row in range(bisect_left(self.keys.data, key), bisect_right(self.keys.data, key))]

    def at(self, row: int) -> Frame:
        frame = Frame(self._markers[row].as_py(), *(column.item(row) for column in self.columns.values()))
        return frame if frame.frequency else frame._replace(lvc_score=None, corpus_score=None)

    def first_rows(self, verbs: np.ndarray, nouns: np.ndarray) -> np.ndarray:
        """The row of each pair's first frame, or -1."""
        return first_rows(self.keys, verbs, nouns)

    def scores_of(self, pairs: Pairs, rows: np.ndarray, name: str) -> np.ndarray:
        """One of FRAME_SCORES for rows of `Pairs.scores`, or for -1. It is NaN where the pair is not counted."""
        scores, seen = np.full(len(rows), np.nan), rows >= 0
        seen[seen] = pairs.scores["frequency"].to_numpy()[rows[seen]] > 0
        scores[seen] = self.columns[name][self.first_rows(*pairs.words_of(rows[seen]))]
        return scores


def open_frames(snapshot: Snapshot, corpus: str) -> Frames:
    return snapshot.once(("frames", corpus), lambda: Frames(snapshot, corpus))
