import pytest
from support import ingest, random_document, results, write

from lightverb.ingest.commands import SyncFailed, sync_corpora
from lightverb.warehouse.errors import Unavailable
from lightverb.warehouse.store import Warehouse
from lightverb.warehouse.upkeep.verification import verify


def spoil(warehouse, view, missing=False):
    files = [file for file in warehouse.snapshot().corpus("c").all_files() if view in (None, file.view)]
    assert files
    for file in files:
        path = warehouse.root / file.path
        path.unlink()
        if not missing:
            path.write_bytes(bytes(file.bytes))


def test_sync_makes_each_kind_of_damaged_file_again(tmp_path, warehouse):
    for name in "ab":
        write(tmp_path / name / "one.conllu", random_document(ord(name), 20))
        ingest(warehouse, tmp_path / name, duplicates="drop-sentences")
    before, first = results(warehouse), warehouse.snapshot().id
    spoil(warehouse, "pair_array")
    (synced,) = sync_corpora(warehouse)
    assert (synced.outcome.files.mended, synced.outcome.files.read) == (1, 0)
    assert not list(verify(warehouse, [first]))
    for view in ("verb_noun_instances", "token_index", "stored_tokens", "stored_documents", "source_files", None):
        spoil(warehouse, view, missing=view == "stored_tokens")
        assert "were made again" in str(sync_corpora(warehouse)[0])
        assert not list(verify(warehouse, [warehouse.snapshot().id]))
        assert results(warehouse) == before


@pytest.mark.parametrize("view", ["stored_tokens", "source_files"])
def test_an_ingest_mends_only_if_it_reads_all_that_is_lost(tmp_path, warehouse, view):
    sources = [write(tmp_path / f"{number}.conllu", random_document(number)) for number in range(2)]
    ingest(warehouse, sources)
    before = results(warehouse)
    spoil(warehouse, view, missing=True)
    with pytest.raises(Unavailable, match="lightverb sync"):
        ingest(warehouse, sources[0])
    assert ingest(warehouse, sources, replace=True).files.read == 2
    assert results(warehouse) == before


def test_a_corpus_whose_record_is_lost_fails_a_sync_and_is_made_again_by_replace(tmp_path, warehouse):
    source = write(tmp_path / "a.conllu", random_document(1))
    ingest(warehouse, source)
    before = results(warehouse)
    for record in (warehouse.root / "snapshots/records").iterdir():
        if "stored_tokens-" in record.read_text():
            record.unlink()
    reopened = Warehouse(warehouse.root)
    with pytest.raises(SyncFailed, match="--replace"):
        sync_corpora(reopened)
    ingest(reopened, source, replace=True)
    assert results(reopened) == before
