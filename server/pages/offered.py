"""What a corpus can answer, so that forms and links offer nothing else."""

import re
from functools import cached_property
from typing import Any

import numpy as np
from flask import g

from lightverb.analysis.answer import BATCH_ITEMS
from lightverb.analysis.detector.model_file import shipped_model
from lightverb.analysis.index.subcorpus import open_subcorpus
from lightverb.analysis.index.units import Unit, frequencies_of, items_of
from lightverb.server.pages.calls import call
from lightverb.warehouse.errors import NotFound
from lightverb.warehouse.manifest import Corpus

_MOST_VALUES = 40
_LONGEST_CONDITION = 80
_FREQUENT_PAIRS = 30
_TELLING = ("genre", "domain", "register", "text_type", "type", "mode", "age", "decade")
_OF_FILES = ("source", "path")
# A word or a year, unlike T2MML or M.
_READABLE = re.compile(r"[^\W\d_A-Z]{2}|^\d{4}$")


class Offered:
    def __init__(self, corpus: Corpus) -> None:
        self.has_text, self.has_detector = corpus.has_tokens, corpus.detector is not None
        self.language, self.spaces = corpus.language, list(corpus.all_spaces)
        self.measures, self.nominal_pos = corpus.profile.measures, corpus.profile.syntax.nominal_pos

    @cached_property
    def is_parsed(self) -> bool:
        return any(row.get("parsed_sentences") for row in _rows("corpora") if row["corpus"] == g.corpus)

    @cached_property
    def marks_text(self) -> bool:
        try:
            return self.has_detector or bool(shipped_model(self.language))
        except NotFound:
            return False

    @cached_property
    def all_fields(self) -> list[str]:
        return [row["field"] for row in self._fields]

    @cached_property
    def fields(self) -> list[str]:
        """Those that tell groups apart, the best for a first look first."""
        varied = [row for row in self._fields if row["values"] > 1 or row["coverage"] < 1]
        return [row["field"] for row in sorted(varied, key=_preference)]

    @property
    def grouping(self) -> str:
        return next(iter(self.fields), "")

    @cached_property
    def numeric_fields(self) -> list[str]:
        return [row["field"] for row in self._fields if all(map(str.isdecimal, row["examples"]))]

    @cached_property
    def is_dated(self) -> bool:
        return any(row["field"] == "year" and row["values"] > 2 for row in self._fields)

    @cached_property
    def conditions(self) -> list[str]:
        few = {row["field"] for row in self._fields if row["values"] <= _MOST_VALUES}
        values = ((name, _rows("fields", field=name)) for name in self.fields if name in few)
        conditions = (f"{name}={row['value']}" for name, rows in values for row in rows if row["value"])
        return [condition for condition in conditions if len(condition) < _LONGEST_CONDITION]

    @cached_property
    def parts_of_speech(self) -> list[str]:
        return _commonest_first("pos")

    @cached_property
    def has_own_tags(self) -> bool:
        return bool(_commonest_first("xpos"))

    @cached_property
    def titles(self) -> dict[str, str]:
        """By the documents' names."""
        return {row["name"]: row["title"] for row in _rows("documents", limit=BATCH_ITEMS)}

    @cached_property
    def example(self) -> dict[str, Any] | None:
        """A pair of this corpus, to show what a box takes."""
        frequent = _rows("measures", sort="frequency", min_frequency=1, min_documents=0, limit=_FREQUENT_PAIRS)
        return max(frequent, key=lambda row: row["lvc_score"] or 0, default=None)

    @cached_property
    def _fields(self) -> list[dict[str, Any]]:
        return _rows("fields") if self.has_text else []


def offered() -> Offered:
    return g.snapshot.once(("offered", g.corpus), lambda: Offered(g.snapshot.corpus(g.corpus)))


def _preference(row: dict[str, Any]) -> tuple[object, ...]:
    name = row["field"].lower()
    is_readable = all(map(_READABLE.search, row["examples"])) and name not in _OF_FILES
    telling = _TELLING.index(name) if name in _TELLING else len(_TELLING)
    return (
        not is_readable,
        row["values"] > _MOST_VALUES,
        telling,
        row["level"] == "sentence",
        -round(row["coverage"], 1),
    )


def _commonest_first(unit: Unit) -> list[str]:
    """A frequency list would also work out how each is spread, which takes a look at every token."""
    whole = open_subcorpus(g.snapshot, g.corpus, [])
    items = items_of(whole.text, unit)
    order = np.argsort(-frequencies_of(whole, items), kind="stable")
    return [item for item in items.values.take(order).to_pylist() if item]


def _rows(operation: str, **given: Any) -> list[dict[str, Any]]:
    made = call(operation, given, name="offered")
    if made.error:
        raise made.error
    return made.rows
