"""A warehouse folder, as readers see it. Reading takes no lock and writes nothing."""

import ctypes
import gc
import os
import threading
from functools import lru_cache
from pathlib import Path

import pyarrow as pa

from lightverb.sql.definitions import shipped
from lightverb.warehouse.errors import NotFound, StateLost, Unavailable
from lightverb.warehouse.files.layout import Layout
from lightverb.warehouse.files.records import Records, readable_fields
from lightverb.warehouse.manifest import Manifest, State
from lightverb.warehouse.release import RELEASE
from lightverb.warehouse.snapshot import Snapshot

NO_SNAPSHOT = "empty"
REPAIR = "`lightverb snapshots repair` rebuilds the state, pins included, from what is on disk."
_OPEN_SNAPSHOTS = 4


def find_warehouse(given: Path | None) -> Path:
    """`given`, else LIGHTVERB_WAREHOUSE, else the user's data folder."""
    if not (folder := given or os.environ.get("LIGHTVERB_WAREHOUSE")):
        import platformdirs

        folder = platformdirs.user_data_dir("lightverb")
    return Path(folder).expanduser().resolve()


class Warehouse:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.layout = Layout(self.root)
        self.records = Records(self.layout)
        # The least recently used comes first.
        self._open: dict[str, Snapshot] = {}
        self._current = NO_SNAPSHOT
        self._lock = threading.Lock()

    def stored_state(self) -> State:
        """What state.json says."""
        path = self.layout.state
        try:
            return _parsed_state(path.read_bytes())
        except FileNotFoundError:
            if not self.layout.published():
                return State()
        except OSError as error:
            raise Unavailable(f"The warehouse's state.json cannot be read: {error.strerror}.") from None
        # The first snapshot may have been published between the two looks.
        if path.exists():
            return self.stored_state()
        raise StateLost(f"The warehouse has lost its state.json. {REPAIR}")

    def existing(self) -> "Warehouse":
        """For reading, where a mistyped folder must not look like a warehouse with no rows."""
        if not self.root.is_dir():
            raise NotFound(f"There is no warehouse at {self.root}. `lightverb ingest` makes one.")
        return self

    def state(self) -> State:
        """With the pins, and without the snapshots that are being collected."""
        collected = set(self.layout.collected())
        stored = self.stored_state()
        history = tuple(entry for entry in stored.history if entry.snapshot not in collected)
        return State(history=history, pins=stored.pins | self.layout.pins())

    def unlisted(self) -> list[str]:
        """The published snapshots that the state does not know, as when an older state.json has been put back."""
        published = self.layout.published()
        listed = self.stored_state().superseded
        return [name for name in published if name not in listed and self.layout.manifest(name).exists()]

    def notes(self) -> list[str]:
        """What a listing of its snapshots must warn of."""
        unlisted = ", ".join(self.unlisted())
        return [f"state.json does not list these snapshots, which are kept: {unlisted}. {REPAIR}"] if unlisted else []

    def snapshot(self, name: str | None = None) -> Snapshot:
        """The current snapshot, or the one with this id or pin. Before any ingest it is an empty one."""
        if name is None:
            history = self.stored_state().history
            return self._open_current(history[-1].snapshot if history else NO_SNAPSHOT)
        state = self.state()
        wanted = state.pins.get(name, name)
        if wanted in state.superseded:
            return self.open(wanted)
        if name in state.pins or wanted in self.unlisted():
            raise Unavailable(f"The warehouse's state.json does not list snapshot {wanted}. {REPAIR}")
        raise NotFound(f"There is no snapshot {name!r}. `lightverb snapshots list` shows the ids and pins.")

    def open(self, snapshot: str) -> Snapshot:
        if (found := self._open.get(snapshot)) and (found.is_stale() or self._is_restored(found.manifest)):
            self._close(snapshot)
        with self._lock:
            found = self._open[snapshot] = self._open.pop(snapshot, None) or self._read_snapshot(snapshot)
            surplus = list(self._open)[:-_OPEN_SNAPSHOTS]
        for name in surplus:
            self._close(name)
        return found

    def _is_restored(self, manifest: Manifest) -> bool:
        """Whether a damaged record of it is whole again, which must need no restart."""
        if not manifest.sql:
            return bool(self.records.read_manifest(manifest.id).sql)
        return any(map(self.records.is_whole, manifest.unreadable.values()))

    def _open_current(self, snapshot: str) -> Snapshot:
        opened = self.open(snapshot)
        superseded, self._current = self._current, snapshot
        if superseded != snapshot:
            self._close(superseded)
        return opened

    def _close(self, snapshot: str) -> None:
        """Requests under way keep it until they end."""
        with self._lock:
            closed = self._open.pop(snapshot, None)
        if closed and closed.has_loaded:
            del closed
            # What a snapshot loads refers back to it. Python counts objects, not bytes, so it would free them late.
            gc.collect()
            _return_free_memory()

    def _read_snapshot(self, snapshot: str) -> Snapshot:
        if snapshot == NO_SNAPSHOT:
            return Snapshot(self.root, Manifest(id=snapshot, release=RELEASE, corpora={}, sql=shipped().files))
        return Snapshot(self.root, self.records.read_manifest(snapshot))


def _return_free_memory() -> None:
    """Each of a server's threads would otherwise hold on to the most that it has ever used."""
    pa.default_memory_pool().release_unused()
    # Only glibc has this, and only glibc needs it.
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


@lru_cache(1)
def _parsed_state(text: bytes) -> State:
    try:
        return State.model_validate(readable_fields(text))
    except (ValueError, KeyError, TypeError):
        raise StateLost(f"The warehouse's state.json is damaged. {REPAIR}") from None
