from dataclasses import replace

import pytest
from support import conllu, ingest, query, write

from lightverb.analysis.kernels.table import KERNELS, kernel_for, sql_fingerprint
from lightverb.sql.definitions import Definitions, shipped
from lightverb.warehouse.store import Warehouse

SENTENCE = conllu("take/take/VERB/0/root a/a/DET/3/det walk/walk/NOUN/1/obj")


def edited(view, old, new):
    path = f"{shipped()[view].layer}/{view}.sql"
    assert old in shipped().files[path]
    return Definitions(shipped().files | {path: shipped().files[path].replace(old, new)})


def test_every_kernel_names_the_shipped_sql():
    """After a change of SQL, make the kernels agree with it, run their tests, and put the new hashes in the table."""
    assert {view: kernel.tested_sql for view, kernel in KERNELS.items()} == {
        view: sql_fingerprint(view, shipped()) for view in KERNELS
    }


@pytest.mark.parametrize(
    ("changed", "view"),
    [("word_links", "verb_noun_instances"), ("window_cells", "cell_array"), ("cleansed_words", "noun_space_counts")],
)
def test_a_kernel_stands_down_when_sql_under_its_view_changes(changed, view):
    assert kernel_for(view, edited(changed, "SELECT", "SELECT DISTINCT")) is None


def test_other_sql_is_run_as_sql(tmp_path, monkeypatch):
    other = edited("noun_occurrences", "has_indefinite THEN 'indefinite'", "has_indefinite THEN 'other'")
    monkeypatch.setattr("lightverb.ingest.derive.scope.shipped", lambda: other)
    ingest(tmp_path / "w", write(tmp_path / "a.conllu", SENTENCE))
    assert query(tmp_path / "w", "SELECT verb, noun, determiner FROM verb_noun_instances") == [
        ("take", "walk", "other")
    ]


def test_a_mended_kernel_rebuilds_what_it_wrote(tmp_path, monkeypatch):
    source, mended = write(tmp_path / "a.conllu", SENTENCE), KERNELS["verb_noun_instances"]
    with monkeypatch.context() as patch:
        faulty = replace(mended, run=lambda part: mended.run(part).slice(0, 0), revision=mended.revision - 1)
        patch.setitem(KERNELS, "verb_noun_instances", faulty)
        assert ingest(Warehouse(tmp_path / "w"), source).instances == 0
    assert ingest(tmp_path / "w", source).instances == 1
