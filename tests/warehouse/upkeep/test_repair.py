import shutil
from pathlib import Path

import pytest
from mishaps import crash_images, flip
from support import ingest, invoke, random_document, write

from lightverb.ingest.jobs import drop
from lightverb.warehouse.errors import StateLost, Unavailable
from lightverb.warehouse.store import Warehouse
from lightverb.warehouse.upkeep.collection import collect
from lightverb.warehouse.upkeep.history import all_snapshots
from lightverb.warehouse.upkeep.repair import repair
from lightverb.warehouse.upkeep.verification import verify
from lightverb.warehouse.writer import writing


@pytest.mark.parametrize("left", [None, "", '{"format": 2, "history": [{', '{"format": 2, "histnry": []}'])
def test_a_lost_state_is_reported_and_rebuilt_with_its_pins(two, left):
    order = [*all_snapshots(two), drop(two, "a").id, drop(two, "b").id]
    invoke("snapshots", "pin", "paper", "--snapshot", order[1], warehouse=two.root)
    two.layout.state.unlink()
    if left is not None:
        two.layout.state.write_text(left)
    for use in (two.snapshot, lambda: collect(two, 0), lambda: ingest(two, two.root / "older.json")):
        with pytest.raises(StateLost, match="snapshots repair"):
            use()
    repair(two)
    assert (all_snapshots(two), two.snapshot().id, two.state().pins) == (order, order[-1], {"paper": order[1]})
    assert collect(two).snapshots == []


def test_one_snapshot_without_its_state_is_no_empty_warehouse(tmp_path):
    warehouse = Warehouse(shutil.copytree(Path(__file__).parents[1] / "format-1", tmp_path / "w"))
    current = warehouse.snapshot().id
    warehouse.layout.state.unlink()
    with pytest.raises(StateLost):
        warehouse.snapshot()
    assert "Pin again" in invoke("snapshots", "repair", warehouse=warehouse.root).stderr
    assert warehouse.snapshot().id == current


def test_a_first_ingest_killed_at_any_step_is_empty_or_published_for_good(tmp_path):
    warehouse = Warehouse(tmp_path / "w")
    with crash_images(warehouse, tmp_path, lambda: warehouse.layout.records()) as images:
        published = ingest(warehouse, write(tmp_path / "a.conllu", random_document(1))).snapshot
    assert {image.snapshot().id for image in images} == {"empty", published}
    for image in images:
        expected = all_snapshots(image)
        # Also if the state is then put back to what it was.
        image.layout.state.write_text('{"format": 2}')
        with writing(image):
            assert image.unlisted() == expected and list(verify(image, expected)) == []
        assert bool(image.layout.data_folders()) == bool(expected)


def test_a_state_that_lists_collected_snapshots_drops_them(two):
    first, second = all_snapshots(two)
    collect(two, 0)
    shutil.copy(two.root / "older.json", two.layout.state)
    with pytest.raises(Unavailable, match=r"is missing.*snapshots repair"):
        Warehouse(two.root).snapshot()
    repaired = repair(two)
    assert (repaired.current, repaired.found, repaired.missing) == (second, [second], [first])


def test_a_rollback_stands_and_a_damaged_manifest_is_passed_over(two):
    first, second = all_snapshots(two)
    flip(two.layout.manifest(second))
    assert repair(two).current == first
    flip(two.layout.manifest(second))
    state = two.state()
    assert repair(two).current == first and two.state() == state
