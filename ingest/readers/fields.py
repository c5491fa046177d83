"""The fields of lines that tabs divide. Text is looked at once for each distinct value, and not for each line."""

from collections.abc import Sequence

import numpy as np
import polars as pl
import pyarrow as pa

from lightverb.ingest.readers.lines import Lines
from lightverb.warehouse.files.parquet import arrow_array, numpy_array

# Distinct rows, and for each line the number of its own.
Coded = tuple[pl.DataFrame, np.ndarray]


class Cells:
    """Some `rows` of the lines, each of which has the `columns` that are asked for."""

    def __init__(self, lines: Lines, rows: np.ndarray, columns: Sequence[str]) -> None:
        self.rows, self.columns = rows, columns
        self._lines, self._first_fields = lines, lines.first_fields.take(rows)
        self._ends: dict[int, np.ndarray] = {-1: lines.offsets.take(rows) - 1}

    def ends(self, place: int) -> np.ndarray:
        """The offset of the tab or LF after that column."""
        if place not in self._ends:
            self._ends[place] = self._lines.field_ends[place:].take(self._first_fields)
        return self._ends[place]

    def texts(self, first: int, last: int, chosen: np.ndarray | slice = slice(None)) -> pa.Array:
        """The text from one column to another, with a null after each row's. Nothing is copied."""
        before = self.ends(first - 1)[chosen]
        offsets = np.empty(2 * len(before) + 1, np.int64)
        offsets[:-1:2], offsets[1::2], offsets[-1] = before + 1, self.ends(last)[chosen], len(self._lines.data)
        is_text = np.full(len(offsets) // 8 + 1, 0b01010101, np.uint8)
        buffers = [pa.py_buffer(buffer) for buffer in (is_text, offsets, self._lines.data)]
        return pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, buffers)


class Fields:
    """Some columns of the cells. Each distinct combination is split, checked and converted once."""

    def __init__(self, cells: Cells, wanted: Sequence[str]) -> None:
        places = [place for place, name in enumerate(cells.columns) if name in wanted]
        if not places:
            self.values, self.codes = pl.DataFrame({"text": [""]}), np.zeros(len(cells.rows), np.uint32)
            return
        coded = cells.texts(places[0], places[-1]).dictionary_encode()
        self.codes = np.frombuffer(coded.indices.buffers()[1], np.uint32, len(coded))[::2].copy()
        split = pl.Series(coded.dictionary).str.split_exact("\t", places[-1] - places[0]).struct.unnest()
        self.values = pl.DataFrame({cells.columns[place]: split.to_series(place - places[0]) for place in places})

    def each(self, question: pl.Expr) -> np.ndarray:
        return self.values.select(question).to_series().to_numpy().take(self.codes)

    def column(self, question: pl.Expr) -> pl.Series:
        """As `each`, for answers that are text or may be null."""
        return self.values.select(question).to_series().gather(self.codes)


def side_by_side(groups: Sequence[Coded]) -> Coded:
    """The combinations of the groups' rows that occur."""
    values, codes = groups[0]
    for more, more_codes in groups[1:]:
        size = max(more.height, 1)
        coded = arrow_array(codes * np.int64(size) + more_codes).dictionary_encode()
        left, right = np.divmod(numpy_array(coded.dictionary), size)
        values, codes = values[left].hstack(more[right]), numpy_array(coded.indices)
    return values, codes
