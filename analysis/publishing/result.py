"""What a figure and a table say of an answer: its title, and what its groups and its measure are called."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

Row = Mapping[str, Any]

UNKNOWN = "(unknown)"
_MOST_DECIMALS = 6


@dataclass(frozen=True)
class Result:
    """An answer's parts. All of them reach a client, so a server's answer is drawn as a local one is."""

    snapshot: str
    rows: pa.Table
    settings: Mapping[str, Any]
    tables: Mapping[str, pa.Table]
    notes: Sequence[str]

    @property
    def analysis(self) -> str | None:
        return self.settings.get("analysis")

    @property
    def is_share(self) -> bool:
        return self.analysis == "profile" or "against" in self.settings

    @property
    def title(self) -> str:
        settings = self.settings
        corpora = ", ".join(filter(None, [settings.get("corpus"), *settings.get("beside", [])]))
        where = f" ({', '.join(settings['where'])})" if settings.get("where") else ""
        subject = settings.get("subject") or ("Risers and fallers" if self.analysis == "trends" else "Results")
        against = f" against {settings['against']}" if "against" in settings else ""
        subject = subject if against or self.analysis != "profile" else f"Profile: {subject}"
        return f"{subject}{against} in {corpora}{where}" if corpora else subject

    @property
    def measure_name(self) -> str:
        if self.analysis == "trends":
            return f"Rate after {self.span}, as a multiple"
        if "against" in self.settings:
            return "Share of the LVC (%)"
        return "Share (%)" if self.is_share else "Per million tokens"

    @property
    def span(self) -> str:
        return span_of(self.settings["by"], self.settings["span"])

    @property
    def groups(self) -> pa.Table:
        """Also where the rows are the tests."""
        return self.tables.get("groups", self.rows)

    def item_name(self, row: Row) -> str:
        is_widest = row["feature"] == "gap" and row["item"] == str(self.settings["widest_gap"])
        return f"{row['item']} or more" if is_widest else row["item"]

    def group_name(self, row: Row, column: str) -> str:
        """A bin is named by both of its ends."""
        value, width = row[column], self.settings["bin"] if column in self.settings["binned"] else 1
        if value is not None and width > 1 and value.isascii() and value.isdecimal():
            return f"{value}–{int(value) + width - 1}"
        return UNKNOWN if value is None else value


def decimals(numbers: Iterable[float], least: int = 1) -> int:
    """Enough that none is rounded to 0: a rare item's rate in a large corpus is far below 0.1 per million."""
    needed = (-math.floor(math.log10(abs(number))) for number in numbers if number)
    return min(max([least, *needed]), _MOST_DECIMALS)


def span_of(field: str, span: int) -> str:
    return f"{span} years" if field.lower() in ("year", "decade", "age") else f"{span} units of {field}"
