from pathlib import Path

from lightverb.warehouse.files import records
from lightverb.warehouse.store import Warehouse
from lightverb.warehouse.upkeep.collection import collect
from lightverb.warehouse.upkeep.verification import verify
from lightverb.warehouse.writer import writing


def test_what_a_snapshot_adds_does_not_grow_with_the_corpora_that_stay(two):
    def added_by_one_more(count):
        corpora, sizes = {f"corpus-{number}": corpus for number in range(count)}, []
        for held in (corpora, corpora | {"one-more": corpus}):
            text = two.records.write_records(manifest.model_copy(update={"corpora": held}), Path.write_text)
            sizes.append(sum(path.stat().st_size for path in two.layout.records()))
        return len(text) + sizes[1] - sizes[0]

    manifest, corpus = two.snapshot().manifest, two.snapshot().corpus("a")
    assert added_by_one_more(600) < added_by_one_more(100) < 8000


def test_corpora_on_shelves_are_read_back_and_survive_collection(two, monkeypatch):
    monkeypatch.setattr(records, "SHELF_CORPORA", 2)
    corpora = {f"corpus-{number}": two.snapshot().corpus("ab"[number % 2]) for number in range(40)}
    with writing(two) as writer:
        published = writer.publish(corpora).id
    collect(two, 0)
    assert Warehouse(two.root).snapshot().corpora == corpora and list(verify(two, [published])) == []
