"""Weighs counted cells with NumPy. It stands in for sql/arrays/cell_array.sql, and must agree to the last bit."""

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lightverb.analysis.kernels.cooccurrence import SpaceInputs
from lightverb.warehouse.files.parquet import arrow_array, numpy_array

_SCHEMA = pa.schema({"word_id": pa.int32(), "dimension": pa.int32(), "ppmi": pa.float64()})
_CELLS_AT_ONCE = 2**17


def ppmi(
    frequency: np.ndarray, row_sum: np.ndarray, column_sum: np.ndarray, total: float, prior: float = 0
) -> np.ndarray:
    """Of each cell, as sql/measures/ppmi_cells.sql has it."""
    ratio = (frequency + prior) * total / (row_sum * column_sum + prior * total)
    # Arrow and DuckDB both call the C library. NumPy's own logarithm can differ in the last bit.
    return numpy_array(pc.call_function("log2", [arrow_array(np.maximum(ratio, 1))]))


def positive_cells(inputs: SpaceInputs) -> pa.Table:
    """The cells are stored in order, as `count_cells` gives them."""
    files = inputs.files()
    (cells,), (rows,), (columns,) = (files[view] for view in ("cooccurrence_cells", "row_sums", "column_sums"))
    row_sums, column_sums = (pl.read_parquet(path, glob=False) for path in (rows, columns))
    if column_sums.is_empty():
        return _SCHEMA.empty_table()
    row_sum, smoothed_sum = _by(row_sums, "word_id", "row_sum"), _by(column_sums, "dimension", "smoothed_sum")
    total, prior = float(column_sums["total"][0]), column_sums["prior"][0]
    with pq.ParquetFile(cells) as file:
        # Filled in place: joining batches afterwards would need the memory twice.
        words, dimensions, weights = (np.empty(file.metadata.num_rows, kind) for kind in (np.int32, np.int32, float))
        end = 0
        for batch in file.iter_batches(_CELLS_AT_ONCE, None, ["word_id", "dimension", "frequency"], False):
            word_id, dimension, frequency = map(numpy_array, batch.columns)
            weight = ppmi(frequency, row_sum.take(word_id), smoothed_sum.take(dimension), total, prior)
            kept = np.flatnonzero(weight)
            start, end = end, end + len(kept)
            words[start:end], dimensions[start:end] = word_id.take(kept), dimension.take(kept)
            weights[start:end] = weight.take(kept)
    return pa.Table.from_arrays([arrow_array(column[:end]) for column in (words, dimensions, weights)], schema=_SCHEMA)


def _by(sums: pl.DataFrame, key: str, column: str) -> np.ndarray:
    return np.bincount(sums[key].to_numpy(), sums[column].to_numpy())
