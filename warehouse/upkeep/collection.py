"""Deletes old snapshots. It writes nothing until it has made room, so it works on a full disk."""

import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from lightverb.warehouse.errors import Unavailable
from lightverb.warehouse.store import Warehouse
from lightverb.warehouse.writer import Writer, writing

# Long enough for any running query, and for someone to notice a bad ingest after a week away.
KEEP_DAYS = 7


@dataclass(frozen=True)
class CollectionReport:
    snapshots: list[str]
    files: int
    bytes: int
    # Kept, since the state does not list them.
    unlisted: list[str]


class _Needs:
    """The files and records that some snapshots use."""

    def __init__(self, warehouse: Warehouse) -> None:
        self._warehouse = warehouse
        self._snapshots: set[str] = set()
        self._files: set[str] = set()
        self._records: set[str] = set()
        # Any file of these corpora may be needed, once their record is restored.
        self._unreadable: set[str] = set()

    def add(self, snapshots: Iterable[str]) -> None:
        previous = {}
        for name in sorted(set(snapshots) - self._snapshots):
            manifest = self._warehouse.records.read_manifest(name, self._records)
            changed = (corpus for key, corpus in manifest.corpora.items() if previous.get(key) is not corpus)
            self._files.update(file.path for corpus in changed for file in corpus.all_files())
            self._unreadable.update(manifest.unreadable)
            self._snapshots.add(name)
            previous = manifest.corpora

    def unneeded(self) -> list[Path]:
        layout = self._warehouse.layout
        data = [
            path
            for folder in layout.data_folders()
            for path in folder.glob("*/*")
            if "/".join(path.parts[-4:]) not in self._files and path.parent.name not in self._unreadable
        ]
        return [*data, *(path for path in layout.records() if path.stem not in self._records)]


def collect(
    warehouse: Warehouse,
    keep_days: float = KEEP_DAYS,
    dry_run: bool = False,
    on_wait: Callable[[], object] | None = None,
) -> CollectionReport:
    """Deletes the snapshots that are not current, pinned or lately superseded, and the files that only they use."""
    needs, layout = _Needs(warehouse), warehouse.layout
    # Manifests never change, so most are read before the lock is taken. A fault is met again under it.
    with suppress(Unavailable):
        needs.add(_divided(warehouse, keep_days)[0])
    with writing(warehouse, on_wait) as writer:
        kept, expired = _divided(warehouse, keep_days)
        try:
            needs.add(kept)
        except Unavailable as error:
            raise Unavailable(
                f"Nothing was deleted, since it is not known which files a kept snapshot needs. {error} "
                "To give that snapshot up, remove any pin of it and collect with --keep-days 0."
            ) from None
        files = needs.unneeded()
        manifests = [path for path in map(layout.manifest, expired) if path.exists()]
        size = sum(path.stat().st_size for path in (*files, *manifests))
        collected = CollectionReport(expired, len(files), size, warehouse.unlisted())
        if not dry_run:
            _delete(writer, expired, files)
    return collected


def _divided(warehouse: Warehouse, keep_days: float) -> tuple[set[str], list[str]]:
    """The snapshots to keep, and those to delete. Only one that the state lists can have expired."""
    state, since = warehouse.state(), datetime.now(UTC) - timedelta(days=keep_days)
    pinned = set(state.pins.values())
    old = (name for name, at in state.superseded.items() if at and datetime.fromisoformat(at) <= since)
    expired = [name for name in old if name not in pinned]
    return {*state.superseded, *pinned, *warehouse.layout.published()}.difference(expired), expired


def _delete(writer: Writer, snapshots: list[str], files: list[Path]) -> None:
    """Tombstones come first, so that a crash leaves files that nothing lists, never a snapshot without its files."""
    warehouse, layout = writer.warehouse, writer.warehouse.layout
    for name in snapshots:
        try:
            layout.manifest(name).replace(layout.tombstone(name))
        except FileNotFoundError:
            layout.tombstone(name).touch()
    for path in files:
        path.unlink()
    for folder in layout.data_folders():
        if not any(folder.glob("*/*")):
            shutil.rmtree(folder)
    buried = list(map(layout.tombstone, layout.collected()))
    if buried:
        writer.save(warehouse.state())
    for tombstone in buried:
        tombstone.unlink()
