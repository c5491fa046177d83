"""One immutable state of a warehouse."""

from collections.abc import Callable, Collection, Hashable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import pyarrow as pa
import pyarrow.parquet as pq

from lightverb.sql.definitions import Definitions
from lightverb.warehouse.costs import loading
from lightverb.warehouse.errors import Damaged, NotFound, Unavailable
from lightverb.warehouse.files.integrity import checked_path, stamp
from lightverb.warehouse.manifest import Corpus, Manifest, StoredFile
from lightverb.warehouse.validation import choices

Loaded = TypeVar("Loaded")

# A mapped file shows any later damage, so it must be watched. Smaller ones are copied into memory instead.
MAPPED_BYTES = 2**21

_open = WeakValueDictionary[int, "Snapshot"]()


class Snapshot:
    """What a request reads: the corpora as they were published, and what has been loaded from them so far."""

    def __init__(self, root: Path, manifest: Manifest, allowed: frozenset[str] | None = None) -> None:
        self.root, self.manifest = root, manifest
        # The corpora that the caller may know of, in this snapshot or in the log of runs. None is all.
        self.allowed = allowed
        self.id, self.corpora = manifest.id, manifest.corpora
        self._loaded: dict[Hashable, Any] = {}
        # Each mapped file, with its stamp at the time.
        self._mapped: dict[StoredFile, str] = {}
        _open[id(self)] = self

    @cached_property
    def definitions(self) -> Definitions:
        """The SQL that built it, so that its numbers outlive an upgrade."""
        if not self.manifest.sql:
            raise Unavailable(
                f"The SQL of snapshot {self.id} is damaged. Restore snapshots/records from a backup, "
                "or run `lightverb sync` to publish a snapshot with this release's SQL."
            )
        return Definitions(self.manifest.sql)

    @property
    def corpus_names(self) -> list[str]:
        """With those whose record is damaged."""
        return sorted([*self.corpora, *self.manifest.unreadable])

    @property
    def is_for_guest(self) -> bool:
        """Whether it is seen through a token that is limited to some corpora."""
        return self.allowed is not None

    @property
    def has_loaded(self) -> bool:
        return bool(self._loaded)

    def is_stale(self) -> bool:
        """Whether a file that it has mapped may have changed since it was checked."""
        return any(stamp(self.root, file) != then for file, then in self._mapped.copy().items())

    def corpus(self, name: str) -> Corpus:
        if name in self.manifest.unreadable:
            raise self.unreadable(name)
        if name not in self.corpora:
            hint = choices(name, self.corpora) if self.corpora else "Add one with `lightverb ingest`."
            raise NotFound(f"There is no corpus {name!r}. {hint}", {"corpora": sorted(self.corpora)})
        return self.corpora[name]

    def unreadable(self, corpus: str) -> Damaged:
        """The error for a corpus whose record cannot be read."""
        return Damaged(
            f"The corpus {corpus!r} is damaged: its record, snapshots/records/{self.manifest.unreadable[corpus]}.json, "
            "is missing or does not match its checksum. Restore that file from a backup, "
            f"or ingest all of its sources again with `lightverb ingest PATH… --corpus {corpus} --replace`.",
            {"corpus": corpus},
        )

    def limited_to(self, corpora: Collection[str]) -> "Snapshot":
        """The same snapshot, as if it held no other corpus."""
        allowed = frozenset(corpora)

        def limit() -> Snapshot:
            kept = {
                "corpora": {name: corpus for name, corpus in self.corpora.items() if name in allowed},
                "unreadable": {name: record for name, record in self.manifest.unreadable.items() if name in allowed},
            }
            limited = Snapshot(self.root, self.manifest.model_copy(update=kept), allowed)
            limited._mapped = self._mapped
            return limited

        return self.once(allowed, limit)

    def once(self, key: Hashable, load: Callable[[], Loaded]) -> Loaded:
        """What `load` gives, kept for as long as the snapshot is open."""
        if key not in self._loaded:
            with loading():
                self._loaded[key] = load()
        return self._loaded[key]

    def recent(self, kind: str, most: int, key: Hashable, load: Callable[[], Loaded]) -> Loaded:
        """As `once`, for keys that requests choose: only the `most` latest of a `kind` are kept."""
        slot: list[Loaded] = self.once(kind, lambda: lru_cache(most)(lambda _: []))(key)
        if not slot:
            slot.append(load())
        return slot[0]

    def table(self, corpus: str, view: str, space: str | None = None) -> pa.Table:
        """The whole of a view or array that is stored for a corpus or space."""
        file = self.corpus(corpus).file(view, space)
        before = stamp(self.root, file)
        path = checked_path(self.root, file)
        if path.suffix != ".arrow":
            return pq.ParquetFile(path).read(use_threads=False)
        if file.bytes < MAPPED_BYTES:
            return pa.ipc.open_file(path.read_bytes()).read_all()
        self._mapped.setdefault(file, before)
        return read_array(path)


def open_snapshots() -> list[Snapshot]:
    """Those that anything in this process still holds."""
    return [snapshot for reference in _open.valuerefs() if (snapshot := reference())]


def read_array(path: Path) -> pa.Table:
    return pa.ipc.open_file(pa.memory_map(str(path))).read_all()
