"""The ways of dividing a corpus's sentences: by a field's values, in bins of them, or into groups that are named."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
import pyarrow as pa

from lightverb.analysis.arrays import Coded, coded, with_values
from lightverb.analysis.index.fields import field_values, find_field
from lightverb.analysis.index.subcorpus import Subcorpus, as_numbers, clause, equality, meeting
from lightverb.analysis.index.text import Text
from lightverb.warehouse.errors import LightverbError

GROUP_HELP = (
    "A group of your own, as speech:genre=conversation,vlog. Repeat its name to add a condition. "
    "A name alone takes all that is in no other group."
)
_EQUALITY = re.compile(r"([^!<>=~]+)=([^=].*)", re.DOTALL)


@dataclass(frozen=True)
class Division:
    name: str
    # Each sentence's value.
    column: Coded
    # Each value's place in the order in which they are listed.
    ranks: np.ndarray
    # Those that the sentences with a value meet.
    conditions: Callable[[str | None], list[str]]
    is_binned: bool = False


def by_field(text: Text, typed: str, width: int | None = None) -> Division:
    """With a `width`, a bin is named by its start, and a value that is no number stays a group of its own."""
    field = find_field(text, typed)
    column = field_values(text, field)
    if width:
        texts = pl.Series(column.values)
        starts = ((as_numbers(texts) / width).floor() * width).cast(pl.Int64, strict=False).cast(pl.String)
        bins = coded(starts.fill_null(texts).to_arrow().cast(pa.large_string()))
        column = Coded(bins.codes[column.codes], bins.values)

    def conditions(value: str | None) -> list[str]:
        if width and value and re.fullmatch(r"-?[0-9]+", value):
            return [f"{field}>={value}", f"{field}<{int(value) + width}"]
        return [equality(field, value)]

    return Division(field, column, _ranks(column.values), conditions, bool(width))


def has_numbers(text: Text, typed: str) -> bool:
    return bool(as_numbers(pl.Series(field_values(text, find_field(text, typed)).values)).count())


def by_corpus(text: Text) -> Division:
    column = with_values(np.zeros(len(text.length), np.uint8), pa.array([text.corpus]))
    return Division("corpus", column, np.arange(2), lambda _: [])


def by_names(subcorpus: Subcorpus, written: Sequence[str], notes: list[str]) -> Division:
    """In the order in which they were named."""
    text, groups = subcorpus.text, named_groups(subcorpus.text, written)
    names = list(groups)
    if len(rest := [name for name in names if not groups[name]]) > 1:
        raise LightverbError(f"Only one group can take the rest, and {' and '.join(rest)} have no condition.")
    others = names.index(rest[0]) if rest else len(names)
    codes = np.full(len(text.length), others)
    for code, name in enumerate(names):
        if code != others:
            has = meeting(text, groups[name], notes) & subcorpus.has
            if len(shared := codes[has & (codes != others)]):
                raise LightverbError(f"A sentence can be in one group, and some are in {names[shared[0]]} and {name}.")
            codes[has] = code
    sizes = np.bincount(codes[subcorpus.has], minlength=len(names))
    notes += [f"No sentence of {text.corpus!r} is in {name}." for code, name in enumerate(names) if not sizes[code]]

    def conditions(name: str | None) -> list[str]:
        return groups.get(name or "") or [clause("not", own) for own in groups.values() if own]

    return Division("group", with_values(codes, pa.array(names)), np.arange(len(names) + 1), conditions)


def named_groups(text: Text, written: Sequence[str]) -> dict[str, list[str]]:
    """Each name's conditions."""
    groups: dict[str, list[str]] = {}
    for entry in written:
        name, colon, condition = (piece.strip() for piece in entry.partition(":"))
        if not name or (not colon and re.search(r"\w\s*[!=<>~]", name)):
            raise LightverbError(f"{entry!r} does not start with a name and a colon. {GROUP_HELP}")
        groups.setdefault(name, []).extend(_each_value(text, condition) if condition else [])
    return groups


def _each_value(text: Text, condition: str) -> list[str]:
    """genre=a,b is two conditions, unless the field has that very value."""
    if not (parsed := _EQUALITY.fullmatch(condition)):
        return [condition]
    field = find_field(text, parsed[1])
    is_one = field_values(text, field).texts.str.to_lowercase().is_in([parsed[2].strip().lower()]).any()
    return [condition] if is_one else [equality(field, value.strip()) for value in re.split("[,|]", parsed[2]) if value]


def _ranks(values: pa.Array) -> np.ndarray:
    """Numbers first, by size; then text; then the unknown."""
    texts = pl.Series(values)
    keys = pl.DataFrame({"number": as_numbers(texts), "text": texts.str.to_lowercase()})
    return np.argsort(keys.with_row_index().sort("number", "text", nulls_last=True)["index"].to_numpy())
