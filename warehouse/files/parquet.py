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
# Queries for one pair skip row groups by these.
_SORTED = ("verb", "noun")


def gathered(frame: pl.DataFrame, rows: np.ndarray) -> dict[str, pa.Array]:
    """The columns of `frame[rows]`, with text as numbers into the values that those rows use."""
    uses = np.bincount(rows, minlength=frame.height)
    return {
        column.name: _coded(column, rows, uses) if column.dtype == pl.String else column.gather(rows).to_arrow()
        for column in frame.rechunk()
    }


def _coded(texts: pl.Series, rows: np.ndarray, uses: np.ndarray) -> pa.Array:
    """The commonest values come first, since numbers that are mostly small compress better."""
    coded = texts.to_arrow(compat_level=pl.CompatLevel.newest()).dictionary_encode()
    null = len(coded.dictionary)
    codes = pl.Series(coded.indices).fill_null(null).to_numpy()
    counts = np.bincount(codes, uses, null + 1)[:null]
    # NumPy sorts numbers of 16 bits far sooner than others.
    order = np.argsort(~np.minimum(counts, 2**16 - 1).astype(np.uint16), kind="stable")[: np.count_nonzero(counts)]
    ranks = np.full(null + 1, -1, np.int32)
    ranks[order] = np.arange(len(order))
    numbers = ranks.take(codes).take(rows)
    buffers = [pa.py_buffer(np.packbits(numbers >= 0, bitorder="little")), pa.py_buffer(numbers)]
    values = coded.dictionary.cast(pa.large_string()).take(arrow_array(order))
    return pa.DictionaryArray.from_arrays(pa.Array.from_buffers(pa.int32(), len(rows), buffers), values, safe=False)


def categories_array(column: pl.Series) -> pa.Array:
    """With only the categories that it uses, where Polars would give all that the process has seen."""
    coded = column.rechunk().to_physical().to_arrow().dictionary_encode()
    values = pl.Series(coded.dictionary).cat.to(column.dtype).cast(pl.String)
    return pa.DictionaryArray.from_arrays(coded.indices, values.to_arrow(), safe=False)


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
    # Analysts' older tools must read these encodings, so integers are not BYTE_STREAM_SPLIT.
    encodings = {name: "DELTA_BINARY_PACKED" for name in numbers if name in _RISING}
    texts = [field.name for field in first.schema if pa.types.is_large_string(field.type)]
    encodings |= {name: "DELTA_LENGTH_BYTE_ARRAY" for name in texts if name in _UNIQUE}
    with pq.ParquetWriter(
        path,
        first.schema,
        compression="zstd",
        # Running text gains a tenth from this, and numbers too little for the time.
        compression_level={"text": 2},
        store_schema=False,
        use_dictionary=[name for name in first.column_names if name not in (*encodings, *_UNIQUE)],  # pyright: ignore[reportArgumentType]
        column_encoding=encodings,
        # Those of other text take as long as all the rest, and would let a query skip nothing.
        write_statistics=[*labels, *numbers, *_SORTED],  # pyright: ignore[reportArgumentType]
        dictionary_pagesize_limit=2**26,
        data_page_size=2**22,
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
