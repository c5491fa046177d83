"""The few operations whose commands do more than print their rows."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from lightverb.api.operations import OPERATIONS
from lightverb.cli.operations.calls import Call
from lightverb.cli.operations.remarks import remarks
from lightverb.cli.output import print_table, say, shown_width

if TYPE_CHECKING:
    import pyarrow as pa

_OF_A_PAIR = ("verb", "noun", "marker")
# A terminal's line has no room for every column.
_OF_AN_ENTRY = ("headword", "lvc_score", "known", "category", "frequency", "documents", "related_verb")
_OF_A_VERDICT = ("headword", "verdict", "probability")
_DETAILS = ("marker", "frame_frequency", "known", "reason", "rests_on", "why_null")
_MORE_COLUMNS = "--format csv or json gives every column."


def concordance(
    call: Call, everything: Annotated[bool, typer.Option("--all", help="Stream every line, not a page.")] = False
) -> None:
    if everything and call.options.keys() & {"limit", "offset"}:
        raise typer.BadParameter("--all gives every line. Leave out --limit and --offset.")
    if everything:
        call.deliver(call.ask(OPERATIONS["concordance_export"]))
        return
    answer = call.ask()
    if call.is_for_reading:
        is_detected = "noun_position" in answer.rows.column_names and "detected" in call.options
        answer = replace(answer, body=_aligned(answer.rows, "show" in call.options, is_detected))
    call.deliver(answer)


def grouped(call: Call) -> None:
    answer = call.ask()
    rows = answer.rows
    if call.is_for_reading:
        for name in {"value", "value_2"}.intersection(rows.column_names):
            rows = rows.set_column(rows.column_names.index(name), name, rows[name].fill_null("(unknown)"))
        rows = rows.drop_columns([] if rows["why_null"].drop_null() else ["why_null"])
        # A headword or an item says as much.
        is_named = {"headword", "item"}.intersection(rows.column_names)
        rows = rows.select([name for name in rows.column_names if not is_named or name not in _OF_A_PAIR])
    # The figure is of the rows as they were.
    call.deliver(replace(answer, body=rows, tables={"groups": answer.rows, **answer.tables}))


def lexicon(call: Call) -> None:
    answer = call.ask()
    if call.is_for_reading:
        shown = dict.fromkeys([*_OF_AN_ENTRY, call.options.get("sort", "lvc_score")])
        rows = answer.rows.select([name for name in shown if name in answer.rows.column_names])
        firsts = [next(iter(examples or ()), None) for examples in answer.rows["examples"].to_pylist()]
        answer = replace(answer, body=rows.append_column("example", [firsts]), notes=[*answer.notes, _MORE_COLUMNS])
    call.deliver(answer)


def measures(call: Call) -> None:
    """The verdict first. For one pair, its reasons follow in sentences."""
    answer = call.ask()
    names = answer.rows.column_names
    if call.is_for_reading and "verdict" in names:
        shown = [*_OF_A_VERDICT, *(name for name in names if name not in (*_OF_A_VERDICT, *_DETAILS))]
        notes = _reasons(answer.rows.to_pylist()[0]) if answer.rows.num_rows == 1 else [_MORE_COLUMNS]
        answer = replace(answer, body=answer.rows.select(shown), notes=[*notes, *answer.notes])
    call.deliver(answer)


def explain(
    call: Call,
    show: Annotated[
        Literal["factors", "frames", "patterns", "sentences", "neighbours"] | None,
        typer.Option(help="One part. Else a table shows all, and CSV or JSON the factors."),
    ] = None,
) -> None:
    answer = call.ask()
    parts = {"factors": answer.rows, **answer.tables}
    if show or not call.is_for_reading:
        call.deliver(replace(answer, body=parts[show or "factors"]))
        if show == "neighbours" and answer.settings["scores"]["frequency"] >= answer.settings["threshold"]:
            say("The pair is seen at least --threshold times, so LVC_SIM borrows nothing.")
        return
    for name, rows in parts.items():
        if rows.num_rows:
            print(f"{name.capitalize()}:", flush=True)
            print_table(rows, call.form)
            print(flush=True)
    for remark in remarks(answer):
        say(remark)


def evaluate_space(
    call: Call,
    items: Annotated[list[Path], typer.Argument(metavar="FILES", help="Rated word pairs, such as MEN or SimLex-999.")],
) -> None:
    import pyarrow as pa

    from lightverb.analysis.vectors.word_ratings import read_ratings

    answers = [call.ask(items=read_ratings(file), dataset=call.options.get("dataset", file.name)) for file in items]
    call.deliver(replace(answers[0], body=pa.concat_tables(answer.rows for answer in answers).combine_chunks()))


def runs(call: Call, limit: Annotated[int, typer.Option(help="How many of the latest.")] = 20) -> None:
    """A terminal holds fewer than the route gives."""
    call.deliver(call.ask(limit=limit))


PRESENTERS: dict[str, Callable[..., None]] = {
    presenter.__name__: presenter for presenter in (concordance, lexicon, measures, explain, evaluate_space, runs)
} | {name: grouped for name, operation in OPERATIONS.items() if operation.has_figure}


def _reasons(pair: dict[str, Any]) -> list[str]:
    others = [expression for expression in pair["rests_on"] or () if expression != pair["headword"]]
    compared = f"Compare {', '.join(others)}." if others else None
    return [note for note in (pair["reason"], compared, pair["why_null"]) if note]


def _aligned(lines: "pa.Table", has_fields: bool, is_detected: bool) -> "pa.Table":
    """The matches under one another, and none of the columns that are for programs."""
    import pyarrow as pa

    left = lines.column(3).to_pylist()
    width = max(map(shown_width, left), default=0)
    padded = pa.array([" " * (width - shown_width(text)) + text for text in left], pa.string())
    fields = range(lines.column_names.index("document") + 1, lines.num_columns) if has_fields else ()
    verdict = [lines.column_names.index(name) for name in ("category", "confidence")] if is_detected else []
    return lines.set_column(3, "left", padded).select([0, 1, 3, 4, 5, *verdict, *fields])
