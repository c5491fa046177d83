"""format-1/ was written by release 0.1.0, and must never be rebuilt: every release gives its numbers."""

import json
import shutil
from pathlib import Path

import pytest
from support import ingest, invoke, query, random_document, write

from lightverb.server.app import create_app
from lightverb.warehouse.store import Warehouse
from lightverb.warehouse.upkeep.history import all_snapshots
from lightverb.warehouse.upkeep.verification import verify

FOLDER = Path(__file__).with_name("format-1")
RECORDED = json.loads(FOLDER.with_suffix(".json").read_text("utf-8"))


def check_numbers(warehouse, snapshot):
    client = create_app(warehouse).test_client()
    for address, rows in RECORDED["requests"].items():
        found = client.get(f"{address}&snapshot={snapshot}").json["rows"]
        assert len(found) == len(rows), address
        for ours, theirs in zip(found, rows, strict=True):
            assert {name: ours[name] for name in theirs} == pytest.approx(theirs), address
    for sql, rows in RECORDED["queries"].items():
        assert query(warehouse.snapshot(snapshot), sql) == [pytest.approx(tuple(row)) for row in rows], sql


def test_it_is_whole_and_gives_its_numbers_also_after_another_ingest(tmp_path):
    warehouse = Warehouse(shutil.copytree(FOLDER, tmp_path / "w"))
    assert list(verify(warehouse, all_snapshots(warehouse))) == []
    check_numbers(warehouse, "paper")
    report = ingest(warehouse, write(tmp_path / "a.conllu", random_document(1)), "new")
    check_numbers(warehouse, "paper")
    assert set(warehouse.snapshot(report.snapshot).corpora) == {"counts", "new", "text"}
    assert "also counted counts, text again" in str(report)


def test_a_corpus_with_parts_of_two_releases_is_searched(tmp_path):
    warehouse = Warehouse(shutil.copytree(FOLDER, tmp_path / "w"))
    ingest(warehouse, write(tmp_path / "later.conllu", random_document(1)), "text")
    assert len(warehouse.snapshot().corpus("text").parts) > 1
    client = create_app(warehouse).test_client()
    lines = client.get("/v1/corpora/text/concordance?word=take_VERB&limit=1").json
    assert [(lines["total"],)] == query(warehouse, "SELECT count(*) FROM tokens WHERE lemma = 'take' AND pos = 'VERB'")
    narrowed = client.get("/v1/corpora/text/measures?where=path=later.conllu&min_frequency=1").json["rows"]
    ingest(warehouse, tmp_path / "later.conllu", "alone")
    assert narrowed == client.get("/v1/corpora/alone/measures?min_frequency=1").json["rows"] != []


def test_any_write_makes_it_format_2_and_turns_its_pins_into_files(tmp_path):
    warehouse = Warehouse(shutil.copytree(FOLDER, tmp_path / "w"))
    pins = warehouse.state().pins
    invoke("snapshots", "pin", "other", warehouse=warehouse.root)
    # Release 0.1.0 goes by this number, and would otherwise collect what it does not know to be pinned.
    assert json.loads(warehouse.layout.state.read_text())["format"] == 2
    assert warehouse.layout.pins() == pins | {"other": pins["paper"]}
    shutil.copy(FOLDER / "state.json", warehouse.layout.state)
    invoke("snapshots", "unpin", "paper", warehouse=warehouse.root)
    assert set(warehouse.state().pins) == {"other"}


def test_its_lexicon_keeps_the_scores_of_its_release(tmp_path):
    client = create_app(Warehouse(shutil.copytree(FOLDER, tmp_path / "w"))).test_client()
    answer = client.get("/v1/corpora/text/lexicon?min_frequency=1&limit=2&snapshot=paper").json
    assert [(row["headword"], row["frequency"]) for row in answer["rows"]] == [("take a walk", 4), ("take a call", 1)]
    # As that release gave them without WordNet and with it, where its senses were counted a little wrongly.
    assert answer["rows"][0]["corpus_score"] == pytest.approx(0.47661, abs=1e-5)
    assert [row["lvc_score"] for row in answer["rows"]] == pytest.approx([0.733, 0.644], abs=0.005)
