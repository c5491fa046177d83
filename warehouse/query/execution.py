"""Runs an analyst's query over a snapshot's views."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import duckdb
import pyarrow as pa

from lightverb.warehouse.errors import LightverbError, TooLarge
from lightverb.warehouse.files.integrity import damaged_files, stamp
from lightverb.warehouse.query.catalog import Opened, connect, public_names
from lightverb.warehouse.query.checked_files import served_parquet
from lightverb.warehouse.query.guard import check_query
from lightverb.warehouse.snapshot import Snapshot

Parameters = Sequence[Any] | Mapping[str, Any] | None

_BATCH_ROWS = 2**14
_ABOUT_THE_CATALOG = re.compile(r"\b(duckdb_|pg_|sqlite_|information_schema)|(^|\()\s*(show\b|desc(ribe)?\s*;?\s*$)")


@contextmanager
def run_query(
    snapshot: Snapshot,
    sql: str,
    parameters: Parameters = None,
    tables: Mapping[str, pa.Table] | None = None,
    opened: Opened = None,
    **settings: str | int,
) -> Iterator[pa.RecordBatchReader]:
    """The rows as a stream. The query can only read, and only the snapshot and `tables`. `settings` are DuckDB's."""
    try:
        with connect(*_read_by(snapshot, sql), opened, **settings) as connection:
            for name, table in (tables or {}).items():
                if name.lower() in snapshot.definitions:
                    raise LightverbError(f"{name!r} is the name of a view. Give your table another.")
                connection.from_arrow(table).create(name)
            check_query(connection, sql, snapshot.definitions)
            yield connection.sql(sql, params=parameters).to_arrow_reader(_BATCH_ROWS)
    except duckdb.OutOfMemoryException:
        raise TooLarge("The query needs more memory than it may have. Filter or aggregate earlier.") from None
    except duckdb.CatalogException as error:
        raise LightverbError(f"{error}\n`SHOW TABLES` lists the views.") from None
    except (duckdb.Error, pa.ArrowException) as error:
        raise LightverbError(str(error)) from None
    except OSError as error:
        # Arrow reports so a fault that DuckDB meets in the middle of a stream.
        if error.errno:
            raise
        raise LightverbError(str(error)) from None


def checked_stamps(snapshot: Snapshot, sql: str) -> list[str]:
    """Checks the files that the query reads. Another process that will run it can `trust` these, and skip that."""
    snapshot, named = _read_by(snapshot, sql)
    stored = served_parquet(snapshot)
    needed = snapshot.definitions.needed_for(stored if named is None else named, is_leaf=stored.__contains__)
    # Stamped first, so that a file which is written to meanwhile is not vouched for.
    stamps = {file: stamp(snapshot.root, file) for view in needed for file in stored.get(view.name, ())}
    damaged = damaged_files(snapshot.root, stamps)
    return [own for file, own in stamps.items() if file not in damaged]


def _read_by(snapshot: Snapshot, sql: str) -> tuple[Snapshot, set[str] | None]:
    """The data and the views that the query needs. None is all with their comments, which takes a second to make."""
    words, definitions = re.findall(r"\w+", sql.lower()), snapshot.definitions
    if words == ["show", "tables"]:
        return snapshot.limited_to(()), {name for name in public_names(definitions) if not definitions[name].arguments}
    if _ABOUT_THE_CATALOG.search(sql.lower()):
        return snapshot, None
    return snapshot, set(words).intersection(public_names(definitions))
