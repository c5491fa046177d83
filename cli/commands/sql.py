"""Commands for analysts who write SQL."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from lightverb.cli.options import (
    CorpusOption,
    ForceOption,
    FormatOption,
    SnapshotOption,
    TableEncodingOption,
    WarehouseOption,
    open_snapshot,
    text,
)
from lightverb.cli.output import print_rows, say
from lightverb.warehouse.errors import LightverbError

commands = typer.Typer()


@commands.command()
def sql(
    query: Annotated[str, typer.Argument(help="One query over the views, or - to read it from standard input.")],
    table: Annotated[
        list[str] | None, text("A table of your own for the query to read, under this name. Repeatable.", "NAME=FILE")
    ] = None,
    encoding: TableEncodingOption = "utf-8",
    form: FormatOption = "table",
    snapshot: SnapshotOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Run a read-only query. `SHOW TABLES` lists the views."""
    from lightverb.analysis.tables.given_table import TableFile
    from lightverb.api.sql import SqlRequest, rows_of
    from lightverb.warehouse.validation import validated

    tables = {}
    for name, _, file in (given.partition("=") for given in table or ()):
        if not file or name in tables:
            raise LightverbError("--table takes a name of its own, = and a file, as in --table mine=pairs.csv.")
        tables[name] = TableFile(Path(file).expanduser(), encoding)
    request = validated(SqlRequest, {"sql": sys.stdin.read() if query == "-" else query, "tables": tables})
    with rows_of(open_snapshot(warehouse, snapshot), request) as rows:
        print_rows(rows.schema, rows, form)


@commands.command()
def views(
    file: Annotated[Path, typer.Argument(help="The DuckDB file to write, such as study.duckdb.")],
    force: ForceOption = False,
    snapshot: SnapshotOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Write the views to a file for your own DuckDB shell, Python or R."""
    from lightverb.warehouse.query.views_file import write_views

    opened = open_snapshot(warehouse, snapshot)
    write_views(opened, file, force)
    say(f"{file} has the views of snapshot {opened.id}. Pin that snapshot to keep them working after later ingests.")


@commands.command()
def counts(
    corpus: CorpusOption,
    form: FormatOption = "csv",
    snapshot: SnapshotOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Print a corpus's pattern and noun counts, as a table that `ingest` loads."""
    from lightverb.warehouse.query.execution import run_query

    opened = open_snapshot(warehouse, snapshot)
    opened.corpus(corpus)
    query = "SELECT * EXCLUDE (corpus) FROM exported_counts WHERE corpus = ? ORDER BY ALL"
    with run_query(opened, query, [corpus]) as rows:
        print_rows(rows.schema, rows, form)
