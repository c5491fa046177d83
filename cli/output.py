"""Rows go to standard output; messages and progress go to standard error."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from lightverb.cli.options import OutputFormat
from lightverb.warehouse.errors import legible

if TYPE_CHECKING:
    import pyarrow as pa

    from lightverb.analysis.answer import Answer
    from lightverb.ingest.workers.run import RunOptions

# Corpus text and file names must not steer the terminal.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def say(message: str) -> None:
    print("\n".join(map(_harmless, legible(message).split("\n"))), file=sys.stderr, flush=True)


def print_answer(answer: Answer, form: OutputFormat) -> None:
    print_table(answer.rows, form)
    if answer.truncated:
        say(f"Cut at {answer.rows.num_rows:,} rows. `lightverb sql` has no limit.")


def print_table(table: pa.Table, form: OutputFormat) -> None:
    print_rows(table.schema, table.to_batches(), form)


def print_rows(schema: pa.Schema, batches: Iterable[pa.RecordBatch], form: OutputFormat) -> None:
    from lightverb.analysis.cells import csv_chunks

    chunks = {"csv": csv_chunks, "json": _json_chunks, "table": _table_chunks}[form](schema, batches)
    sys.stdout.buffer.writelines(chunks)
    sys.stdout.buffer.flush()


@contextmanager
def shown_progress(jobs: int | None, **others: Any) -> Iterator[RunOptions]:
    """The options of a run with a progress bar, which shows only on a terminal."""
    from lightverb.ingest.workers.pool import all_cores
    from lightverb.ingest.workers.run import RunOptions

    if not sys.stderr.isatty():
        yield RunOptions(jobs or all_cores(), on_wait=say_waiting, **others)
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("looking for changes", total=None)
        yield RunOptions(
            jobs or all_cores(),
            lambda step, done, total: bar.update(task, description=step, completed=done, total=total),
            say_waiting,
            **others,
        )


def shown_width(text: str) -> int:
    """In a terminal's cells."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def say_waiting() -> None:
    say("Waiting for another run to end.")


def _json_chunks(_schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> Iterator[bytes]:
    from lightverb.analysis.cells import plain_rows, to_json

    lead = b"["
    for batch in batches:
        for row in plain_rows(batch):
            yield lead + to_json(row)
            lead = b",\n "
    yield b"[]\n" if lead == b"[" else b"]\n"


def _table_chunks(schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> Iterator[bytes]:
    """Widths come from the first batch, so that any number of rows streams. No cell is ever cut."""
    import pyarrow as pa

    from lightverb.analysis.cells import plain_rows

    kinds = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal)
    numeric = [any(is_kind(field.type) for is_kind in kinds) for field in schema]
    pages = ([list(map(_cell, row.values())) for row in plain_rows(batch)] for batch in batches)
    header, first = list(map(_harmless, schema.names)), next(pages, [])
    widths = [max(map(shown_width, column)) for column in zip(header, *first, strict=True)]

    def line(cells: list[str]) -> bytes:
        gaps = (" " * (width - shown_width(cell)) for cell, width in zip(cells, widths, strict=True))
        padded = (gap + cell if right else cell + gap for cell, gap, right in zip(cells, gaps, numeric, strict=True))
        return f"{'  '.join(padded).rstrip()}\n".encode()

    yield from map(line, [header, ["-" * width for width in widths], *first])
    for page in pages:
        yield from map(line, page)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.6g}" if abs(value) < 1e5 else f"{value:.15g}"
    if isinstance(value, list | dict | bool):
        from lightverb.analysis.cells import to_json

        value = to_json(value).decode()
    return "" if value is None else _harmless(str(value))


def _harmless(text: str) -> str:
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)
