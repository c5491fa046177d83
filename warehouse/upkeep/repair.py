"""Rebuilds the state from the snapshots and pins on disk. It deletes nothing."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from lightverb.warehouse.errors import NewerFormat, NotFound, StateLost, Unavailable
from lightverb.warehouse.manifest import HistoryEntry, State
from lightverb.warehouse.store import Warehouse
from lightverb.warehouse.writer import locked, now


@dataclass(frozen=True)
class RepairReport:
    current: str
    # The snapshots that the state did not list, and those that it listed but that are gone.
    found: list[str]
    missing: list[str]
    pins: dict[str, str]
    # Format 1 kept pins in the state alone.
    may_have_lost_pins: bool


def repair(warehouse: Warehouse, on_wait: Callable[[], object] | None = None) -> RepairReport:
    """The snapshot that was published or restored last becomes current, of those whose manifest can be read."""
    with locked(warehouse, on_wait) as writer:
        try:
            state, was_lost = warehouse.state(), False
        except StateLost:
            state, was_lost = State(pins=warehouse.layout.pins()), True
        published = warehouse.layout.published()
        if not published:
            raise NotFound(f"There is no snapshot in {warehouse.root} to rebuild the state from.")
        written = {name: _written(warehouse, name) for name in published}
        readable = {name for name in published if written[name] is not None}
        found = {name: written[name] or _began(name) for name in published if name not in state.superseded}
        history = _merged([entry for entry in state.history if entry.snapshot in written], found)
        current = next((entry.snapshot for entry in reversed(history) if entry.snapshot in readable), None)
        if current is None:
            raise Unavailable("No snapshot's manifest can be read. Restore the folder `snapshots` from a backup.")
        if history[-1].snapshot == current:
            history[-1] = history[-1].model_copy(update={"superseded": None})
        else:
            history.append(HistoryEntry(snapshot=current, at=now()))
        writer.save(State(history=tuple(history), pins=state.pins))
        missing = [name for name in state.superseded if name not in published]
        return RepairReport(current, list(found), missing, state.pins, was_lost and "" in written.values())


def _merged(listed: list[HistoryEntry], found: dict[str, str]) -> list[HistoryEntry]:
    """Those not yet superseded are so from now, which leaves a week to pin them before they are collected."""
    history = list(listed)
    for name in sorted(found, key=found.__getitem__):
        at = datetime.fromisoformat(found[name]).isoformat(timespec="seconds")
        later = (place for place, entry in enumerate(history) if entry.at > at)
        history.insert(next(later, len(history)), HistoryEntry(snapshot=name, at=at))
    return [entry.model_copy(update={"superseded": entry.superseded or now()}) for entry in history]


def _written(warehouse: Warehouse, snapshot: str) -> str | None:
    """Empty for a manifest of format 1, and None for one that cannot be read."""
    try:
        return warehouse.records.read_manifest(snapshot).written
    except NewerFormat:
        raise
    except Unavailable:
        return None


def _began(snapshot: str) -> str:
    return datetime.fromisoformat(snapshot.partition("-")[0]).isoformat()
