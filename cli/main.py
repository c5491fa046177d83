"""The `lightverb` command. Each command imports what it needs when it runs, so that --help is quick."""

import gc
import os
import signal
import sys
from typing import Annotated

import typer
from typer.core import TyperCommand

from lightverb.api.operations import OPERATIONS
from lightverb.api.without_pandas import hide_pandas
from lightverb.cli.commands import corpora, detect, detector, service, snapshots, spaces, sql, study, tokens
from lightverb.cli.operations.making import add_operations
from lightverb.cli.options import StrictCommand
from lightverb.cli.output import say
from lightverb.cli.written_help import written_help
from lightverb.ingest.workers.pool import look_for_cycles_seldom
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.release import RELEASE

_GROUPS = {
    "vectors": spaces.commands,
    "study": study.commands,
    "detector": detector.commands,
    "snapshots": snapshots.commands,
    "tokens": tokens.commands,
}


def _make_strict(group: typer.Typer) -> None:
    for command in group.registered_commands:
        if command.cls in (None, TyperCommand):
            command.cls = StrictCommand
    for inner in group.registered_groups:
        assert inner.typer_instance
        _make_strict(inner.typer_instance)


app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
_operations = typer.Typer()
add_operations(_GROUPS | {"": _operations})
for commands in (corpora.commands, sql.commands, detect.commands, _operations, service.commands):
    app.add_typer(commands)
for name, commands in _GROUPS.items():
    app.add_typer(commands, name=name)
_make_strict(app)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"lightverb {RELEASE}")
        raise typer.Exit


@app.callback()
def lightverb(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the release.")] = False,
) -> None:
    """Corpus statistics for light verb constructions."""


def _tune_for_one_answer() -> None:
    hide_pandas()
    # BLAS's idle threads would spin while Python imports.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    # Pydantic would read the metadata of every installed package to find them.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    look_for_cycles_seldom()


def main() -> None:
    if sys.argv[-1] == "--help" and (written := written_help(" ".join(["lightverb", *sys.argv[1:-1]]))):
        typer.echo(written)
        return
    answering = {"sql", "cite", *(operation.command_name.partition(" ")[0] for operation in OPERATIONS.values())}
    if answering.intersection(sys.argv[1:2]):
        _tune_for_one_answer()
    # Unwinding lets a run clear its unfinished files and stop its workers.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app()
    except LightverbError as error:
        say(f"Error: {error}")
        sys.exit(1)
    except BrokenPipeError:
        os._exit(128 + signal.SIGPIPE)
    finally:
        # Python's last search for cycles would take a tenth of a second, to free memory just before the end.
        gc.freeze()
