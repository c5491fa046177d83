"""An answer as a LaTeX table, in which all text stays text."""

import re
import unicodedata
from collections.abc import Callable, Sequence

from lightverb.analysis.cells import plain_rows
from lightverb.analysis.publishing.result import Result, Row, decimals
from lightverb.warehouse.errors import TooLarge

_MOST_ROWS = 1000
# A float does not break across pages.
_ROWS_ON_A_PAGE = 40
_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "{}$&#_%"}
    | {sign: f"{{{sign}}}" for sign in "[]*"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", '"': r'\texttt{"}', "`": r"\textasciigrave{}", "–": "--"}
)
# With these a table would be wider than a page.
_NOT_IN_AN_ANALYSIS = (
    *("corpus", "lower", "upper", "time", "hit_documents"),
    *("statistic", "compared", "left_out", "direction"),
)
_HEADINGS = {
    **{"frequency": "Hits", "full_verb_frequency": "Verb hits", "share": "Share (%)", "figness": "FIGNESS"},
    **{"p_value": "p", "p_adjusted": "Adjusted p", "change": "Factor"},
}
# With a font alone, the words would be set from left to right.
_FOR_ARABIC_SCRIPT = (
    "% For its Arabic script, use LuaLaTeX with these lines in the preamble, and any font that has the letters:",
    r"% \usepackage[english,bidi=basic]{babel}",
    r"% \babelprovide[import,onchar=ids fonts]{persian}",
    r"% \babelfont[persian]{rm}{DejaVu Sans}",
)
_WITH_INTERVAL = ("per_million", "share", "slope", "difference")


def as_latex(result: Result) -> str:
    """It needs the package booktabs, and over a page longtable."""
    if result.rows.num_rows > _MOST_ROWS:
        raise TooLarge(f"A LaTeX table holds {_MOST_ROWS:,} rows, not {result.rows.num_rows:,}. Ask for fewer.")
    rows = plain_rows(result.rows)
    columns = _columns(result, rows)
    is_text = [any(isinstance(row.get(name), str | list | dict) for row in rows) for name in columns]
    alignment = "".join("l" if flag else "r" for flag in is_text)
    head = [r"\toprule", _line([escaped(heading) for heading, _ in columns.values()]), r"\midrule"]
    body = [*(_line([cell(row) for _, cell in columns.values()]) for row in rows), r"\bottomrule"]
    caption = rf"\caption{{{escaped(_caption(result))}}}"
    if len(rows) > _ROWS_ON_A_PAGE:
        lines = [rf"\begin{{longtable}}{{{alignment}}}", rf"{caption} \\", *head, r"\endfirsthead", *head, r"\endhead"]
        packages, lines = "booktabs,longtable", [r"{\small", *lines, *body, r"\end{longtable}}"]
    else:
        lines = [r"\begin{table}", r"\centering\small", rf"\begin{{tabular}}{{{alignment}}}", *head, *body]
        packages, lines = "booktabs", [*lines, r"\end{tabular}", caption, r"\end{table}"]
    comments = [rf"% Needs \usepackage{{{packages}}}. From lightverb's snapshot {result.snapshot}."]
    if any(unicodedata.bidirectional(letter) == "AL" for letter in set("".join(lines))):
        comments += _FOR_ARABIC_SCRIPT
    return "\n".join([*comments, *lines, ""])


def escaped(text: str) -> str:
    return re.sub(r"-(?=-)", "-\0", re.sub(r"[\x00-\x20\x7f-\x9f]+", " ", text)).translate(_ESCAPES).replace("\0", "{}")


def _columns(result: Result, rows: Sequence[Row]) -> dict[str, tuple[str, Callable[[Row], str]]]:
    """Each one's heading, and what writes its cells."""
    settings, columns = result.settings, {}
    headings = _HEADINGS | {"value": settings.get("by"), "value_2": settings.get("by_2")} if result.analysis else {}
    headings |= {"frequency": "LVC hits", "headword": "LVC"} if "against" in settings else {}
    names = [name for name in result.rows.column_names if name != "why_null"]
    hidden = _NOT_IN_AN_ANALYSIS if result.analysis else ()
    hidden += ("verb", "noun", "marker") if "item" in names or "headword" in names else ()
    for name in (name for name in names if name not in hidden):
        heading = headings.get(name) or name.replace("_", " ")
        scale = 100 if result.is_share and name in ("share", "fitted", "difference") else 1
        places = 4 if name == "slope" else 1 if name in (*_WITH_INTERVAL, "fitted") and result.analysis else 2
        if result.analysis and name in ("per_million", "share", "fitted"):
            places = decimals(scale * row[name] for row in rows if row[name])
        heading = heading if heading == "p" else heading[:1].upper() + heading[1:]
        columns[name] = (heading, _cell(result, name, scale, places))
        if result.analysis and name in _WITH_INTERVAL:
            columns["lower"] = ("95% interval", _interval(scale, places))
    return columns


def _cell(result: Result, name: str, scale: float, places: int) -> Callable[[Row], str]:
    def written(row: Row) -> str:
        value = row[name]
        if result.analysis and name in ("value", "value_2"):
            return escaped(result.group_name(row, name))
        if name == "item" and "feature" in row:
            return escaped(result.item_name(row))
        if name.startswith("p_") and result.analysis and value is not None:
            return "$<$0.001" if value < 0.0005 else f"{value:.3f}"
        if isinstance(value, float):
            is_small = not result.analysis and 0 < abs(value) < 0.1
            return f"{value:.2g}".replace("-", "$-$") if is_small else _number(scale * value, places)
        if isinstance(value, int) and not isinstance(value, bool):
            return str(value) if name in ("year", "decade") else _number(value, 0)
        return "--" if value is None else escaped(", ".join(map(str, value)) if isinstance(value, list) else str(value))

    return written


def _interval(scale: float, places: int) -> Callable[[Row], str]:
    def written(row: Row) -> str:
        if row["lower"] is None or row["upper"] is None:
            return "--"
        return f"{{[}}{_number(scale * row['lower'], places)}, {_number(scale * row['upper'], places)}]"

    return written


def _number(value: float, places: int) -> str:
    # A comma within a number would pass for that of an interval.
    return f"{value:z,.{places}f}".replace(",", r"\,").replace("-", "$-$")


def _line(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def _caption(result: Result) -> str:
    findings = [note for note in result.notes if re.search(r": p = |p < 0\.05|items tested", note)]
    return " ".join([f"{result.title}.", *(re.sub(r" report=tests.*", "", note) for note in findings)])
