"""Lists, pins and restores snapshots."""

import re

from lightverb.warehouse.errors import LightverbError, NotFound, Unavailable
from lightverb.warehouse.manifest import NAME_PATTERN
from lightverb.warehouse.store import NO_SNAPSHOT, Warehouse
from lightverb.warehouse.upkeep.verification import verify
from lightverb.warehouse.validation import choices
from lightverb.warehouse.writer import Writer


def pin(writer: Writer, name: str, snapshot: str) -> None:
    if snapshot == NO_SNAPSHOT:
        raise NotFound("There is no snapshot to pin yet. Ingest a corpus first.")
    state, pinned = writer.warehouse.state(), writer.warehouse.snapshot(snapshot).id
    if not re.fullmatch(NAME_PATTERN, name) or re.match(r"\d{8}T\d{6}Z", name):
        raise LightverbError(
            f"{name!r} cannot name a pin. Use letters, digits, '_', '.' and '-', and no snapshot's id."
        )
    if state.pins.get(name, pinned) != pinned:
        raise LightverbError(f"{name!r} pins {state.pins[name]}, which a paper may cite. Unpin it first.")
    writer.save(state.model_copy(update={"pins": state.pins | {name: pinned}}))


def unpin(writer: Writer, name: str) -> None:
    state = writer.warehouse.state()
    if name not in state.pins:
        raise NotFound(f"There is no pin {name!r}. {choices(name, state.pins)}")
    if name in writer.warehouse.stored_state().pins:
        # This turns the pins of format 1 into files.
        writer.save(state)
    writer.warehouse.layout.pin(name, state.pins[name]).unlink()


def roll_back(writer: Writer, snapshot: str | None) -> str:
    """Makes `snapshot` current again; by default the one that the current one first replaced. Nothing is deleted."""
    state = writer.warehouse.state()
    if snapshot is None:
        order = [entry.snapshot for entry in state.history]
        place = order.index(state.history[-1].snapshot) if order else 0
        if not place:
            raise NotFound("There is no earlier snapshot to roll back to.")
        snapshot = order[place - 1]
    target = writer.warehouse.snapshot(snapshot).id
    if faults := list(verify(writer.warehouse, [target])):
        _, path, fault = faults[0]
        raise Unavailable(f"Snapshot {target} cannot be restored: {path} {fault}.")
    if target != state.history[-1].snapshot:
        writer.make_current(target)
    return target


def all_snapshots(warehouse: Warehouse) -> list[str]:
    return list(warehouse.state().superseded)
