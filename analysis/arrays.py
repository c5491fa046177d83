"""Columns of text as numbers, and the array operations that the index, the searches and the kernels share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute
import pyarrow.parquet as pq

from lightverb.warehouse.files.parquet import arrow_array, gathered, numpy_array

# Its functions are made at import, so type checkers do not know them.
pc: Any = pyarrow.compute

Rows = np.ndarray | slice
_EVERY_ROW = slice(None)
# Up to so many, comparing with each is quicker than looking each number up.
_FEW_NUMBERS = 4


@dataclass(frozen=True)
class Coded:
    """Row i has the text values[codes[i]], so that each text is looked at once. The last value is null."""

    codes: np.ndarray
    values: pa.Array

    @property
    def nbytes(self) -> int:
        return self.codes.nbytes + self.values.nbytes

    def take(self, rows: np.ndarray) -> pa.Array:
        return self.values.take(arrow_array(self.codes.take(rows)))

    @cached_property
    def texts(self) -> pl.Series:
        """The values for Polars, with an empty text for null."""
        return pl.Series(self.values).fill_null("")

    def texts_at(self, rows: np.ndarray) -> pl.Series:
        return self.texts.gather(self.codes[rows])

    def spread(self, answers: pl.Series, rows: Rows = _EVERY_ROW) -> np.ndarray:
        """`answers` has one for each of `texts`; the result has one for each of `rows`."""
        return answers.to_numpy().take(self.codes[rows])

    def among(self, wanted: Sequence[str], rows: Rows = _EVERY_ROW) -> np.ndarray:
        return among(self.codes[rows], self.texts.is_in(list(wanted)).to_numpy().nonzero()[0], len(self.values))

    def matching(self, pattern: str, rows: Rows = _EVERY_ROW) -> np.ndarray:
        return among(self.codes[rows], self.texts.str.contains(pattern).to_numpy().nonzero()[0], len(self.values))

    def at(self, rows: Rows) -> "Coded":
        return Coded(self.codes[rows], self.values)


def coded(column: pa.Array | pa.ChunkedArray) -> Coded:
    if pa.types.is_boolean(column.type) and not column.null_count:
        return with_values(pl.Series(column).cast(pl.UInt8).to_numpy(), arrow_array(["false", "true"]))
    if not pa.types.is_dictionary(column.type):
        column = column.dictionary_encode()
    if isinstance(column, pa.ChunkedArray):
        column = column.unify_dictionaries().combine_chunks()
    # By way of Polars, since pyarrow would import pandas to fill the nulls. That takes a millisecond even for none.
    codes = pl.Series(column.indices)
    codes = codes.fill_null(len(column.dictionary)) if column.null_count else codes
    return with_values(codes.to_numpy(), column.dictionary)


def read_coded(paths: Sequence[Path], name: str) -> Coded:
    """A column of Parquet files, which hold it as numbers already."""
    tables = (pq.ParquetFile(path, read_dictionary=[name]).read([name], use_threads=False) for path in paths)
    return coded(pa.concat_tables(tables)[name])


def with_values(codes: np.ndarray, values: pa.Array) -> Coded:
    """The code `len(values)` stands for null."""
    ended = pa.concat_arrays([values.cast(pa.large_string()), pa.nulls(1, pa.large_string())])
    return Coded(codes.astype(np.min_scalar_type(len(values))), ended)


def as_table(**columns: Coded | np.ndarray) -> pa.Table:
    """Texts stay numbered, so that Parquet need not hash each row's."""

    def as_arrow(column: Coded | np.ndarray) -> pa.Array:
        if isinstance(column, np.ndarray):
            return arrow_array(column)
        codes, used = renumbered(column.codes, len(column.values))
        return gathered(pl.Series("text", column.values.take(arrow_array(used))).to_frame(), codes)["text"]

    return pa.Table.from_arrays([as_arrow(column) for column in columns.values()], list(columns))


def sorted_union(lists: Sequence[pa.Array]) -> tuple[pa.Array, list[np.ndarray]]:
    """The distinct texts in code point order, then null; and for each list, the places of its texts among them."""
    together = coded(pa.concat_arrays([pa.nulls(0, pa.large_string()), *lists]))
    order = numpy_array(pc.sort_indices(together.values))
    places = np.empty(len(order), np.int32)
    places[order] = np.arange(len(order))
    ends = np.cumsum([len(texts) for texts in lists], dtype=np.int64)
    return together.values.take(order), np.split(places[together.codes], ends[:-1])


def among(numbers: np.ndarray, wanted: np.ndarray, count: int) -> np.ndarray:
    """Whether each is wanted. All are below `count`."""
    if not len(wanted):
        return np.zeros(len(numbers), bool)
    if len(wanted) <= _FEW_NUMBERS:
        first, *others = wanted.tolist()
        flags = numbers == first
        for number in others:
            flags |= numbers == number
        return flags
    is_wanted = np.zeros(count, bool)
    is_wanted[wanted] = True
    return is_wanted.take(numbers)


def renumbered(numbers: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each one's place among those that occur, and those in order. All are below `count`."""
    is_used = np.zeros(count, bool)
    is_used[numbers] = True
    return (np.cumsum(is_used) - 1).take(numbers), is_used.nonzero()[0]


def ranges(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """The numbers from each start up to its end, one range after another."""
    lengths = ends - starts
    return np.arange(lengths.sum()) + np.repeat(ends - np.cumsum(lengths), lengths)


def packed(columns: Sequence[np.ndarray]) -> np.ndarray:
    """One number for each row of codes. They sort as the rows do."""
    keys, count = np.zeros(len(columns[0]), np.int64), 1
    for codes in columns:
        size = int(codes.max(initial=0)) + 1
        if count * size >= 2**63:
            found, keys = np.unique(keys, return_inverse=True)
            count = len(found)
        if size > 1:
            keys *= size
            keys += codes
            count *= size
    return keys


def run_starts(numbers: np.ndarray) -> np.ndarray:
    """Where each run of equal numbers starts."""
    is_new = np.ones(len(numbers), bool)
    np.not_equal(numbers[1:], numbers[:-1], out=is_new[1:])
    return is_new.nonzero()[0]


def distinct(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """In order, with how often each occurs. It has a fraction of np.unique's cost per call."""
    numbers = np.sort(numbers)
    is_new = np.ones(len(numbers) + 1, bool)
    np.not_equal(numbers[1:], numbers[:-1], out=is_new[1:-1])
    bounds = is_new.nonzero()[0]
    return numbers[bounds[:-1]], bounds[1:] - bounds[:-1]


def summed(keys: Sequence[np.ndarray], counts: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The distinct keys in order, with the sum of each one's counts."""
    found, places = np.unique(np.concatenate([np.empty(0, np.int64), *keys]), return_inverse=True)
    sums = np.zeros(len(found), np.int64)
    np.add.at(sums, places, np.concatenate([np.empty(0, np.int64), *counts]))
    return found, sums
