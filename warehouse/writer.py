"""The one writer of a warehouse: it adds immutable files, then publishes them with one atomic rename."""

import errno
import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout

from lightverb.sql.definitions import shipped
from lightverb.warehouse.errors import Busy, LightverbError, StateLost
from lightverb.warehouse.files.checksums import BLOCK_BYTES, running_crcs, sha256_of
from lightverb.warehouse.files.integrity import stamp, trust
from lightverb.warehouse.files.layout import Layout
from lightverb.warehouse.manifest import Corpus, Manifest, State, StoredFile
from lightverb.warehouse.release import RELEASE
from lightverb.warehouse.snapshot import Snapshot
from lightverb.warehouse.store import REPAIR, Warehouse

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@dataclass(frozen=True)
class Destination:
    """Where the new files of one corpus go. Worker processes get a copy."""

    root: Path
    snapshot: str
    corpus: str

    @property
    def scratch(self) -> Path:
        return Layout(self.root).scratch(self.snapshot)

    def add(
        self,
        view: str,
        write: Callable[[Path], object],
        *,
        recipe: str = "",
        space: str | None = None,
        suffix: str = "parquet",
    ) -> StoredFile:
        path = Layout(self.root).data(self.snapshot) / self.corpus / f"{view}-{secrets.token_hex(6)}.{suffix}"
        path.parent.mkdir(parents=True, exist_ok=True)
        write(path)
        size = path.stat().st_size
        file = StoredFile(
            view=view,
            space=space,
            path=path.relative_to(self.root).as_posix(),
            sha256=sha256_of(path),
            bytes=size,
            recipe=recipe,
            crcs=running_crcs(path) if size > BLOCK_BYTES else "",
        )
        trust([stamp(self.root, file)])
        return file


class Writer:
    """Whoever has one holds the lock; `writing` gives it."""

    def __init__(self, warehouse: Warehouse) -> None:
        self.warehouse, self._layout = warehouse, warehouse.layout
        self.id = f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{secrets.token_hex(3)}"
        self._given_up: set[str] = set()

    @cached_property
    def scratch(self) -> Path:
        """Made when first needed, so that a full disk can still be collected."""
        folder = self._layout.scratch(self.id)
        folder.mkdir(parents=True)
        return folder

    @cached_property
    def previous(self) -> Snapshot:
        """What a run builds on. Read when first needed, so that a damaged snapshot can still be rolled back."""
        if unlisted := self.warehouse.unlisted():
            raise StateLost(
                f"The warehouse's state.json is older than snapshot {max(unlisted)}, "
                f"so this run would publish a snapshot without what that one added. {REPAIR}"
            )
        return self.warehouse.snapshot()

    def destination(self, corpus: str) -> Destination:
        return Destination(self.warehouse.root, self.scratch.name, corpus)

    def give_up(self, corpus: str) -> None:
        """Lets `publish` drop or replace a corpus whose record is unreadable, and whose sources are so unknown."""
        self._given_up.add(corpus)

    def publish(self, corpora: Mapping[str, Corpus]) -> Snapshot:
        """Makes `corpora` current, unless they already are. Gives the current snapshot."""
        before = self.previous.manifest
        unreadable = {name: record for name, record in before.unreadable.items() if name not in self._given_up}
        if overwritten := unreadable.keys() & corpora.keys():
            raise self.previous.unreadable(min(overwritten))
        manifest = Manifest(
            id=self.id,
            release=RELEASE,
            written=datetime.now(UTC).isoformat(timespec="microseconds"),
            corpora=dict(sorted(corpora.items())),
            sql=shipped().files,
            unreadable=unreadable,
        )
        if (manifest.corpora, manifest.sql, unreadable) == (before.corpora, before.sql, before.unreadable):
            if before.written:
                # This release can do without a damaged record of its own SQL, but the next one cannot.
                self.warehouse.records.write_sql(before.sql, self.replace_file)
            return self.previous
        self._settle_data(file for corpus in corpora.values() for file in corpus.all_files())
        text = self.warehouse.records.write_records(manifest, self.replace_file)
        next_state = self._draft(self._layout.next_state(self.id).name, self._state_text(self._with_current(self.id)))
        _flush(self.scratch)
        self.replace_file(self._layout.manifest(self.id), text)
        _put_in_place(next_state, self._layout.state)
        return self.warehouse.snapshot()

    def make_current(self, snapshot: str) -> None:
        self.save(self._with_current(snapshot))

    def save(self, state: State) -> None:
        """It adds pins, and removes none."""
        self.replace_file(self._layout.state, self._state_text(state))

    def replace_file(self, path: Path, text: str) -> None:
        _put_in_place(self._draft(path.name, text), path)

    def _with_current(self, snapshot: str) -> State:
        return self.warehouse.state().with_current(snapshot, now())

    def _state_text(self, state: State) -> str:
        """Its pins are written first, as files of their own."""
        for name, snapshot in state.pins.items() - self._layout.pins().items():
            _put_in_place(self._draft("pin", ""), self._layout.pin(name, snapshot))
        return state.model_dump_json(indent=1, exclude={"pins"})

    def _draft(self, name: str, text: str) -> Path:
        draft = self.scratch / name
        draft.write_text(text, "utf-8")
        _flush(draft)
        return draft

    def _settle_data(self, files: Iterable[StoredFile]) -> None:
        """Puts this run's `files` safely on disk, and deletes the others that it wrote."""
        listed, folder = {self.warehouse.root / file.path for file in files}, self._layout.data(self.id)
        for path in [*folder.rglob("*"), folder, folder.parent] if folder.exists() else []:
            if path.is_dir() or path in listed:
                _flush(path)
            else:
                path.unlink()


