"""Arrow's rows as JSON values and as CSV."""

import io
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pydantic_core

from lightverb.warehouse.errors import LightverbError

# A spreadsheet runs such a cell as a formula. Apostrophes before it match too, so that one can always be taken off.
_FORMULA = r"^('*[=+\-@\t\r])"


def to_json(value: object) -> bytes:
    return pydantic_core.to_json(value, inf_nan_mode="null", bytes_mode="base64", fallback=str)


def plain_rows(rows: pa.Table | pa.RecordBatch) -> list[dict[str, Any]]:
    names = _distinct(rows.schema.names)
    return [dict(zip(names, row, strict=True)) for row in zip(*map(_plain, rows.columns), strict=True)]


def csv_chunks(schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> Iterator[bytes]:
    names = _as_text(pa.array(_distinct(schema.names), pa.string())).to_pylist()
    yield _csv(pa.table([pa.array([], pa.string())] * len(names), names), header=True)
    for batch in batches:
        yield _csv(pa.table([_for_csv(column) for column in batch.columns], names), header=False)


def _csv(table: pa.Table, header: bool) -> bytes:
    sink = io.BytesIO()
    pyarrow.csv.write_csv(table, sink, pyarrow.csv.WriteOptions(include_header=header))
    return sink.getvalue()


def _for_csv(column: pa.Array) -> pa.Array:
    kind, types = column.type, pa.types
    if types.is_integer(kind) or types.is_floating(kind) or types.is_decimal(kind) or types.is_boolean(kind):
        return column
    if not (types.is_string(kind) or types.is_large_string(kind)):
        values = pydantic_core.from_json(to_json(_plain(column)))
        column = pa.array([v if v is None or isinstance(v, str) else to_json(v).decode() for v in values], pa.string())
    return _as_text(column)


def _as_text(strings: pa.Array) -> pa.Array:
    return pc.call_function("replace_substring_regex", [strings], pc.ReplaceSubstringOptions(_FORMULA, r"'\1"))


def _plain(column: pa.Array | pa.ChunkedArray) -> list[Any]:
    if _is_plain(column.type):
        return column.to_pylist()
    try:
        return _with_numbers(column.to_pylist(maps_as_pydicts="strict"))
    except (ValueError, OverflowError, TypeError, KeyError, pa.ArrowException):
        raise LightverbError(f"A value of type {column.type} has no JSON form. Cast it to VARCHAR.") from None


def _is_plain(kind: pa.DataType) -> bool:
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        return _is_plain(kind.field(0).type)
    return not (pa.types.is_nested(kind) or pa.types.is_decimal(kind) or pa.types.is_temporal(kind))


def _with_numbers(value: Any) -> Any:
    """DuckDB sums integers as decimals, which would reach JSON as strings."""
    if isinstance(value, Decimal):
        return int(value) if value.as_tuple().exponent == 0 else float(value)
    if isinstance(value, list):
        return [_with_numbers(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _with_numbers(item) for key, item in value.items()}
    return value


def _distinct(names: Iterable[str]) -> list[str]:
    """A join may give two columns one name, and an object would keep only the last."""
    distinct: dict[str, None] = {}
    for name in names:
        candidate, number = name, 0
        while candidate in distinct:
            number += 1
            candidate = f"{name}_{number}"
        distinct[candidate] = None
    return list(distinct)
