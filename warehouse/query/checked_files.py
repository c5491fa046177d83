"""The files that some views of a snapshot read, checked: those that are whole, and the corpora that are damaged."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa

from lightverb.warehouse.errors import Damaged
from lightverb.warehouse.files.integrity import checked_path
from lightverb.warehouse.manifest import StoredFile
from lightverb.warehouse.snapshot import Snapshot


class CheckedFiles:
    """Making one checks the files of `views` and of what they read, and no others."""

    def __init__(self, snapshot: Snapshot, views: Iterable[str]) -> None:
        self.snapshot, self._stored = snapshot, served_parquet(snapshot)
        self.whole: dict[str, list[StoredFile]] = {}
        # By view, then by corpus.
        self.damage: dict[str, dict[str, Damaged]] = {}
        # Each definition comes after those that it reads.
        self.needed = snapshot.definitions.needed_for(views, is_leaf=self._check)

    def paths(self, view: str) -> list[Path]:
        return [self.snapshot.root / file.path for file in self.whole.get(view, ())]

    def is_empty(self, view: str) -> bool:
        """Whether ingest stores it for each corpus, part or space, and there is none of those."""
        definitions = self.snapshot.definitions
        scope = definitions[view].directives.get("stored")
        return bool(scope) and not any(definitions[own].scope == scope for own in self._stored if own in definitions)

    def _check(self, view: str) -> bool:
        """Gives whether the view has files to read."""
        snapshot = self.snapshot
        lost = snapshot.manifest.unreadable if snapshot.definitions[view].scope else ()
        damage = {corpus: snapshot.unreadable(corpus) for corpus in lost}
        for file in self._stored.get(view, ()):
            try:
                checked_path(snapshot.root, file)
                self.whole.setdefault(view, []).append(file)
            except Damaged as error:
                damage[file.corpus] = error
        if damage:
            self.damage[view] = damage
        return view in self.whole


class DamagedRows:
    """Stands in a view for a corpus's damaged rows, and fails the query that reads them.

    DuckDB can know nothing of a stream's rows, so only a condition on `corpus` lets it skip them.
    """

    def __init__(self, schema: pa.Schema, error: Damaged) -> None:
        self._schema, self.error = schema, error
        self.was_read = False

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return pa.RecordBatchReader.from_batches(self._schema, self._batches()).__arrow_c_stream__(requested_schema)

    def _batches(self) -> Iterator[pa.RecordBatch]:
        yield from ()
        self.was_read = True
        raise self.error


def served_parquet(snapshot: Snapshot) -> dict[str, list[StoredFile]]:
    files = (file for corpus in snapshot.corpora.values() for file in corpus.served_files())
    return snapshot.once("served parquet", lambda: parquet_by_view(files))


def parquet_by_view(files: Iterable[StoredFile]) -> dict[str, list[StoredFile]]:
    by_view: dict[str, list[StoredFile]] = {}
    for file in files:
        if file.path.endswith(".parquet"):
            by_view.setdefault(file.view, []).append(file)
    return by_view
