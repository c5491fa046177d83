"""Builds the views of a snapshot in a DuckDB connection."""

from __future__ import annotations

import glob
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Optional

from lightverb.sql.definitions import Definition, Definitions
from lightverb.warehouse.costs import count_as_costly, is_loading
from lightverb.warehouse.deadline import interrupted_in_time
from lightverb.warehouse.files.integrity import checked_path
from lightverb.warehouse.manifest import StoredFile
from lightverb.warehouse.query import statements
from lightverb.warehouse.query.checked_files import CheckedFiles, DamagedRows, parquet_by_view, served_parquet
from lightverb.warehouse.query.guard import check_definition
from lightverb.warehouse.runs import read_runs
from lightverb.warehouse.snapshot import Snapshot

if TYPE_CHECKING:
    import duckdb

Files = Mapping[str, Sequence[Path]]
# A DuckDB that was opened ahead for one use, and has not been used.
Opened = Optional["duckdb.DuckDBPyConnection"]

NO_DOWNLOADS = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}


class SnapshotWithOwnViews(Snapshot):
    """A snapshot whose views are not simply its files."""

    def create_views(self, connection: duckdb.DuckDBPyConnection, names: Iterable[str]) -> None:
        raise NotImplementedError


class FilesByView(Files):
    """Each file by name, since a glob would lose rows silently when one goes. Asking for a view's checks them."""

    def __init__(self, root: Path, files: Iterable[StoredFile]) -> None:
        self._root, self._files = root, parquet_by_view(files)

    def __getitem__(self, view: str) -> list[Path]:
        return [checked_path(self._root, file) for file in self._files[view]]

    def __contains__(self, view: object) -> bool:
        return view in self._files

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)


def served_files(snapshot: Snapshot) -> Files:
    return FilesByView(snapshot.root, (f for corpus in snapshot.corpora.values() for f in corpus.served_files()))


def public_names(definitions: Definitions) -> list[str]:
    return [name for name, definition in definitions.items() if not definition.is_array]


@contextmanager
def connect(
    snapshot: Snapshot, views: Iterable[str] | None = None, opened: Opened = None, **settings: str | int
) -> Iterator[duckdb.DuckDBPyConnection]:
    """A private connection that can read the snapshot's files and no others.

    It has `views`, or else every view with its comments. `settings` are DuckDB's. A query that reads a
    damaged corpus fails, and one that leaves it out by a condition on `corpus` is answered.
    """
    # What a whole snapshot loads and keeps is never stopped: each request would begin it again, and none would end it.
    is_for_one_request = isinstance(snapshot, SnapshotWithOwnViews) or not is_loading()
    if is_for_one_request:
        count_as_costly()
    with ExitStack() as stack:
        if opened is None:
            spill = stack.enter_context(tempfile.TemporaryDirectory(prefix="lightverb-"))
            opened = stack.enter_context(open_duckdb(Path(spill), **settings))
        connection, names = opened, public_names(snapshot.definitions) if views is None else list(views)
        checked = None if isinstance(snapshot, SnapshotWithOwnViews) else CheckedFiles(snapshot, names)
        read = checked.whole if checked else served_parquet(snapshot)
        listed = {str(snapshot.root / file.path) for files in read.values() for file in files}
        # DuckDB checks a name both as it is written in the view and as it is found.
        connection.execute("SET allowed_paths = ?", [sorted(listed.union(map(glob.escape, listed)))])
        connection.execute("SET enable_external_access = false")
        connection.execute("SET lock_configuration = true")
        if is_for_one_request:
            stack.enter_context(interrupted_in_time(connection.interrupt))
        if isinstance(snapshot, SnapshotWithOwnViews):
            snapshot.create_views(connection, names)
        stand_ins = create_public_views(connection, checked, is_listed=views is None) if checked else []
        try:
            yield connection
        finally:
            # Whatever DuckDB, Arrow or the caller has made of the error on its way.
            for rows in stand_ins:
                if rows.was_read:
                    raise rows.error from None


def create_public_views(
    connection: duckdb.DuckDBPyConnection, files: CheckedFiles, is_listed: bool
) -> list[DamagedRows]:
    """If they are listed, DuckDB's catalog has their columns and comments. Gives what stands in for damaged files."""
    snapshot, definitions, stand_ins = files.snapshot, files.snapshot.definitions, []
    for definition in files.needed:
        view, paths = definition.name, files.paths(definition.name)
        if files.is_empty(view):
            # With no stored view to stop at, planning the later ones would take half a minute.
            check_definition(connection, definition, definitions)
            connection.execute(statements.create_empty(definition))
        else:
            create_view(connection, definition, definitions, {view: paths}, is_listed)
        if view in files.damage:
            schema = connection.table(view).limit(0).to_arrow_table().schema
            tables = {}
            for corpus, error in files.damage[view].items():
                stand_ins.append(DamagedRows(schema, error))
                tables[corpus] = f"damaged {view} {len(stand_ins)}"
                connection.register(tables[corpus], stand_ins[-1])
            connection.execute(statements.create_with_tables(definition, paths, tables))
    if any(definition.name == "runs" for definition in files.needed):
        # A table in a schema of its own, so that analysts meet only the view.
        connection.execute("CREATE SCHEMA log")
        connection.from_arrow(read_runs(snapshot.root, snapshot.allowed)).create("log.runs")
        connection.execute("CREATE OR REPLACE VIEW main.runs AS FROM log.runs")
    if is_listed:
        _comment(connection, definitions)
    return stand_ins


def _comment(connection: duckdb.DuckDBPyConnection, definitions: Definitions) -> None:
    columns = connection.sql("SELECT schema_name, table_name, column_name FROM duckdb_columns() WHERE NOT internal")
    on_columns = [
        statements.comment_on_column(schema, definitions[view], name)
        for schema, view, name in columns.fetchall()
        if view in definitions and schema != statements.EMPTY_SCHEMA
    ]
    on_views = [statements.comment_on(definitions[name]) for name in public_names(definitions)]
    connection.execute(";".join([*on_columns, *on_views]))


def open_duckdb(spill: Path | None, **settings: str | int) -> duckdb.DuckDBPyConnection:
    # Most requests run no SQL, and this would be a tenth of their command's time.
    import duckdb

    connection = duckdb.connect(config={**NO_DOWNLOADS, "temp_directory": str(spill or ""), **settings})
    connection.execute("SET parquet_metadata_cache = true")
    return _plain(connection)


def another_connection(opened: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    """To the same DuckDB, which takes a twentieth of the time of opening one. It has its own random numbers."""
    return _plain(opened.cursor())


def _plain(connection: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    connection.execute("SET enable_progress_bar = false; SET python_enable_replacements = false")
    return connection


def create_views(
    connection: duckdb.DuckDBPyConnection,
    definitions: Definitions,
    files: Files,
    names: Iterable[str],
    created: set[str] | None = None,
) -> None:
    """`names` and what they read. A view with `files` reads those; any other runs its SELECT.

    `created` remembers the statements that the connection has run, so that none is run again.
    """
    created = set() if created is None else created
    needed = definitions.needed_for(names, is_leaf=files.__contains__)
    for definition in needed:
        if (statement := statements.create(definition, files.get(definition.name))) not in created:
            create_view(connection, definition, definitions, files)
            created.add(statement)


def create_view(
    connection: duckdb.DuckDBPyConnection,
    definition: Definition,
    definitions: Definitions,
    files: Files,
    is_listed: bool = False,
) -> None:
    check_definition(connection, definition, definitions)
    connection.execute(statements.create(definition, files.get(definition.name), is_listed))
