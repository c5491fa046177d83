"""Stores the views of one part, corpus or space. A view whose SQL and inputs are unchanged is kept."""

from __future__ import annotations

import threading
from collections.abc import Hashable, Sequence
from functools import partial
from hashlib import sha256
from pathlib import Path
from secrets import token_hex
from typing import TYPE_CHECKING, Any

import polars as pl
import pyarrow as pa
from cachetools import LRUCache

from lightverb.analysis.kernels.table import Kernel, kernel_for
from lightverb.ingest.parts.files import write_view
from lightverb.sql.definitions import Definition, shipped, shipped_query
from lightverb.warehouse.files.checksums import digest
from lightverb.warehouse.manifest import StoredFile
from lightverb.warehouse.query import statements
from lightverb.warehouse.query.catalog import Files, FilesByView, another_connection, create_views, open_duckdb
from lightverb.warehouse.writer import Destination

if TYPE_CHECKING:
    import duckdb

_input_columns: dict[str, pl.Schema] = {}
# A language's tables are the same in every warehouse that a process builds, and are a fifth of a small one's time.
_written_inputs = LRUCache[Hashable, bytes](2**24, getsizeof=len)
_inputs_lock = threading.Lock()


class Engine:
    """One DuckDB for several scopes, opened when the first needs it. Past its memory it spills to `scratch`."""

    def __init__(self, scratch: Path, threads: int, memory_mb: int) -> None:
        self._open = partial(open_duckdb, scratch / token_hex(8), threads=threads, memory_limit=f"{memory_mb}MiB")
        self._opened: duckdb.DuckDBPyConnection | None = None
        self._lock = threading.Lock()

    def connect(self) -> duckdb.DuckDBPyConnection:
        """No other connection sees its views."""
        with self._lock:
            self._opened = self._opened or self._open()
            connection = another_connection(self._opened)
        return connection.execute(statements.use_new_catalog(token_hex(8)))

    def close(self) -> None:
        if self._opened:
            self._opened.close()


class Scope:
    def __init__(
        self, destination: Destination, earlier: Sequence[StoredFile], engine: Engine, space: str | None = None
    ) -> None:
        self.destination, self._engine, self._space = destination, engine, space
        self._earlier = {(file.view, file.recipe): file for file in earlier if file.space == space}
        self._connection: duckdb.DuckDBPyConnection | None = None
        self._created: set[str] = set()
        self.given: list[StoredFile] = []
        self.made: list[StoredFile] = []

    def add_input(self, view: str, rows: pl.DataFrame | list[dict[str, Any]] | dict[str, Any]) -> None:
        """`rows`, or one row, in the columns and types that the view's SQL file declares."""
        frame = pl.DataFrame([rows] if isinstance(rows, dict) else rows, infer_schema_length=None)
        recipe = digest(shipped()[view].select, _fingerprint(frame))
        self.made.append(self._earlier.get((view, recipe)) or self._store_input(view, frame, recipe))

    def derive(self, views: Sequence[str], kernel_inputs: object = None) -> None:
        """Stores `views`, each after those that it reads. Given `kernel_inputs`, kernels stand in for their SQL.

        Their order is that of the files in the manifest, where another order would count as a change.
        """
        for definition in shipped().needed_for(views):
            if definition.name in views:
                kernel = kernel_for(definition.name, shipped()) if kernel_inputs else None
                recipe = self._recipe(definition, kernel)
                file = self._earlier.get((definition.name, recipe))
                self.made.append(file or self._store(definition, recipe, kernel, kernel_inputs))

    def on(self, files: Sequence[StoredFile]) -> Scope:
        """The same part, corpus or space with other files, such as an earlier snapshot's."""
        scope = Scope(self.destination, (), self._engine, self._space)
        scope.given = [file for file in files if file.view in shipped() and file.space in (None, self._space)]
        return scope

    def kernel_made(self, view: str) -> StoredFile | None:
        """The given file of `view`, if this release's kernel would make it again from the other given files."""
        kernel, others = kernel_for(view, shipped()), self.on([file for file in self.given if file.view != view])
        recipe = kernel and others._recipe(shipped()[view], kernel)
        return next((file for file in self.given if (file.view, file.recipe) == (view, recipe)), None)

    def select(self, query_name: str) -> pl.DataFrame:
        """A query of sql/queries, over the files that the scope has so far."""
        query = shipped_query(query_name)
        return pl.DataFrame(self._connected(query.reads).sql(query.select).to_arrow_table())

    def rows(self, view: str) -> pa.Table:
        return self._connected([view]).table(view).to_arrow_table()

    def paths(self) -> Files:
        return FilesByView(self.destination.root, (*self.given, *self.made))

    def _recipe(self, definition: Definition, kernel: Kernel | None) -> str:
        hashes: dict[str, list[str]] = {}
        for file in (*self.given, *self.made):
            if not shipped()[file.view].is_array:
                hashes.setdefault(file.view, []).append(file.sha256)
        read = shipped().needed_for([definition.name], is_leaf=hashes.__contains__)
        made_from = [sorted(hashes[d.name]) if d.name in hashes else d.select for d in read]
        return digest(made_from, kernel.revision) if kernel else digest(made_from)

    def _connected(self, views: Sequence[str]) -> duckdb.DuckDBPyConnection:
        self._connection = self._connection or self._engine.connect()
        create_views(self._connection, shipped(), self.paths(), views, self._created)
        return self._connection

    def _store_input(self, view: str, frame: pl.DataFrame, recipe: str) -> StoredFile:
        key = view, recipe, self.destination.corpus, self._space
        with _inputs_lock:
            written = _written_inputs.get(key)
        if written:
            return self.destination.add(view, lambda path: path.write_bytes(written), recipe=recipe, space=self._space)
        columns = _input_columns.get(view) or _input_columns.setdefault(view, pl.DataFrame(self.rows(view)).schema)
        frame = frame if frame.width else pl.DataFrame(schema=columns)
        frame = frame.select(pl.col(c).cast(kind) for c, kind in columns.items() if c not in ("corpus", "space"))
        file = write_view(view, frame, self.destination, recipe, self._space)
        if file.bytes < _written_inputs.maxsize:
            with _inputs_lock:
                _written_inputs[key] = (self.destination.root / file.path).read_bytes()
        return file

    def _store(self, definition: Definition, recipe: str, kernel: Kernel | None, kernel_inputs: object) -> StoredFile:
        view = definition.name
        add = partial(self.destination.add, view, recipe=recipe, space=self._space)
        if kernel and kernel.suits(kernel_inputs):
            rows = kernel.run(kernel_inputs)
            if definition.is_array:
                return add(partial(write_array, rows), suffix="arrow")
            return write_view(view, rows, self.destination, recipe, self._space)
        if definition.is_array:
            return add(partial(write_array, self.rows(view)), suffix="arrow")
        return add(lambda path: self._connected([view]).execute(statements.copy_to_parquet(view, path)))


def _fingerprint(frame: pl.DataFrame) -> str:
    """CSV is several times as quick as JSON, but holds no lists."""
    is_flat = frame.width and not any(kind.is_nested() for kind in frame.dtypes)
    return sha256((frame.write_csv() if is_flat else frame.write_json()).encode()).hexdigest()


def write_array(table: pa.Table, path: Path) -> None:
    # One uncompressed batch, so that a reader maps each column as one array.
    with pa.ipc.new_file(str(path), table.schema) as writer:
        writer.write_table(table.combine_chunks())


def stored_for(scope: str) -> list[str]:
    """The views that are stored for each part, corpus or space."""
    return [name for name, definition in shipped().items() if definition.directives.get("stored") == scope]
