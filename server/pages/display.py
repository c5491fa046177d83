"""What templates call to put values and messages as a reader wants them."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

from flask import g, render_template, request
from flask.typing import ResponseReturnValue

from lightverb.analysis.cells import to_json
from lightverb.analysis.cql.notation import quoted
from lightverb.analysis.reading.documents import title_of
from lightverb.analysis.words import split_word
from lightverb.server.pages.calls import Call, listed
from lightverb.server.pages.downloads import FIGURE_ROWS, WORKBOOK_ROWS, download
from lightverb.server.pages.offered import offered
from lightverb.server.pages.plots import arcs, share_axis
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.plurals import counted

_WORDING = tomllib.loads(Path(__file__).with_name("wording.toml").read_text("utf-8"))
_RIGHT_TO_LEFT = ("ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi")
# A message repeats what was typed in quotes, as the subcorpus that it starts with, or on its later lines.
_TYPED = r"""(?<!\w)'.*?'(?!\w)|".*?"|^Where .*?: |\n(?s:.*)"""
_PARAMETER = r"`(?P<quoted>\w+)`|(?:^|(?<=; ))(?P<leading>\w+)(?:\.\d+)?(?=: )"
_PHRASE = "|".join(map(re.escape, sorted(_WORDING["phrases"], key=len, reverse=True)))
_TERM = re.compile(rf"{_TYPED}|{_PARAMETER}|(?<!\S)(?:{_PHRASE})(?:(?<!\w)|(?!\w))")


def page(template: str, main: Call | None, **context: Any) -> ResponseReturnValue:
    """The page has the status of its `main` call. If one of its downloads is asked for, that is sent instead."""
    error, refusal = main.error if main else None, None
    if (file := request.values.get("download")) and not error:
        try:
            return download(file)
        except LightverbError as failure:
            error = refusal = failure
    return render_template(template, main=main, refusal=refusal, **context), error.status if error else 200


def language() -> dict[str, str]:
    """The attributes of an element that holds the corpus's text."""
    code = g.snapshot.corpus(g.corpus).language
    return {"lang": code, "dir": "rtl" if code in _RIGHT_TO_LEFT else "ltr"}


def about(column: str) -> dict[str, str]:
    """What wording.toml says of a column."""
    return {"label": column.replace("_", " ")} | _WORDING["columns"].get(column, {})


def box_label(parameter: str) -> str:
    return _WORDING["parameters"][parameter]


def worded(message: object) -> str:
    """A message of the API, in the words of the form. What the user typed stays as it is."""

    def reworded(found: re.Match[str]) -> str:
        label = _WORDING["parameters"].get(found["quoted"] or found["leading"])
        return f"“{label}”" if label else _WORDING["phrases"].get(found[0], found[0])

    return _TERM.sub(reworded, str(message))


def unsaid(notes: Iterable[str]) -> list[str]:
    """Two calls of one search have the same notes, which a page gives once."""
    said: set[str] = g.setdefault("notes", set())
    new = [note for note in notes if note not in said]
    said.update(new)
    return new


def shown(value: Any, column: str = "") -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {shown(item)}" for key, item in value.items() if item is not None)
    if isinstance(value, list):
        return ", ".join(map(shown, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return _number(value, about(column).get("style"))
    return "–" if value is None else str(value)


def _number(value: float, style: str | None) -> str:
    if style == "percent":
        # A model is never certain.
        return ">99%" if value >= 0.995 else "<1%" if value < 0.005 else f"{value:.0%}"
    if style == "share":
        return f"{value:.1%}"
    if style == "p":
        return "<0.001" if value < 0.001 else f"{value:.3f}"
    if style == "factor":
        return f"×{value:,.2f}"
    if style == "plain":
        return str(value)
    if value == int(value) or abs(value) >= 100:
        return f"{value:,.0f}"
    return f"{value:,.2f}" if abs(value) >= 0.1 else f"{value:.2g}"


def ordinal(percentile: float) -> str:
    number = min(int(percentile), 99)
    return f"{number}{'th' if number in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def exact(value: Any) -> str:
    """For the SQL console, where a number may be a year or an id."""
    return "NULL" if value is None else value if isinstance(value, str) else to_json(value).decode()


def pieces(text: str, lvcs: Iterable[Mapping[str, Any]], places: str = "spans") -> list[tuple[str, list[Any]]]:
    """The text cut at the edges of the LVCs' words, each piece with the LVCs that it is a word of."""
    owners: dict[int, list[Any]] = {}
    cuts = {0, len(text)}
    for lvc in lvcs:
        for span in lvc[places]:
            owners.setdefault(span["start"], []).append(lvc)
            cuts |= {span["start"], span["end"]}
    return [(text[start:end], owners.get(start, [])) for start, end in pairwise(sorted(cuts))]


FILTERS = (listed, shown, exact, counted, ordinal, worded, unsaid, pieces, split_word, quoted)
GLOBALS = (language, about, box_label, offered, title_of, share_axis, arcs)
CONSTANTS = {"FIGURE_ROWS": FIGURE_ROWS, "WORKBOOK_ROWS": WORKBOOK_ROWS}
