import shutil

import pytest
from support import ingest, invoke, query, random_document, write

from lightverb.ingest.commands import SyncFailed, ingest_corpus, sync_corpora
from lightverb.warehouse.errors import LightverbError

pytestmark = pytest.mark.usefixtures("no_scores")


@pytest.fixture
def texts(tmp_path, warehouse):
    """Ten files of one size, three of them in a folder of their own."""
    for number in range(10):
        write(
            tmp_path / "texts" / ("disk" if number < 3 else "") / f"{number}.conllu",
            f"# {number}\n{random_document(1)}",
        )
    ingest(warehouse, tmp_path / "texts", skip_bad=True)
    return tmp_path / "texts"


@pytest.mark.parametrize("text", [None, "", "1\tbroken\n"], ids=["gone", "emptied", "bad"])
def test_losing_over_a_fifth_fails_the_run_until_it_is_allowed(texts, warehouse, text):
    before = warehouse.snapshot().id
    for file in (texts / "disk").iterdir():
        file.unlink() if text is None else write(file, text)
    with pytest.raises(SyncFailed, match=r"30% of the corpus.*disk/.*--allow-shrink"):
        sync_corpora(warehouse)
    with pytest.raises(LightverbError, match="30% of the corpus"):
        ingest_corpus(warehouse, "c", str(texts), skip_bad=True, replace=True)
    assert warehouse.snapshot().id == before
    assert "c: 7 documents" in invoke("sync", "--allow-shrink", warehouse=warehouse.root).stderr


def test_a_fifth_may_go_and_files_that_are_renamed_or_made_up_for_are_no_loss(texts, warehouse):
    (texts / "disk").rename(texts / "renamed")
    for number in (8, 9):
        (texts / f"{number}.conllu").unlink()
    assert ingest(warehouse, texts).documents == 8
    shutil.rmtree(texts / "renamed")
    write(texts / "new.conllu", random_document(2, 40))
    assert ingest(warehouse, texts).documents == 6


@pytest.mark.parametrize("copy", ["lacks a file", "has another file of one name", "is filtered", "holds the source"])
def test_only_replace_removes_the_rows_of_an_unmounted_source(texts, warehouse, tmp_path, copy):
    other = shutil.move(texts, tmp_path / "other")
    texts.mkdir()
    if copy == "has another file of one name":
        write(other / "9.conllu", random_document(2))
    elif copy != "is filtered":
        (other / "9.conllu").unlink()
    read = {"where": {"genre": "news"}} if copy == "is filtered" else None
    with pytest.raises(LightverbError, match="--replace"):
        ingest(warehouse, tmp_path if copy == "holds the source" else other, read=read)
    assert query(warehouse, "SELECT documents FROM corpora") == [(10,)]
    assert ingest(warehouse, other / "disk", replace=True).documents == 3


def test_the_report_names_a_move(texts, warehouse, tmp_path):
    report = ingest(warehouse, texts.rename(tmp_path / "moved"))
    assert report.documents == 10
    assert f"'texts' has moved from {texts} to {tmp_path / 'moved'}" in str(report)
