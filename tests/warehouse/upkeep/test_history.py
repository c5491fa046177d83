import json
from datetime import UTC, datetime, timedelta

import pytest
from support import ingest, query, random_document, results, write

from lightverb.analysis.answer import Request
from lightverb.api import listings
from lightverb.api.citation.cite import CiteRequest, cite
from lightverb.warehouse.errors import LightverbError, NotFound, Unavailable
from lightverb.warehouse.store import Warehouse
from lightverb.warehouse.upkeep.collection import collect
from lightverb.warehouse.upkeep.history import all_snapshots, pin, roll_back
from lightverb.warehouse.upkeep.verification import verify
from lightverb.warehouse.writer import writing


@pytest.fixture
def history(tmp_path):
    """A warehouse and its four snapshots, each with one more document."""
    warehouse = Warehouse(tmp_path / "w")
    sources = (write(tmp_path / f"texts/{n}.conllu", random_document(n)).parent for n in range(4))
    return warehouse, [ingest(warehouse, source).snapshot for source in sources]


def documents(snapshot):
    return query(snapshot, "SELECT count(DISTINCT document) FROM tokens")[0][0]


def test_pin_roll_back_and_collect(history):
    warehouse, ids = history
    pinned = results(warehouse.snapshot(ids[0]))
    with writing(warehouse) as writer:
        pin(writer, "paper", ids[0])
        with pytest.raises(LightverbError, match="Unpin it first"):
            pin(writer, "paper", ids[1])
        assert [roll_back(writer, None) for _ in range(2)] == [ids[2], ids[1]]
        assert documents(warehouse) == 2
    assert collect(warehouse).snapshots == []

    with writing(warehouse) as writer:
        state, long_ago = warehouse.state(), (datetime.now(UTC) - timedelta(days=7, minutes=1)).isoformat()
        aged = [
            e.model_copy(update={"superseded": long_ago}) if e.superseded and e.snapshot != ids[2] else e
            for e in state.history
        ]
        writer.save(state.model_copy(update={"history": tuple(aged)}))
        theirs = write(warehouse.root / "data/my corpus/sub/a.conllu", "the user's own")
    assert collect(warehouse, dry_run=True) == (collected := collect(warehouse))
    assert collected.snapshots == [ids[3]] and collected.files and theirs.exists()
    listed = listings.snapshots(warehouse.snapshot(), Request()).rows.to_pylist()
    assert [(row["snapshot"], row["current"], row["pins"]) for row in listed] == [
        (ids[2], False, []),
        (ids[1], True, []),
        (ids[0], False, ["paper"]),
    ]
    assert list(verify(warehouse, all_snapshots(warehouse))) == []
    assert results(Warehouse(warehouse.root).snapshot("paper")) == pinned
    with pytest.raises(NotFound):
        warehouse.snapshot(ids[3])

    paragraph = cite(warehouse.snapshot("paper"), CiteRequest()).settings["paragraph"]
    source = warehouse.snapshot("paper").corpus("c").sources["texts"]
    for fact in (
        ids[0],
        "pinned as paper",
        warehouse.snapshot().manifest.release,
        source.sha256,
        "min_count 5",
        "1 document.",
    ):
        assert fact in paragraph


def test_damage_is_found_and_can_be_rolled_back(history):
    warehouse, ids = history
    file = next((warehouse.root / "data" / ids[2]).rglob("pair_array*"))
    file.write_bytes(file.read_bytes()[:-1] + b"?")
    warehouse.layout.manifest(ids[3]).write_text("{")
    warehouse = Warehouse(warehouse.root)
    assert [name for name, _, _ in verify(warehouse, ids)] == ids[2:]
    with writing(warehouse) as writer:
        with pytest.raises(Unavailable, match="does not match its checksum"):
            roll_back(writer, None)
        roll_back(writer, ids[1])
    assert documents(warehouse) == 2


def test_a_newer_format_is_refused_by_name(tmp_path):
    write(tmp_path / "state.json", json.dumps({"format": 3, "history": "whatever it then holds"}))
    for use in (lambda: query(tmp_path, "FROM corpora"), lambda: ingest(tmp_path, tmp_path)):
        with pytest.raises(Unavailable, match=r"in format 3.*reads up to format 2"):
            use()