@contextmanager
def writing(warehouse: Warehouse, on_wait: Callable[[], object] | None = None) -> Iterator[Writer]:
    """Holds the writer's lock. Behind another writer it waits if there is an `on_wait` to call, or else refuses."""
    with locked(warehouse, on_wait) as writer:
        # Nothing is written over a state that is lost, or in a newer format.
        warehouse.stored_state()
        _clear_unfinished(warehouse)
        yield writer


@contextmanager
def locked(warehouse: Warehouse, on_wait: Callable[[], object] | None = None) -> Iterator[Writer]:
    """As `writing`, whatever has become of the state."""
    lock = _acquired_lock(warehouse.root, on_wait)
    writer = Writer(warehouse)
    try:
        yield writer
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise LightverbError(
            f"Cannot write to the warehouse {warehouse.root}: {error.strerror}. "
            "`lightverb snapshots collect --keep-days 0` deletes every snapshot that is not current or pinned."
        ) from None
    finally:
        try:
            _clear_run(warehouse.layout, writer.id)
        finally:
            lock.release()


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _acquired_lock(root: Path, on_wait: Callable[[], object] | None) -> FileLock:
    try:
        root.mkdir(parents=True, exist_ok=True)
        lock = FileLock(root / "writer.lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            if on_wait is None:
                raise Busy("Another run is writing to the warehouse. Try again when it has ended.") from None
            on_wait()
            lock.acquire()
    except OSError as error:
        raise LightverbError(f"Cannot write to the warehouse {root}: {error.strerror}.") from None
    return lock


def _clear_unfinished(warehouse: Warehouse) -> None:
    listed = warehouse.stored_state().superseded
    for run in warehouse.layout.unfinished():
        if run in listed:
            # Later snapshots may use its files, even if its own manifest has been lost.
            shutil.rmtree(warehouse.layout.scratch(run), ignore_errors=True)
        else:
            _clear_run(warehouse.layout, run)


def _clear_run(layout: Layout, run: str) -> None:
    """The records of an unpublished run are left for collection, since others may share them."""
    if layout.next_state(run).exists():
        layout.manifest(run).unlink(missing_ok=True)
    if not layout.manifest(run).exists():
        shutil.rmtree(layout.data(run), ignore_errors=True)
    shutil.rmtree(layout.scratch(run), ignore_errors=True)


def _put_in_place(draft: Path, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft.replace(path)
    _flush(path.parent)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
