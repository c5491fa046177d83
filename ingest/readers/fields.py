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

    def __init__(self, lines: Lines, rows: np.ndarray, columns: Sequence[str], wanted: Sequence[str]) -> None:
        """`columns` are those of each of `rows`."""
        places = [place for place, name in enumerate(columns) if name in wanted]
        if not places:
            self.values, self.codes = pl.DataFrame({"text": [""]}), np.zeros(len(rows), np.int32)
            return
        # Every other string is the text between two rows' fields, and is passed over as null.
        offsets = np.full(2 * len(rows) + 1, len(lines.data))
        offsets[:-1:2], offsets[1::2] = lines.columns(rows, places[0], places[-1])
        is_field = np.full(len(offsets) // 8 + 1, 0b01010101, np.uint8)
        buffers = [pa.py_buffer(buffer) for buffer in (is_field, offsets, lines.data)]
        coded = pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, buffers).dictionary_encode()
        self.codes = np.frombuffer(coded.indices.buffers()[1], np.int32, len(coded))[::2].astype(np.intp)
        names = columns[places[0] : places[-1] + 1]
        split = pl.Series(coded.dictionary).str.split_exact("\t", len(names) - 1).struct.rename_fields(names)
        self.values = split.struct.unnest().select(columns[place] for place in places)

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
