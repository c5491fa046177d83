"""Reads a table of judgements: a list, or a lexicon or concordance with a column filled in."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import polars as pl

from lightverb.analysis.tables.given_table import PAIR_COLUMNS, TableFile, read_given
from lightverb.analysis.tables.header import Spellings, header_key
from lightverb.analysis.tables.loader import Table, parse_table
from lightverb.warehouse.errors import BadFile, NoHeader
from lightverb.warehouse.language.inventory import CATEGORIES, INVENTORY, REFUSED

_WORDS = {
    **PAIR_COLUMNS,
    "particle": ("preverb",),
    "marker": ("frame", "case"),
    "headword": ("expression", "entry", "phrase", "item"),
    "lvc": (),
}
_NUMBERS = ("sentence", "verb_position", "noun_position")
# A spreadsheet may set off thousands, and a data frame with empty cells writes 7 as 7.0.
_WHOLE_NUMBER = re.compile(r"(\d{1,3}(?:[.,]\d{3})+|\d+)(?:[.,]00?)?")
_CONTEXT = ("left", "match", "right", "sentence_text")
_PLACE = ("document", "name", "sentence_id", *_NUMBERS, *_CONTEXT)
_JUDGEMENT = ("judgment", "judgements", "judgments", "judged", "accept", "accepted", "keep", "ok", "correct", "is lvc")
_COLUMNS = {**_WORDS, **dict.fromkeys(_PLACE, ()), "category": (), "judgement": _JUDGEMENT}
# With no other columns a table is a list, all of whose rows are meant.
_IN_A_LIST = {*map(header_key, [*_WORDS, *INVENTORY]), "note", "notes", "comment", "comments", "gloss", "translation"}
# Some of an export's own columns hold such words as yes and accepted.
_OURS = {*map(header_key, [*_COLUMNS, *INVENTORY, "known", "status", "verdict"])}

_YES = ("yes", "y", "accept", "accepted", "keep", "ok", "✓", "✔", "igen", "ja", "oui", "sí", "بله")
_NO = ("no", "n", "refuse", "refused", "reject", "rejected", "drop", "✗", "✘", "nem", "nein", "non", "خیر")
_IN_WORDS = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)
_CATEGORIES = {category.lower(): category for category in CATEGORIES}
_ANSWERS: dict[str, bool | None] = {
    **_IN_WORDS,
    **dict.fromkeys(("1", "1.0", "1,0", "+", "true", "igaz", "wahr", "vrai", "lvc", *_CATEGORIES), True),
    **dict.fromkeys(("0", "0.0", "0,0", "-", "false", "hamis", "falsch", "faux", REFUSED), False),
    **dict.fromkeys(("", "?", "unsure", "maybe", "na", "n/a"), None),
}


class Place(NamedTuple):
    """What a row says of where its mention is."""

    # A document's id or name, then its name.
    document: str | None
    name: str | None
    sentence_id: str | None
    sentence: int | None
    verb_position: int | None
    noun_position: int | None
    # Its sentence, or a stretch of it.
    context: str


class Row(NamedTuple):
    """As it was typed, with the empty text for an empty cell."""

    file: str
    line: int
    verb: str
    particle: str
    noun: str
    # None in a table that has no such column.
    marker: str | None
    # The whole expression, in a row without a verb and a noun.
    expression: str
    accepted: bool
    category: str | None
    place: Place | None

    def error(self, cause: str) -> BadFile:
        return BadFile(self.file, self.line, cause)


def read_judgements(given: str | TableFile) -> list[Row]:
    """The rows that hold a judgement."""
    return _judged_rows(_loaded(partial(read_given, given, "judgements")))


def parse_judgements(content: bytes, label: str) -> list[Row]:
    return _judged_rows(_loaded(partial(parse_table, content, label)))


def _loaded(load: Callable[[Spellings, Spellings], Table]) -> Table:
    """The columns that are required also tell an export's sheet of rows from its sheet of settings."""
    faults: list[NoHeader] = []
    for required in (("verb", "noun"), ("headword",), ("lvc",)):
        try:
            return load({name: _COLUMNS[name] for name in required}, _COLUMNS)
        except NoHeader as fault:
            faults.append(fault)
    raise BadFile(faults[0].file, faults[0].line, f"{faults[0].cause}. A column 'expression' may stand for the two")


