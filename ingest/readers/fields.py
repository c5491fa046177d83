"""The fields of lines that tabs divide. Text is looked at once for each distinct value, and not for each line."""

from collections.abc import Sequence

import numpy as np
import polars as pl
import pyarrow as pa

from lightverb.ingest.readers.lines import Lines
from lightverb.warehouse.files.parquet import arrow_array, numpy_array

# Distinct rows, and for each line the number of its own.
Coded = tuple[pl.DataFrame, np.ndarray]


class Fields:
    """Some columns of the lines. Each distinct combination is split, checked and converted once."""

    def __init__(
        self, lines: Lines, edges: Sequence[np.ndarray], columns: Sequence[str], wanted: Sequence[str]
    ) -> None:
        """`edges` has the byte before each column, and the one after the last."""
        places = [place for place, name in enumerate(columns) if name in wanted]
        if not places:
            self.values, self.codes = pl.DataFrame({"text": [""]}), np.zeros(len(edges[0]), np.int32)
            return
        # Every other string is the text between two rows' fields, and is passed over as null.
        offsets = np.empty(2 * len(edges[0]) + 1, np.int64)
        offsets[:-1:2], offsets[1::2], offsets[-1] = edges[places[0]] + 1, edges[places[-1] + 1], len(lines.data)
        is_field = np.full(len(offsets) // 8 + 1, 0b01010101, np.uint8)
        buffers = [pa.py_buffer(buffer) for buffer in (is_field, offsets, lines.data)]
        coded = pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, buffers).dictionary_encode()
        self.codes = np.frombuffer(coded.indices.buffers()[1], np.int32, len(coded))[::2].copy()
        names = columns[places[0] : places[-1] + 1]
        split = pl.Series(coded.dictionary).str.split_exact("\t", len(names) - 1).struct.rename_fields(names)
        self.values = split.struct.unnest().select(columns[place] for place in places)

    def each(self, question: pl.Expr) -> np.ndarray:
        return self.values.select(question).to_series().to_numpy().take(self.codes)


def field_edges(lines: Lines, rows: np.ndarray, width: int) -> list[np.ndarray] | None:
    """The byte before each field of `rows`, and the one after the last. None unless all have `width` fields."""
    starts, ends = lines.offsets.take(rows), lines.offsets.take(rows + 1)
    tabs = np.flatnonzero(lines.octets == ord("\t"))
    # Usually no other line has a tab, which saves searching for each row's own.
    own = tabs.reshape(-1, width - 1) if len(tabs) == len(starts) * (width - 1) > 0 else None
    if own is None or (own[:, 0] < starts).any() or (own[:, -1] >= ends).any():
        firsts = np.searchsorted(tabs, starts)
        if (np.searchsorted(tabs, ends) - firsts + 1 != width).any():
            return None
        own = tabs[firsts[:, None] + np.arange(width - 1)]
    return [starts - 1, *own.T, ends - 1]


def side_by_side(groups: Sequence[Coded]) -> Coded:
    """The combinations of the groups' rows that occur."""
    values, codes = groups[0]
    for more, more_codes in groups[1:]:
        size = max(more.height, 1)
        coded = arrow_array(codes * np.int64(size) + more_codes).dictionary_encode()
        left, right = np.divmod(numpy_array(coded.dictionary), size)
        values, codes = values[left].hstack(more[right]), numpy_array(coded.indices)
    return values, codes
