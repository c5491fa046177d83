"""A table of any columns, for joining in SQL."""

from typing import Any

import polars as pl
import pyarrow as pa

from lightverb.analysis.tables.given_table import TableFile, read_given
from lightverb.analysis.tables.loader import Table
from lightverb.analysis.tables.numbers import MAX_COUNT, are_numbers
from lightverb.warehouse.errors import LightverbError

# Such as 007 or 12a. The numbers beside one are codes too.
_CODE = r"^0[0-9]|^[0-9]+[a-z]$"


def typed_table(given: str | TableFile | list[dict[str, Any]], label: str) -> pa.Table:
    """Rows keep their types. In a file or text, a column that is mostly numbers must be all numbers."""
    if not isinstance(given, list):
        table = read_given(given, label, {}, {})
        return pl.DataFrame([_typed(table, name) for name in table.rows.columns]).to_arrow()
    names = dict.fromkeys(name for row in given for name in row)
    if not names:
        raise LightverbError(f"The table {label} has no rows.")
    try:
        return pa.table({name: pa.array([row.get(name) for row in given], from_pandas=True) for name in names})
    except (pa.ArrowException, OverflowError) as error:
        raise LightverbError(f"A column of {label} has values of several types: {error}.") from None


def _typed(table: Table, name: str) -> pl.Series:
    cells = table.rows[name]
    is_number = are_numbers(cells)
    is_mostly_numbers = is_number.sum() >= max(1, cells.filter(~is_number).drop_nulls().n_unique())
    if not is_mostly_numbers or cells.str.contains(_CODE).any():
        return cells
    # This refuses units, NA and totals. As text, the column would sort 10 before 9.
    numbers = table.numbers(name)
    if (numbers.abs() > MAX_COUNT).any():
        return cells
    return numbers.cast(pl.Int64) if (numbers == numbers.floor()).all() else numbers