def _judged_rows(table: Table) -> list[Row]:
    column = _judgement_column(table)
    rows = []
    for line, cells in zip(table.lines, table.rows.fill_null("").iter_rows(named=True), strict=True):
        try:
            accepted = _answer(cells, column)
            rows += [] if accepted is None else [_row(table.label, line, cells, accepted)]
        except ValueError as fault:
            raise BadFile(table.label, line, str(fault)) from None
    return rows


def _judgement_column(table: Table) -> str | None:
    """That which is named so, else the only one with yes and no in it. A list has none."""
    names = table.rows.columns
    if "judgement" in names:
        return "judgement"
    others = [name for name in names if name == "lvc" or header_key(name) not in _OURS]
    answered = [name for name in others if _says_yes_or_no(table.rows[name])]
    if len(answered) == 1:
        return answered[0]
    has_lvc_column = {"lvc", "verb"} <= set(names)
    if answered or has_lvc_column or not all(header_key(name) in _IN_A_LIST for name in names):
        cause = "no column holds the judgements; name one 'judgement', and write yes or no in the rows that you judge"
        raise BadFile(table.label, None, cause)
    return None


def _says_yes_or_no(cells: pl.Series) -> bool:
    words = {cell.casefold() for cell in cells.drop_nulls().unique()}
    return bool(words & _IN_WORDS.keys()) and words <= _ANSWERS.keys()


def _answer(cells: dict[str, str], column: str | None) -> bool | None:
    if column is None:
        category = cells.get("category", "")
        if category.lower() not in ("", REFUSED, *_CATEGORIES):
            raise ValueError(f"the category {category!r} is not {', '.join(CATEGORIES)} or {REFUSED}")
        return category.lower() != REFUSED
    if cells[column].casefold() not in _ANSWERS:
        raise ValueError(f"the judgement {cells[column][:40]!r} is neither yes nor no; write one, or leave it empty")
    return _ANSWERS[cells[column].casefold()]


def _row(file: str, line: int, cells: dict[str, str], accepted: bool) -> Row:
    verb, particle, noun = (cells.get(name, "") for name in ("verb", "particle", "noun"))
    expression = "" if verb and noun else cells.get("headword") or cells.get("lvc", "")
    if not (verb and noun) and len(expression.split()) < 2:
        raise ValueError("a judgement needs a verb and a noun")
    said = (cells.get(name, "").lower() for name in ("judgement", "category"))
    category = next((_CATEGORIES[word] for word in said if accepted and word in _CATEGORIES), None)
    return Row(file, line, verb, particle, noun, cells.get("marker"), expression, accepted, category, _place(cells))


def _place(cells: dict[str, str]) -> Place | None:
    if not any(cells.get(name) for name in ("document", "sentence", "sentence_id", *_CONTEXT)):
        return None
    context = cells.get("sentence_text") or " ".join(cells.get(name, "") for name in ("left", "match", "right"))
    if len(cells.get("sentence", "").split()) > 1:
        cells, context = cells | {"sentence": ""}, cells["sentence"]
    if not (cells.get("sentence") or cells.get("sentence_id") or context.strip()):
        raise ValueError("a row with a document judges one mention, so it needs its sentence too")
    document, name, sentence_id = (cells.get(name) or None for name in ("document", "name", "sentence_id"))
    sentence, verb_position, noun_position = (_number(name, cells.get(name, "")) for name in _NUMBERS)
    return Place(document, name, sentence_id, sentence, verb_position, noun_position, context.strip())


def _number(name: str, cell: str) -> int | None:
    if not cell:
        return None
    if not (found := _WHOLE_NUMBER.fullmatch(cell)):
        raise ValueError(f"the {name} {cell[:40]!r} is not a number counted from 1")
    return int(re.sub(r"\D", "", found[1]))
