"""Where things lie in a warehouse's folder, and what the names there say whatever the state does."""

from dataclasses import dataclass
from pathlib import Path

# Only what is named so is ours: the warehouse may be a folder that holds the user's own data too.
ID_GLOB = "????????T??????Z-??????"
RECORD_DIGITS = 32


@dataclass(frozen=True)
class Layout:
    """The paths in one warehouse. A run that publishes gives its id to its snapshot."""

    root: Path

    @property
    def state(self) -> Path:
        return self.root / "state.json"

    def manifest(self, snapshot: str) -> Path:
        return self.root / "snapshots" / f"{snapshot}.json"

    def record(self, name: str) -> Path:
        return self.root / "snapshots" / "records" / f"{name}.json"

    def data(self, run: str) -> Path:
        return self.root / "data" / run

    def scratch(self, run: str) -> Path:
        """Made before a run writes anything else, so that the next writer can clear a killed one away."""
        return self.root / "unfinished" / run

    def next_state(self, run: str) -> Path:
        """Written before the run's manifest, and renamed to publish it. While it is there, that is unpublished."""
        return self.scratch(run) / "next-state.json"

    def tombstone(self, snapshot: str) -> Path:
        """Where a collected snapshot's manifest lies until the state has dropped it."""
        return self.root / "snapshots" / f"{snapshot}.collected"

    def pin(self, name: str, snapshot: str) -> Path:
        """An empty file, so that a pin can be removed on a full disk."""
        return self.root / "pins" / f"{name}@{snapshot}"

    def published(self) -> list[str]:
        found = (path.stem for path in _matching(self.manifest(ID_GLOB)))
        # The manifest is looked for again, since a killed run's may have been cleared away meanwhile.
        return [name for name in found if not self.next_state(name).exists() and self.manifest(name).exists()]

    def collected(self) -> list[str]:
        return [path.stem for path in _matching(self.tombstone(ID_GLOB))]

    def unfinished(self) -> list[str]:
        return [path.name for path in _matching(self.scratch(ID_GLOB))]

    def records(self) -> list[Path]:
        return _matching(self.record("[0-9a-f]" * RECORD_DIGITS))

    def data_folders(self) -> list[Path]:
        return _matching(self.data(ID_GLOB))

    def pins(self) -> dict[str, str]:
        parts = (path.name.rpartition("@") for path in _matching(self.pin("[A-Za-z0-9]*", ID_GLOB)))
        return {name: snapshot for name, _, snapshot in parts}


def _matching(pattern: Path) -> list[Path]:
    return sorted(pattern.parent.glob(pattern.name))
