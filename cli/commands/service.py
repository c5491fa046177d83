"""Commands that run the service, and show what it has done."""

import logging
import signal
import sys
from typing import Annotated, Literal

import typer

from lightverb.cli.options import (
    ConfigOption,
    JobsOption,
    SnapshotOption,
    WarehouseOption,
    open_snapshot,
    open_warehouse,
    read_settings,
)
from lightverb.cli.output import print_table, say, say_waiting
from lightverb.warehouse.tuning import hide_torch_from_spacy

commands = typer.Typer()


@commands.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[str, typer.Option(help="Any address but loopback needs a token.")] = "127.0.0.1",
    workers: Annotated[int, typer.Option(min=1, max=256, help="Server processes.")] = 2,
    warehouse: WarehouseOption = None,
    config: ConfigOption = None,
) -> None:
    """Serve the API and the web page. New snapshots are picked up as they are published."""
    from lightverb.server.serve import serve

    hide_torch_from_spacy()
    store = open_warehouse(warehouse)
    settings = read_settings(config, store).server
    serve(store, settings, host, port, workers, lambda address: say(f"Serving {store.root} at {address}"))


@commands.command()
def scheduler(jobs: JobsOption = None, warehouse: WarehouseOption = None, config: ConfigOption = None) -> None:
    """Sync corpora on the schedules in lightverb.toml, until stopped."""
    from lightverb.ingest.scheduler import run_scheduler
    from lightverb.ingest.workers.pool import all_cores
    from lightverb.ingest.workers.run import RunOptions

    logging.basicConfig(format="%(asctime)s %(message)s", level=logging.INFO)
    # Being stopped is how it is meant to end. A run under way publishes nothing.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    store = open_warehouse(warehouse)
    run_scheduler(store, lambda: read_settings(config, store), RunOptions(jobs or all_cores(), on_wait=say_waiting))


@commands.command()
def cite(
    corpus: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this corpus. Repeatable.")] = None,
    form: Annotated[
        Literal["paragraph", "bibtex", "table", "csv", "json"],
        typer.Option(
            "--format", case_sensitive=False, help="paragraph or bibtex; table, csv and json give a row for each fact."
        ),
    ] = "paragraph",
    snapshot: SnapshotOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Print all that a result rests on, as a methods paragraph or as BibTeX."""
    from lightverb.api.citation.cite import CiteRequest, cite

    answer = cite(open_snapshot(warehouse, snapshot), CiteRequest(corpus=corpus or []))
    if form in ("paragraph", "bibtex"):
        print(answer.settings[form].rstrip())
    else:
        print_table(answer.rows, form)
    for note in answer.notes:
        say(note)
