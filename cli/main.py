"""The `lightverb` command. Each command imports what it needs when it runs, so that --help is quick."""

import gc
import os
import signal
import sys
from typing import Annotated

import typer

from lightverb import __version__
from lightverb.cli import (
    corpora,
    detect,
    detector,
    evaluation,
    explore,
    lexicon,
    measures,
    scales,
    service,
    snapshots,
    spaces,
    sql,
    study,
    tokens,
    vectors,
)
from lightverb.cli.output import say
from lightverb.warehouse.errors import LightverbError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for module in (corpora, sql, measures, lexicon, evaluation, explore, vectors, scales, detect, service):
    app.add_typer(module.commands)
app.add_typer(spaces.commands, name="vectors")
app.add_typer(study.commands, name="study")
app.add_typer(detector.commands, name="detector")
app.add_typer(snapshots.commands, name="snapshots")
app.add_typer(tokens.commands, name="tokens")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"lightverb {__version__}")
        raise typer.Exit


@app.callback()
def lightverb(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the release.")] = False,
) -> None:
    """Corpus statistics for light verb constructions."""


def main() -> None:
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
