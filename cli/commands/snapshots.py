"""Commands that look after snapshots."""

from typing import Annotated

import typer

from lightverb.cli.options import (
    SnapshotOption,
    WarehouseOption,
    existing_warehouse,
)
from lightverb.cli.output import say, say_waiting
from lightverb.warehouse.errors import Unavailable

commands = typer.Typer(no_args_is_help=True, help="List, pin, roll back, verify, repair and collect snapshots.")

PinName = Annotated[str, typer.Argument(help="The pin's name.")]


@commands.command()
def pin(name: PinName, snapshot: SnapshotOption = None, warehouse: WarehouseOption = None) -> None:
    """Name a snapshot, and keep it from being collected."""
    from lightverb.warehouse.upkeep.history import pin
    from lightverb.warehouse.writer import writing

    store = existing_warehouse(warehouse)
    # Chosen before waiting for the lock, since the run that holds it may publish another.
    chosen = store.snapshot(snapshot).id
    with writing(store, say_waiting) as writer:
        pin(writer, name, chosen)
    say(f"{name} pins snapshot {chosen}.")


@commands.command()
def unpin(name: PinName, warehouse: WarehouseOption = None) -> None:
    """Remove a pin. Its snapshot may then be collected."""
    from lightverb.warehouse.upkeep.history import unpin
    from lightverb.warehouse.writer import writing

    with writing(existing_warehouse(warehouse), say_waiting) as writer:
        unpin(writer, name)
    say(f"Removed the pin {name}.")


@commands.command()
def rollback(
    snapshot: Annotated[str | None, typer.Argument(help="An id or pin; else the one before the current one.")] = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Make an earlier snapshot the current one. Nothing is deleted."""
    from lightverb.warehouse.upkeep.history import roll_back
    from lightverb.warehouse.writer import writing

    with writing(existing_warehouse(warehouse), say_waiting) as writer:
        say(f"Snapshot {roll_back(writer, snapshot)} is current. The next sync follows the sources again.")


@commands.command()
def verify(
    snapshot: Annotated[str | None, typer.Argument(help="An id or pin; else every snapshot.")] = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Check every file against its checksum."""
    from lightverb.warehouse.upkeep.history import all_snapshots
    from lightverb.warehouse.upkeep.verification import verify

    store = existing_warehouse(warehouse)
    names = [store.snapshot(snapshot).id] if snapshot else all_snapshots(store)
    faults = [f"{name}: {path} {fault}" for name, path, fault in verify(store, names)]
    if faults:
        cure = "Restore these from a backup. `lightverb sync` makes the current snapshot's data files again."
        raise Unavailable("\n".join([cure, *faults]))
    say(f"Whole snapshots: {len(names)}.")
    for note in store.notes():
        say(note)


@commands.command()
def collect(
    keep_days: Annotated[
        float, typer.Option(min=0, max=36500, help="Spare those superseded within this many days.")
    ] = 7,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")] = False,
    warehouse: WarehouseOption = None,
) -> None:
    """Delete old snapshots that are not pinned, and the files that only they use."""
    from lightverb.warehouse.upkeep.collection import collect

    store = existing_warehouse(warehouse)
    gone = collect(store, keep_days, dry_run, say_waiting)
    verb = "Would delete" if dry_run else "Deleted"
    say(f"{verb} {len(gone.snapshots)} snapshots and {gone.files:,} files, {gone.bytes / 2**20:,.1f} MB.")
    for note in store.notes():
        say(note)


@commands.command()
def repair(warehouse: WarehouseOption = None) -> None:
    """Rebuild a lost, damaged or outdated state.json from the snapshots and pins on disk. Nothing is deleted."""
    from lightverb.warehouse.upkeep.repair import repair

    done = repair(existing_warehouse(warehouse), say_waiting)
    say(f"Snapshot {done.current} is current. Snapshots found again: {len(done.found)}.")
    say(f"Pins: {', '.join(done.pins) or 'none'}.")
    if done.missing:
        say(f"No longer listed, since their manifests are gone: {', '.join(done.missing)}.")
    if done.may_have_lost_pins:
        say("Release 0.1.0 kept pins in state.json alone. Pin again any that is missing, before the next collection.")
