"""What becomes of each row of a user's table: it is used, or left out for a reason that the answer gives."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import polars as pl

from lightverb.analysis.answer import Answer
from lightverb.analysis.measures.scored_pairs import score_pairs
from lightverb.analysis.pairs import Pairs
from lightverb.analysis.words import suggesting

_SPELLINGS_SUGGESTED = 100
ACCOUNT = pl.Schema(
    {"table": pl.String, "line": pl.Int64, "verb": pl.String, "noun": pl.String}
    | {"used": pl.Boolean, "status": pl.String, "detail": pl.String}
)


class PairCells(NamedTuple):
    """What all rows of a pair must agree on."""

    is_development: bool
    is_indefinite: bool | None
    scores: tuple[float | None, ...]


@dataclass
class RatedRow:
    line: int
    verb: str
    noun: str
    rater: str | None
    group: str | None
    # By column.
    judgements: dict[str, float]
    pair_cells: PairCells
    used: bool = True
    status: str = "ok"
    details: list[str] = field(default_factory=list)

    def note(self, status: str, detail: str, used: bool = False) -> None:
        self.status, self.used = status, used
        self.details.append(detail)


def with_account(answer: Answer, account: pl.DataFrame) -> Answer:
    """Tells what became of the rows: how many count, and each one that is out of the ordinary."""
    settings = {**answer.settings, "rows_read": account.height, "rows_used": int(account["used"].sum())}
    return replace(answer, settings=settings, tables={"account": account.filter(pl.col("status") != "ok").to_arrow()})


def check_words(
    rows: list[RatedRow], pairs: Pairs, keep_unknown: bool, min_frequency: int, held_out: Collection[tuple[str, str]]
) -> None:
    rows = [row for row in rows if row.used]
    scored = score_pairs(pairs, [row.verb for row in rows], [row.noun for row in rows])
    hints: dict[tuple[str, str], str] = {}
    for row, status, frequency in zip(rows, scored["status"].to_pylist(), scored["frequency"].to_pylist(), strict=True):
        if status.startswith("unknown_"):
            role, lemma, names = (
                ("verb", row.verb, pairs.verbs) if "verb" in status else ("noun", row.noun, pairs.nouns)
            )
            if (role, lemma) not in hints:
                hints[role, lemma] = suggesting(names.near(lemma)) if len(hints) < _SPELLINGS_SUGGESTED else ""
            row.note(status, f"the corpus has no {role} {lemma!r}.{hints[role, lemma]}".rstrip("."), keep_unknown)
        if row.used and frequency < min_frequency:
            row.note("below_minimum", f"its frequency is {frequency}, below {min_frequency}")
        if row.used and (row.verb, row.noun) in held_out:
            row.note("in_development", "the thresholds are fitted on this pair")


def without_repeats(rows: list[RatedRow]) -> list[list[RatedRow]]:
    """The rows that count, by pair. Rows that disagree are all left out: keeping the first would be a guess."""
    by_pair: dict[tuple[str, str], dict[str | None, list[RatedRow]]] = defaultdict(lambda: defaultdict(list))
    for row in (row for row in rows if row.used):
        by_pair[row.verb, row.noun][row.rater].append(row)
    kept = []
    for _, by_rater in sorted(by_pair.items()):
        whole = [row for same in by_rater.values() for row in same]
        if len({row.pair_cells for row in whole}) > 1:
            _conflict(whole, "another split, determiner or score")
            continue
        for same in by_rater.values():
            if any(row.judgements != same[0].judgements for row in same):
                _conflict(same, "another rating")
                continue
            first: dict[str | None, RatedRow] = {}
            for row in same:
                if first.setdefault(row.group and row.group.casefold(), row) is not row:
                    row.note("duplicate", f"repeats line {first[row.group and row.group.casefold()].line}")
        kept.append([row for row in whole if row.used])
    return [same for same in kept if same]


def _conflict(rows: list[RatedRow], what: str) -> None:
    lines = ", ".join(map(str, sorted(row.line for row in rows)[:10]))
    for row in rows:
        row.note("conflict", f"the pair comes again with {what} (lines {lines})")
