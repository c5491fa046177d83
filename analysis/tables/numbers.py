"""Numbers as people write them: with a decimal point or comma, and with or without thousands separators."""

from collections.abc import Callable

import polars as pl

from lightverb.warehouse.errors import BadFile

# Past this a float no longer holds every whole number.
MAX_COUNT = 2**53 - 1
_PLAIN = dict(zip("۰۱۲۳۴۵۶۷۸۹٠١٢٣٤٥٦٧٨٩−٫٬’\u00a0\u202f\u2009", "01234567890123456789-.''   ", strict=True))

# Makes the error for a row's index and a cause.
Fault = Callable[[int, str], BadFile]


def read_numbers(cells: pl.Series, separator: str, fault: Fault, whole: bool = False) -> pl.Series:
    """`separator` is the file's, or empty where the format stores numbers as such."""

    def refuse(wrong: pl.Series, cause: str) -> None:
        if wrong.any():
            row = wrong.arg_true()[0]
            raise fault(row, f"{cells[row]!r} in the column {cells.name!r} {cause}")

    text, point, comma = _readings(cells)
    values = point.fill_null(comma)
    is_other = cells.is_not_null() & ~values.is_finite().fill_null(False)
    refuse(is_other.head(1), "is not a number; remove a row of units, and leave the cell empty if there is no value")
    refuse(is_other, "is not a number; leave the cell empty if there is no value")
    unclear = (point != comma).fill_null(False)
    if unclear.any():
        shows_point = (point.is_not_null() & comma.is_null()).any()
        shows_comma = (comma.is_not_null() & point.is_null()).any()
        if shows_comma and not shows_point and separator:
            values = comma.fill_null(point)
        elif shows_comma or not shows_point:
            has_point = text.str.contains(".", literal=True)
            if shows_comma:
                settled = pl.Series([False])
            elif whole:
                settled = _are_thousands(text, has_point, unclear, separator)
                values = pl.select(pl.max_horizontal(point, comma.alias("comma"))).to_series()
            else:
                # Semicolons are the mark of a spreadsheet that writes decimal commas.
                settled = has_point & (separator != ";")
            refuse(
                unclear & ~settled,
                "may have decimals or a thousands separator; drop the separator, or add a fourth decimal",
            )
    if whole:
        refuse((values < 0) | (values != values.floor()), "is not a count: a whole number, 0 or more")
        refuse(values > MAX_COUNT, f"is over the limit of {MAX_COUNT:,}")
        values = values.cast(pl.Int64)
    return values.alias(cells.name)


def are_numbers(cells: pl.Series) -> pl.Series:
    """Whether each cell is a number by either convention."""
    _, point, comma = _readings(cells)
    return point.fill_null(comma).is_finite().fill_null(False)


def _readings(cells: pl.Series) -> tuple[pl.Series, pl.Series, pl.Series]:
    """The cells in plain digits, their values with a decimal point, and their values with a decimal comma."""
    text = cells.str.replace_many(_PLAIN)
    return text, _reading(text, ".", ","), _reading(text, ",", ".")


def _reading(text: pl.Series, decimal: str, thousands: str) -> pl.Series:
    """Each value under one convention: null where it does not fit it."""
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{thousands} '][0-9]{{3}})+"
    plain = rf"(?:[0-9]+(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][+-]?[0-9]+)?"
    fitting = text.str.extract(rf"^[+-]?(?:{plain}|{grouped}(?:[{decimal}][0-9]*)?)$", 0)
    return fitting.str.replace_many({thousands: "", " ": "", "'": "", decimal: "."}).cast(pl.Float64)


def _are_thousands(text: pl.Series, has_point: pl.Series, unclear: pl.Series, separator: str) -> pl.Series:
    """Counts are whole, so 1,234 is a thousand and more, unless the file suggests otherwise."""
    if separator in ("", ","):
        return ~has_point
    three_decimals = text.str.ends_with("000").all() and unclear.sum() == text.count()
    return unclear & (not three_decimals)
