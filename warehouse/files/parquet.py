"""Writes Parquet. Text that is numbered already is written without being hashed again, in half the time."""

from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

_ROW_GROUP = 2**20
# These mostly rise by 0 or 1 from row to row.
_RISING = ("sentence", "word_id")
# These seldom repeat.
_UNIQUE = ("name", "text", "fingerprint")


def gathered(frame: pl.DataFrame, rows: np.ndarray) -> dict[str, pa.Array]:
    """The columns of `frame[rows]`, with text as numbers into the values that those rows use."""
    is_used = np.zeros(frame.height, bool)
    is_used[rows] = True
    if not is_used.all():
        frame, rows = frame.filter(is_used), (np.cumsum(is_used, dtype=np.int32) - 1).take(rows)
    places = arrow_array(rows)
    arrays = {column.name: column.to_arrow() for column in frame.rechunk()}
    return {
        name: (array.dictionary_encode() if frame.schema[name] == pl.String else array).take(places)
        for name, array in arrays.items()
    }


def arrow_array(values: np.ndarray | list[str]) -> pa.Array:
    # pyarrow imports pandas, where it is installed, to convert anything.
    if isinstance(values, np.ndarray) and values.dtype.kind in "iu":
        buffer = pa.py_buffer(np.ascontiguousarray(values))
        return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, buffer])
    return pl.Series(values).to_arrow()


def numpy_array(values: pa.Array) -> np.ndarray:
    """By way of Polars, for the same reason."""
    return pl.Series(values).to_numpy()


def write_parquet(tables: Iterable[pa.Table], labels: Mapping[str, str], path: Path) -> None:
    """At least one table. `labels` come first, as columns with one value throughout."""
    labelled = (_labelled(table, labels) for table in tables)
    first = next(labelled)
    numbers = [field.name for field in first.schema if pa.types.is_signed_integer(field.type)]
    rising = [name for name in numbers if name in _RISING]
    with pq.ParquetWriter(
        path,
        first.schema,
        compression="zstd",
        store_schema=False,
        use_dictionary=[name for name in first.column_names if name not in (*rising, *_UNIQUE)],  # pyright: ignore[reportArgumentType]
        column_encoding=dict.fromkeys(rising, "DELTA_BINARY_PACKED"),
        # Those of text take as long as all the rest, and would let a query skip nothing.
        write_statistics=[*labels, *numbers],  # pyright: ignore[reportArgumentType]
        dictionary_pagesize_limit=2**26,
        write_batch_size=2**16,
        max_rows_per_page=_ROW_GROUP,
    ) as writer:
        for table in chain([first], labelled):
            writer.write_table(table, _ROW_GROUP)


def _labelled(table: pa.Table, labels: Mapping[str, str]) -> pa.Table:
    zeros = arrow_array(np.zeros(table.num_rows, np.int8))
    for place, (name, value) in enumerate(labels.items()):
        table = table.add_column(place, name, pa.DictionaryArray.from_arrays(zeros, arrow_array([value]), safe=False))
    return table
