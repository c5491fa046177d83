"""Reads people's ratings or labels of pairs, and accounts for every row."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
import polars as pl
from pydantic import Field, model_validator

from lightverb.analysis.answer import Request
from lightverb.analysis.evaluation.account import ACCOUNT, PairCells, RatedRow, check_words, without_repeats
from lightverb.analysis.evaluation.statistics import buckets
from lightverb.analysis.lexicon.scores import MEASURES
from lightverb.analysis.pairs import Pairs
from lightverb.analysis.tables.given_table import PAIR_COLUMNS, TableFile, read_given
from lightverb.analysis.tables.header import header_key
from lightverb.analysis.tables.loader import Table
from lightverb.warehouse.errors import BadFile, LightverbError, TooLarge
from lightverb.warehouse.validation import choices

_OPTIONAL = {
    "rating": ("ratings", "judgement", "judgment", "acceptability", "consensus", "mean rating"),
    "label": ("lvc", "is lvc", "gold"),
    "rater": ("judge", "annotator", "participant", "rater id", "judge id", "annotator id", "participant id"),
    "class": ("levin class", "semantic class"),
    "split": ("set",),
    "determiner": ("det", "article"),
}
_RATER_COLUMN = re.compile(r"(rater|judge|annotator|rating|label|r) ?(\d+|[a-z](?<= [a-z]))|(rater|judge) [^\W\d]+")
_NOT_RATERS = re.compile(r".* (id|name|comments?|notes?|count|mean|average|sd|agreement)")
_YES_NO = dict.fromkeys(("yes", "y", "true", "lvc"), "1") | dict.fromkeys(("no", "n", "false", "non lvc"), "0")
_SPLITS = {"dev": True, "development": True, "train": True, "test": False, "tst": False}
_IS_INDEFINITE: dict[str, bool] = dict.fromkeys(("a", "an", "a/an", "indefinite"), True)
_IS_INDEFINITE |= dict.fromkeys(("", "-", "0", "ø", "∅", "none", "bare", "the", "definite", "other"), False)
_NO_JUDGEMENT = ["na", "n/a", "nan", "null", "?", "-"]
_NUMBER, _ZERO_OR_ONE = r"^[-+]?[\d.,]*\d$", r"^[01]([.,]0*)?$"
_PAPERS_SCALE = 1, 4
_MOST_RATERS = 200


class Judging(Request):
    fair_from: float | None = Field(default=None, description="The lowest fair rating; 2 on a scale of 1 to 4.")
    good_from: float | None = Field(default=None, description="The lowest good rating; 3 on a scale of 1 to 4.")
    keep_unknown: bool = Field(default=False, description="Keep pairs with a word that the corpus lacks, ranked last.")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if (self.fair_from is None) != (self.good_from is None) or (self.fair_from or 0) > (self.good_from or 0):
            raise ValueError("give both fair_from and good_from, the first no higher than the second")
        return self


@dataclass(frozen=True)
class Ratings:
    # One row a pair: verb, noun, rating, is_development, is_indefinite, classes, raters, and the file's own scores.
    pairs: pl.DataFrame
    raters: list[str]
    are_labels: bool
    # The lowest fair and good ratings; None on a scale that nobody has explained.
    cuts: tuple[float, float] | None
    account: pl.DataFrame
    columns: dict[str, Any]

    @cached_property
    def buckets(self) -> np.ndarray:
        if self.cuts is None:
            raise LightverbError("The ratings are not on a scale of 1 to 4. Give fair_from and good_from.")
        return buckets(self.pairs["rating"].to_numpy(), self.cuts)

    def where(self, is_development: bool) -> "Ratings":
        return replace(self, pairs=self.pairs.filter(is_development=is_development))


def read_ratings(
    given: str | TableFile,
    role: Literal["ratings", "development"],
    pairs: Pairs,
    judging: Judging,
    own_scores: Sequence[str] = (),
    min_frequency: int = 0,
    held_out: Collection[tuple[str, str]] = (),
) -> Ratings:
    """`own_scores` are columns of the table to evaluate as measures. `held_out` pairs are left out.

    So are the test rows of a development table that has a split.
    """
    table = read_given(given, role, PAIR_COLUMNS, _OPTIONAL)
    keys = {header_key(column): column for column in table.rows.columns}
    for name in own_scores:
        if header_key(name) not in keys:
            near = choices(name, [*MEASURES, *keys])
            raise LightverbError(f"{name!r} is neither a measure nor a column of {table.label}. {near}")
    own = [keys[header_key(name)] for name in own_scores]
    if len(set(own)) < len(own) or PAIR_COLUMNS.keys() & own:
        raise LightverbError("Name each column of scores once, and neither verb nor noun.")
    wide = [c for key, c in keys.items() if _RATER_COLUMN.fullmatch(key) and not _NOT_RATERS.fullmatch(key)]
    consensus = next((column for column in ("rating", "label") if column in table.rows and column not in own), None)
    wide = [] if "rater" in table.rows else [column for column in wide if column not in own]
    # A yes or no is not on the scale of the raters' grades, so it cannot stand for their mean.
    if consensus == "label" and _is_graded(table, wide) and not _is_graded(table, [consensus]):
        consensus = None
    judged = [consensus, *wide] if consensus else wide
    if not judged:
        cause = "the header needs a column 'rating' or 'label', or one for each rater: 'rater 1', 'rater 2'"
        raise BadFile(table.label, None, cause)

    rows = _rows(table, pairs, judged, own)
    if role == "development" and any(row.used and row.pair_cells.is_development for row in rows):
        for row in (row for row in rows if row.used and not row.pair_cells.is_development):
            row.note("test_row", "its split is test, so no threshold is fitted on it")
    check_words(rows, pairs, judging.keep_unknown, min_frequency, held_out)
    by_pair = without_repeats(rows)
    account = [(table.label, r.line, r.verb, r.noun, r.used, r.status, "; ".join(r.details) or None) for r in rows]
    if not by_pair:
        first = f"line {rows[0].line}: {rows[0].details[-1]}"
        raise BadFile(table.label, None, f"none of its {len(rows):,} rows can be used; the first is on {first}")
    raters = sorted({r.rater for r in rows if r.used and r.rater}) or sorted(c for c in judged if c != consensus)
    if len(raters) > _MOST_RATERS:
        raise TooLarge(f"{table.label} is over the limit of {_MOST_RATERS} raters. Give each pair's mean rating.")
    values = {value for row in rows for value in row.judgements.values()}
    are_labels = values <= {0, 1}
    used = {"verb", "noun", "rater", "class", "split", "determiner", *judged, *own}
    columns = {"judgements": judged, "ignored": [column for column in table.rows.columns if column not in used]}
    frame = _by_pair(by_pair, raters, own_scores)
    cuts = _cuts(values, are_labels, judging)
    return Ratings(frame, raters, are_labels, cuts, pl.DataFrame(account, ACCOUNT, orient="row"), columns)


def _is_graded(table: Table, columns: Sequence[str]) -> bool:
    """Whether a cell holds a number other than 0 and 1."""
    cells = (table.rows[column] for column in columns)
    return any((cell.str.contains(_NUMBER) & ~cell.str.contains(_ZERO_OR_ONE)).any() for cell in cells)


def _cuts(values: set[float], are_labels: bool, judging: Judging) -> tuple[float, float] | None:
    if judging.fair_from is not None and judging.good_from is not None:
        return judging.fair_from, judging.good_from
    if are_labels:
        majority = float(np.nextafter(0.5, 1))
        return majority, majority
    return (2, 3) if _PAPERS_SCALE[0] <= min(values) and max(values) <= _PAPERS_SCALE[1] else None


def _rows(table: Table, pairs: Pairs, judged: list[str], own: list[str]) -> list[RatedRow]:
    verbs, nouns = (
        names.find(table.rows[role].fill_null("").to_list())[0]
        for role, names in (("verb", pairs.verbs), ("noun", pairs.nouns))
    )
    words = pl.col(judged).str.to_lowercase().str.replace(r"^(non|not)[-_ ]?(an )?lvc$", "non lvc")
    # R writes NA for an empty cell.
    given = [
        pl.when(~table.rows[c].str.to_lowercase().is_in(_NO_JUDGEMENT)).then(table.rows[c]) for c in (*judged, *own)
    ]
    table = replace(table, rows=table.rows.with_columns(given).with_columns(words.replace(_YES_NO)))
    numbers = {column: table.numbers(column).to_list() for column in (*judged, *own)}
    rows = []
    for index, cells in enumerate(table.rows.iter_rows(named=True)):
        split = (cells.get("split") or "test").lower()
        if split not in _SPLITS:
            raise table.error(index, f"the split is {cells['split']!r}; write dev or test")
        is_indefinite = _IS_INDEFINITE.get((cells["determiner"] or "").lower()) if "determiner" in cells else None
        if is_indefinite is None and "determiner" in cells:
            raise table.error(index, f"the determiner is {cells['determiner']!r}; write a, the, none or other")
        pair_cells = PairCells(_SPLITS[split], is_indefinite, tuple(numbers[column][index] for column in own))
        judgements = {column: value for column in judged if (value := numbers[column][index]) is not None}
        rater = cells["rater"].casefold() if cells.get("rater") else None
        row = RatedRow(
            table.lines[index], verbs[index], nouns[index], rater, cells.get("class"), judgements, pair_cells
        )
        needed = ["verb", "noun", "rater", "split", *([] if judgements else judged)]
        if empty := [column for column in needed if cells.get(column, "") is None]:
            row.note("empty_cell", f"no {', '.join(empty)}")
        elif empty := [column for column in ("class", *judged, *own) if cells.get(column, "") is None]:
            row.note("empty_cell", f"no {', '.join(empty)}; the other cells count", used=True)
        rows.append(row)
    return rows


def _by_pair(by_pair: list[list[RatedRow]], raters: list[str], own_scores: Sequence[str]) -> pl.DataFrame:
    records = []
    for same in by_pair:
        first = same[0]
        given = {row.rater or column: value for row in same for column, value in row.judgements.items()}
        agreed = None if first.rater else given.get("rating", given.get("label"))
        rating = float(np.mean([given[rater] for rater in raters if rater in given])) if agreed is None else agreed
        classes = sorted({row.group for row in same if row.group})
        by_rater = [given.get(rater) for rater in raters]
        records.append(
            (first.verb, first.noun, rating, *first.pair_cells[:2], classes, by_rater, *first.pair_cells.scores)
        )
    schema = {"verb": pl.String, "noun": pl.String, "rating": pl.Float64, "is_development": pl.Boolean}
    schema |= {"is_indefinite": pl.Boolean, "classes": pl.List(pl.String), "raters": pl.List(pl.Float64)}
    return pl.DataFrame(records, schema | {own_column(name): pl.Float64 for name in own_scores}, orient="row")


def own_column(name: str) -> str:
    """Where `Ratings.pairs` keeps a score of the file's, whatever the user has called it."""
    return f"own {name}"
