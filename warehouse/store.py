"""A warehouse folder, as readers see it. Reading takes no lock and writes nothing."""

import json
import os
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

import platformdirs
from pydantic import BaseModel, ValidationError

from lightverb import __version__
from lightverb.sql.definitions import shipped
from lightverb.warehouse.errors import NotFound, Unavailable
from lightverb.warehouse.manifest import FORMAT, Manifest, State
from lightverb.warehouse.snapshot import Snapshot

NO_SNAPSHOT = "empty"
_OPEN_SNAPSHOTS = 4

Record = TypeVar("Record", bound=BaseModel)


def find_warehouse(given: Path | None) -> Path:
    """`given`, else LIGHTVERB_WAREHOUSE, else the user's data folder."""
    folder = given or os.environ.get("LIGHTVERB_WAREHOUSE") or platformdirs.user_data_dir("lightverb")
    return Path(folder).expanduser().resolve()


class Warehouse:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.state_path = self.root / "state.json"
        self.open = lru_cache(_OPEN_SNAPSHOTS)(self._read_snapshot)
        self._parse_state = lru_cache(1)(lambda text: self._parse(State, text, self.state_path))

    def state(self) -> State:
        try:
            return self._parse_state(self.state_path.read_bytes())
        except FileNotFoundError:
            # Only a first ingest that was killed leaves one manifest and no state.
            if len(list((self.root / "snapshots").glob("*.json"))) > 1:
                raise Unavailable("The warehouse has lost its state.json. Restore it from a backup.") from None
            return State()

    def snapshot(self, name: str | None = None) -> Snapshot:
        """The current snapshot, or the one with this id or pin. Before any ingest it is an empty one."""
        state = self.state()
        if name is None:
            return self.open(state.history[-1].snapshot if state.history else NO_SNAPSHOT)
        wanted = state.pins.get(name, name)
        if not any(entry.snapshot == wanted for entry in state.history):
            raise NotFound(f"There is no snapshot {name!r}. `lightverb snapshots list` shows the ids and pins.")
        return self.open(wanted)

    def manifest_path(self, snapshot: str) -> Path:
        return self.root / "snapshots" / f"{snapshot}.json"

    def _read_snapshot(self, snapshot: str) -> Snapshot:
        if snapshot == NO_SNAPSHOT:
            return Snapshot(self.root, Manifest(id=snapshot, release=__version__, corpora={}, sql=shipped().files))
        path = self.manifest_path(snapshot)
        try:
            return Snapshot(self.root, self._parse(Manifest, path.read_bytes(), path))
        except FileNotFoundError:
            raise Unavailable(f"The manifest of snapshot {snapshot} is missing. Restore it from a backup.") from None

    def _parse(self, record: type[Record], text: bytes, path: Path) -> Record:
        try:
            fields = json.loads(text)
            if fields["format"] > FORMAT:
                raise Unavailable(
                    f"The warehouse is in format {fields['format']}, and lightverb {__version__} "
                    f"reads up to format {FORMAT}. Upgrade lightverb."
                )
            return record.model_validate(fields)
        except (ValueError, KeyError, TypeError, ValidationError):
            raise Unavailable(f"The warehouse's {path.name} is damaged. Restore it from a backup.") from None
