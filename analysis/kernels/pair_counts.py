"""Adds up a corpus's instances with NumPy, in a fifth of the time of their SQL.

It stands in for pattern_counts.sql and frame_counts.sql in sql/counts, and must agree. The rules that say which frame
and which pattern set an instance has are not repeated here: it reads them from the views that hold them.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from lightverb.analysis.arrays import Coded, as_table, coded, distinct, packed, run_starts, sorted_union

_PATTERN = ("verb", "noun", "relation", "marker", "voice", "determiner", "number")
# The codes of all instances are held, and so many are sorted at a time.
_HELD_BYTES, _AT_ONCE = 24, 2**19
# Each run of verbs looks at all instances once.
_MOST_RUNS = 32
# A request for one pair reads one row group.
_ROW_GROUP = 2**16

Columns = dict[str, Coded | np.ndarray]


class CorpusInstances:
    def __init__(
        self, files: Callable[[], Mapping[str, Sequence[Path]]], rows_of: Callable[[str], pa.Table], memory_mb: int
    ) -> None:
        """`files` gives those that are stored so far, and `rows_of` runs a view on them."""
        self._files, self._rows_of, self._memory_mb = files, rows_of, memory_mb

    def are_all_counts(self) -> bool:
        """And fit in memory. Counts that were made elsewhere have no instances."""
        if "imported_pattern_counts" in self._files():
            return False
        return 0 < sum(footer.num_rows for footer in self._footers.values()) * _HELD_BYTES < self._memory_mb * 2**20

    def pattern_counts(self) -> Iterator[pa.Table]:
        for own in self._by_verbs(_PATTERN):
            order, starts = _grouped(list(own.values()))
            patterns: Columns = {name: column.at(order[starts]) for name, column in own.items()}
            yield from _row_groups(patterns | {"frequency": np.diff(starts, append=len(order))})

    def frame_counts(self) -> Iterator[pa.Table]:
        links, sets = (pl.DataFrame(self._rows_of(view)) for view in ("frame_links", "pattern_sets"))
        link_of = self._row_finder(links, ("relation", "marker"))
        set_of = self._row_finder(sets, ("voice", "determiner", "number"))
        markers = self._columns["marker"].values
        frames = Coded(_codes_in(markers, links["frame"]), markers)
        for own in self._by_verbs((*_PATTERN, "document")):
            link = link_of(own)
            frame = frames.at(link)
            order, starts = _grouped([own["verb"], own["noun"], frame])
            sizes, link = np.diff(starts, append=len(order)), link[order]
            is_listed, is_counted = (links[name].to_numpy()[link] for name in ("is_listed", "is_counted"))
            is_fixed = is_listed & (sets["pattern_set"] == "pos").to_numpy()[set_of(own)[order]]
            documents, numbers = len(own["document"].values), np.repeat(np.arange(len(starts)), sizes)
            spread, _ = distinct((numbers * documents + own["document"].codes[order])[is_listed])
            yield from _row_groups(
                {
                    "verb": own["verb"].at(order[starts]),
                    "noun": own["noun"].at(order[starts]),
                    "marker": frame.at(order[starts]),
                    "frequency": np.add.reduceat(is_listed, starts, dtype=np.int64),
                    "all_frequency": sizes,
                    "documents": np.bincount(spread // documents, minlength=len(starts)),
                    "is_counted": np.logical_or.reduceat(is_counted, starts),
                    "fixed_frequency": np.add.reduceat(is_fixed, starts, dtype=np.int64),
                }
            )

    @cached_property
    def _footers(self) -> dict[Path, pq.FileMetaData]:
        return {path: pq.read_metadata(path) for path in self._files()["verb_noun_instances"]}

    @cached_property
    def _columns(self) -> dict[str, Coded]:
        """Each with its values in order."""
        return {name: self._read(name) for name in (*_PATTERN, "document")}

    def _read(self, name: str) -> Coded:
        files = (pq.ParquetFile(path, metadata=own, read_dictionary=[name]) for path, own in self._footers.items())
        parts = [coded(file.read([name], use_threads=False)[name]) for file in files if file.metadata.num_rows]
        values, places = sorted_union([part.values for part in parts])
        kind = np.min_scalar_type(len(values))
        return Coded(
            np.concatenate([own.astype(kind)[part.codes] for own, part in zip(places, parts, strict=True)]), values
        )

    def _by_verbs(self, names: Sequence[str]) -> Iterator[dict[str, Coded]]:
        """The instances of one run of verbs after another."""
        verbs = self._columns["verb"].codes
        before = np.cumsum(np.append(0, np.bincount(verbs)))
        marks = np.arange(0, len(verbs), max(_AT_ONCE, len(verbs) // _MOST_RUNS))
        bounds = np.unique([*before.searchsorted(marks, "right") - 1, len(before) - 1])
        for first, end in pairwise(bounds.tolist()):
            rows = np.flatnonzero((verbs >= first) & (verbs < end))
            yield {name: self._columns[name].at(rows) for name in names}

    def _row_finder(self, table: pl.DataFrame, key: Sequence[str]) -> Callable[[dict[str, Coded]], np.ndarray]:
        """From instances to the rows of `table` that have their `key`."""
        values = [self._columns[name].values for name in key]
        # One place more, for the values that no instance has.
        rows = np.zeros([len(own) + 1 for own in values], np.int32)
        rows[*(_codes_in(own, table[name]) for name, own in zip(key, values, strict=True))] = np.arange(table.height)
        return lambda instances: rows[*(instances[name].codes for name in key)]


def _codes_in(values: pa.Array, texts: pl.Series) -> np.ndarray:
    """A text that is not among them gets the code after the last."""
    codes = {text: code for code, text in enumerate(values.to_pylist())}
    return np.array([codes.get(text, len(codes)) for text in texts])


def _grouped(columns: Sequence[Coded]) -> tuple[np.ndarray, np.ndarray]:
    """The order that sorts the rows, and where each run of equal rows starts in it."""
    keys = packed([column.codes for column in columns])
    order = keys.argsort()
    return order, run_starts(keys[order])


def _row_groups(columns: Columns) -> Iterator[pa.Table]:
    for start in range(0, len(columns["frequency"]), _ROW_GROUP):  # pyright: ignore[reportArgumentType]
        rows = slice(start, start + _ROW_GROUP)
        yield as_table(**{name: own.at(rows) if isinstance(own, Coded) else own[rows] for name, own in columns.items()})
