"""The pairs of a study: a light verb and its noun, the full verb that they stand for, and any categories."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import Field

from lightverb.analysis.answer import Request
from lightverb.analysis.tables.header import header_key
from lightverb.analysis.tables.loader import load_table
from lightverb.warehouse.errors import BadFile
from lightverb.warehouse.validation import choices

MAX_PAIRS = 20_000
MAX_CATEGORIES = 20
# Unless it is asked for, a column with more values than this is a note, not a category.
_MAX_GROUPS = 24
_LONGEST = 200
_COLUMNS = {
    "light_verb": ("lv", "lv_pos", "lightverb", "verb"),
    "noun": ("nominal", "nominal_pos", "lv nominal"),
    "full_verb": ("fv", "fvc", "fvc_pos", "fullverb"),
}

Text = Annotated[str, Field(max_length=_LONGEST)]


class StudyPair(Request):
    light_verb: Text
    noun: Text
    full_verb: Text
    categories: dict[Text, Text] = Field(default={}, max_length=MAX_CATEGORIES)


class PairList(NamedTuple):
    pairs: list[StudyPair]
    # Where they come from, for the report.
    source: str
    # The columns that were not taken as categories.
    other_columns: Sequence[str] = ()


@cache
def paper_pairs() -> PairList:
    return PairList(read_pairs(Path(__file__).with_name("pairs.csv")).pairs, "Table 6 of de Huybrecht and Wiggins")


def read_pairs(path: Path, by: Sequence[str] = (), encoding: str = "utf-8") -> PairList:
    """`by` names the category columns. Without it they are those with a few values that recur."""
    table = load_table(path, _COLUMNS, encoding=encoding)
    if table.rows.height > MAX_PAIRS:
        raise BadFile(table.label, None, f"has over {MAX_PAIRS:,} pairs; split it")
    others = {header_key(name): name for name in table.rows.columns if name not in _COLUMNS}
    for name in by:
        if header_key(name) not in others:
            raise BadFile(table.label, None, f"has no category column {name!r}. {choices(name, others.values())}")

    def is_category(name: str) -> bool:
        values = table.rows[name].drop_nulls().str.to_lowercase()
        return 0 < values.n_unique() <= min(_MAX_GROUPS, max(len(values) // 2, 3))

    used = [others[header_key(name)] for name in by] or list(filter(is_category, others.values()))
    if len(used) > MAX_CATEGORIES:
        raise BadFile(table.label, None, f"has over {MAX_CATEGORIES} category columns; choose some with --by")
    pairs = []
    for index, row in enumerate(table.rows.fill_null("").iter_rows(named=True)):
        for name in (*_COLUMNS, *used):
            if max(len(row[name]), len(name)) > _LONGEST:
                raise table.error(index, f"the column {name!r} has over {_LONGEST} characters; shorten it")
        categories = {name.lower(): row[name] for name in used}
        pairs.append(StudyPair(**{name: row[name] for name in _COLUMNS}, categories=categories))
    return PairList(pairs, path.name, [name for name in others.values() if name not in used])
