import errno
import shutil
from pathlib import Path

import pytest
from mishaps import crash_images, flip
from support import invoke, results

from lightverb.ingest.commands import sync_corpora
from lightverb.ingest.jobs import drop
from lightverb.warehouse.errors import LightverbError, Unavailable
from lightverb.warehouse.store import Warehouse
from lightverb.warehouse.upkeep.collection import collect
from lightverb.warehouse.upkeep.history import all_snapshots
from lightverb.warehouse.upkeep.verification import verify
from lightverb.warehouse.writer import writing


def names_in(warehouse):
    folders = (warehouse.root / "data", warehouse.root / "snapshots")
    return {path.relative_to(warehouse.root) for folder in folders for path in folder.rglob("*")}


def test_an_older_state_loses_neither_a_snapshot_nor_its_pin(two):
    invoke("snapshots", "pin", "paper", warehouse=two.root)
    cited, stored = results(two.snapshot("paper"), "b"), names_in(two)
    shutil.copy(two.root / "older.json", two.layout.state)
    assert "snapshots repair" in invoke("snapshots", "collect", "--keep-days", 0, warehouse=two.root).stderr
    assert names_in(two) == stored
    with pytest.raises(Unavailable, match="snapshots repair"):
        two.snapshot("paper")
    assert "Pins: paper." in invoke("snapshots", "repair", warehouse=two.root).stderr
    assert results(Warehouse(two.root).snapshot("paper"), "b") == results(two, "b") == cited


def test_no_run_builds_on_an_older_state(two):
    # Its snapshot would lack b, and the one with b would be collected a week after the repair.
    shutil.copy(two.root / "older.json", two.layout.state)
    with pytest.raises(LightverbError, match="snapshots repair"):
        sync_corpora(two)
    for words in (["drop", "a"], ["vectors", "build", "new", "--corpus", "a"]):
        with pytest.raises(LightverbError, match="snapshots repair"):
            invoke(*words, warehouse=two.root)
    assert two.layout.state.read_bytes() == (two.root / "older.json").read_bytes()


def test_a_pin_that_an_older_state_never_knew_still_holds(two):
    first, before = all_snapshots(two)[0], two.layout.state.read_bytes()
    invoke("snapshots", "pin", "paper", "--snapshot", first, warehouse=two.root)
    two.layout.state.write_bytes(before)
    assert collect(two, 0).snapshots == [] and two.snapshot("paper").id == first


def test_a_full_disk_can_be_unpinned_and_collected(two, monkeypatch):
    def used():
        return sum(path.stat().st_size for path in two.root.rglob("*") if path.is_file())

    def needing_room(write):
        def call(path, *arguments, **options):
            if used() >= size and not path.is_dir():
                raise OSError(errno.ENOSPC, "No space left on device")
            return write(path, *arguments, **options)

        return call

    invoke("snapshots", "pin", "old", warehouse=two.root)
    drop(two, "b")
    size = used()
    for name in ("mkdir", "write_text", "write_bytes"):
        monkeypatch.setattr(Path, name, needing_room(getattr(Path, name)))
    with pytest.raises(LightverbError, match=r"No space left.*snapshots collect"):
        invoke("snapshots", "pin", "new", warehouse=two.root)
    invoke("snapshots", "unpin", "old", warehouse=two.root)
    collected = collect(two, 0)
    assert len(collected.snapshots) == 2 and used() <= size - collected.bytes < size
    assert list(verify(two, all_snapshots(two))) == []


def test_killed_at_any_step_it_leaves_whole_snapshots_and_the_next_one_finishes(two, tmp_path):
    drop(two, "b")
    with crash_images(two, tmp_path) as images:
        collect(two, 0)
    assert len(images) > 30
    for image in [*images[:4], *images[4:-8:8], *images[-8:]]:
        assert list(verify(image, all_snapshots(image))) == image.unlisted() == []
        collect(image, 0)
        assert (names_in(image), image.stored_state()) == (names_in(two), two.stored_state())


def test_nothing_goes_while_a_kept_manifest_cannot_be_read(two):
    holds_b = two.snapshot().id
    drop(two, "b")
    stored = names_in(two)
    flip(two.layout.manifest(holds_b))
    with pytest.raises(Unavailable, match=f"Nothing was deleted.*{holds_b} is damaged"):
        collect(two)
    assert names_in(two) == stored
    assert holds_b in collect(two, 0).snapshots


def test_manifests_are_read_before_the_lock_is_taken(two, monkeypatch):
    read, names = two.records.read_manifest, []

    def read_as_a_writer(name, used):
        with writing(two):
            names.append(name)
        return read(name, used)

    monkeypatch.setattr(two.records, "read_manifest", read_as_a_writer)
    collect(two)
    assert sorted(names) == sorted(all_snapshots(two))
