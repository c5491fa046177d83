import gzip
import random
import shutil

import pytest
from support import SMALL_SPACES, conllu, ingest, ingest_unscored, query, random_document, results, write

from lightverb.ingest import jobs
from lightverb.ingest.parts import files as parts
from lightverb.ingest.parts import intake
from lightverb.ingest.workers.run import RunOptions
from lightverb.warehouse.errors import BadFile, Busy, LightverbError
from lightverb.warehouse.store import Warehouse
from lightverb.warehouse.writer import writing

PATHS = "SELECT DISTINCT source, path FROM documents ORDER BY ALL"
BROKEN = conllu("a/a/DET") + "1\tonly three\tfields\n"


@pytest.mark.parametrize("seed", range(3))
def test_file_order_and_grouping_change_no_result(tmp_path, seed, monkeypatch):
    rng = random.Random(seed)
    documents = [random_document(seed * 100 + n, rng.randint(1, 12)) for n in range(12)]
    ingest(tmp_path / "one", write(tmp_path / "all.conllu", "".join(documents)), settings=SMALL_SPACES)
    rng.shuffle(documents)
    cuts = sorted(rng.sample(range(1, len(documents)), 4))
    files = [
        write(tmp_path / f"{rng.random()}/part.conllu", "".join(documents[start:end]))
        for start, end in zip([0, *cuts], [*cuts, None], strict=True)
    ]
    files[0].write_bytes(gzip.compress(files[0].read_bytes()))
    monkeypatch.setattr(parts, "PART_TOKENS", 100)
    ingest(tmp_path / "many", files, settings=SMALL_SPACES, options=RunOptions(jobs=2))
    assert results(tmp_path / "many") == results(tmp_path / "one")


def test_a_file_cut_over_worker_processes_gives_the_same_rows(tmp_path, monkeypatch):
    source = write(tmp_path / "big.conllu", random_document(1, 40) + random_document(2, 300) + random_document(1, 20))
    ingest(tmp_path / "whole", source, settings=SMALL_SPACES)
    monkeypatch.setattr(intake, "TASK_BYTES", 30_000)
    monkeypatch.setattr(intake, "PROCESS_BYTES", 0)
    monkeypatch.setattr("lightverb.ingest.readers.text.BLOCK_BYTES", 4096)
    ingest(tmp_path / "cut", source, settings=SMALL_SPACES, options=RunOptions(jobs=2))
    assert len(Warehouse(tmp_path / "cut").snapshot().corpus("c").parts) > 2
    assert results(tmp_path / "cut") == results(tmp_path / "whole")
    for view in ("documents", "sentences", "tokens"):
        assert query(tmp_path / "cut", f"FROM {view} ORDER BY ALL") == query(
            tmp_path / "whole", f"FROM {view} ORDER BY ALL"
        )
    lines = source.read_text().count("\n")
    write(source, source.read_text() + BROKEN)
    with pytest.raises(BadFile, match=f"big.conllu, line {lines + 3}: expected 10 fields"):
        ingest(tmp_path / "cut", source, options=RunOptions(jobs=2))


def test_ingest_adds_and_updates_and_only_replace_removes(tmp_path, warehouse):
    first, second = (write(tmp_path / folder / "texts/a.conllu", random_document(1)).parent for folder in "xy")
    ingest(warehouse, first)
    ids = query(warehouse, "SELECT document FROM documents")
    both = ingest(warehouse, second)
    assert query(warehouse, PATHS) == [("texts", "a.conllu"), ("y/texts", "a.conllu")]
    assert "Duplicates kept: 1 document, 8 sentences" in "\n".join(both.lines())

    files = sorted(warehouse.root.glob("data/**/*"))
    again = ingest(warehouse, [second, first / "a.conllu", first.parent / "texts/../texts"])
    assert (again.changed, again.snapshot, again.files.read) == (False, both.snapshot, 0)
    assert sorted(warehouse.root.glob("data/**/*")) == files

    write(first / "a.conllu", random_document(1, 3))
    assert ingest(warehouse, first).sentences == 11
    assert ingest(warehouse, first, replace=True).sentences == 3
    assert query(warehouse, "SELECT document FROM documents") == ids


def test_no_file_is_counted_twice(tmp_path, warehouse):
    folder = tmp_path / "texts"
    a, b = (write(folder / f"{name}.conllu", random_document(ord(name))) for name in "ab")
    (folder / "link.conllu").symlink_to(a)
    (folder / "loop").symlink_to(folder)
    ingest_unscored(warehouse, a)
    ingest_unscored(warehouse, [folder, b])
    assert query(warehouse, PATHS) == [("texts", "a.conllu"), ("texts", "b.conllu")]
    moved = folder.rename(tmp_path / "moved")
    for link in ("link.conllu", "loop"):
        (moved / link).unlink()
    write(moved / "c.conllu", random_document(3))
    assert ingest_unscored(warehouse, moved).documents == 3


def test_a_shells_star_is_read_as_a_folder_is(tmp_path, warehouse):
    files = [write(tmp_path / f"texts/{n}.conllu", random_document(n)) for n in range(12)]
    files += [write(tmp_path / "texts/bad.conllu", BROKEN), write(tmp_path / "texts/README.md", "About it.")]
    report = ingest_unscored(warehouse, files, skip_bad=True, read={"where": {"genre": "news"}})
    assert report.documents == sum("genre = news" in file.read_text() for file in files) < 12
    assert [entry.path for entry in report.set_aside] == ["bad.conllu", "README.md"]
    files[0].unlink()
    assert "0.conllu no longer exists" in "\n".join(ingest_unscored(warehouse, files[1:12]).lines())


def test_naming_a_file_of_a_source_leaves_its_other_files_alone(tmp_path, warehouse):
    a, b = (write(tmp_path / f"texts/{name}.conllu", random_document(ord(name))) for name in "ab")
    ingest_unscored(warehouse, a.parent)
    b.unlink()
    assert ingest_unscored(warehouse, write(a, random_document(1, 2))).sentences == 10


def test_a_bad_line_stops_the_ingest_and_the_last_snapshot_stays(tmp_path, warehouse):
    folder = write(tmp_path / "texts/good.conllu", random_document(1)).parent
    before = ingest_unscored(warehouse, folder)
    files = sorted(warehouse.root.glob("data/**/*"))
    write(folder / "bad.conllu", BROKEN)
    write(folder / "more.conllu", random_document(2))
    with pytest.raises(BadFile, match=r"bad\.conllu, line 3: expected 10 fields separated by tabs, found 3"):
        ingest_unscored(warehouse, folder)
    assert (warehouse.snapshot().id, sorted(warehouse.root.glob("data/**/*"))) == (before.snapshot, files)

    report = ingest_unscored(warehouse, folder, skip_bad=True)
    assert report.sentences == 16 and "bad bad.conllu: line 3: expected 10" in "\n".join(report.lines())
    assert query(warehouse, "SELECT path, status FROM skipped_files") == [("bad.conllu", "bad")]
    assert query(warehouse, "SELECT status, files_bad FROM runs") == [
        ("published", 1),
        ("failed", None),
        ("published", 0),
    ]
    with pytest.raises(BadFile):
        ingest_unscored(warehouse, folder)


def test_a_file_that_goes_bad_after_its_first_cut_leaves_no_rows(tmp_path, warehouse, monkeypatch):
    monkeypatch.setattr(intake, "TASK_BYTES", 8000)
    monkeypatch.setattr("lightverb.ingest.readers.text.BLOCK_BYTES", 2048)
    write(tmp_path / "texts/long.conllu", random_document(1, 100) + BROKEN)
    write(tmp_path / "texts/good.conllu", random_document(2))
    (tmp_path / "texts/latin.conllu").write_bytes(random_document(3, 100).encode() + b"\xe9\n")
    assert ingest_unscored(warehouse, tmp_path / "texts", skip_bad=True).sentences == 8
    assert query(warehouse, "SELECT count(*) FROM skipped_files WHERE status = 'bad'") == [(2,)]


@pytest.mark.parametrize(
    ("files", "says"),
    [
        (None, "does not exist"),
        ({}, "is empty"),
        ({"a.conllu": ""}, "gives no tokens"),
        ({"a.conllu": "# sent_id = 1\n\n"}, "holds no tokens"),
        ({"README.md": "# A corpus\n"}, "not a corpus file"),
    ],
)
def test_an_empty_or_missing_source_is_an_error(tmp_path, warehouse, files, says):
    if files is not None:
        (tmp_path / "texts").mkdir()
    for name, text in (files or {}).items():
        write(tmp_path / "texts" / name, text)
    with pytest.raises(LightverbError, match=says):
        ingest(warehouse, [write(tmp_path / "good.conllu", random_document(1)), tmp_path / "texts"])
    assert warehouse.snapshot().corpora == {}


def test_the_report_says_what_is_missing_or_skipped(tmp_path, warehouse):
    write(tmp_path / "texts/a.conllu", conllu("Dogs/_/NOUN bark/bark/VERB", "Hm"))
    write(tmp_path / "texts/LICENSE.txt", "All rights reserved.")
    write(tmp_path / "texts/.git/b.conllu", random_document(1))
    report = "\n".join(ingest(warehouse, tmp_path / "texts").lines())
    for said in (
        "2 sentences, 3 tokens",
        "skipped LICENSE.txt",
        "No lemma on 2",
        "No parse in 2",
        "or X, on 1",
        "no vectors",
    ):
        assert said in report
    assert query(warehouse, "SELECT word FROM tokens ORDER BY sentence, position") == [
        ("dogs_NOUN",),
        ("bark_VERB",),
        ("hm_X",),
    ]


def test_a_source_keeps_its_options_and_a_corpus_its_language(tmp_path, warehouse):
    source = tmp_path / "a.conllu"
    source.write_bytes(conllu("Tűz/tűz/NOUN").encode("iso-8859-2"))
    with pytest.raises(BadFile, match=r"line 1.*--encoding"):
        ingest_unscored(warehouse, source)
    ingest_unscored(warehouse, source, read={"encoding": "latin2"}, language="Hungarian")
    source.write_bytes(conllu("Víz/víz/NOUN").encode("iso-8859-2"))
    ingest_unscored(warehouse, source)
    assert query(warehouse, "SELECT language, lemma FROM corpora, tokens") == [("hu", "víz")]


def test_a_dropped_corpus_leaves_the_others_and_the_warehouse_can_move(tmp_path, warehouse):
    for corpus in ("a", "b"):
        ingest(warehouse, write(tmp_path / f"{corpus}.conllu", random_document(ord(corpus))), corpus)
    before = results(warehouse, "b")
    jobs.drop(warehouse, "a")
    moved = shutil.move(warehouse.root, tmp_path / "elsewhere")
    assert query(moved, "SELECT DISTINCT corpus FROM tokens") == [("b",)]
    assert results(moved, "b") == before


@pytest.mark.parametrize("name", ["", "../up", "a/b", "a b", ".hidden", "x\n"])
def test_a_corpus_name_cannot_be_a_path(tmp_path, warehouse, name):
    with pytest.raises(LightverbError, match="cannot name a corpus"):
        ingest(warehouse, tmp_path, name)


def test_there_is_one_writer_at_a_time(tmp_path, warehouse):
    with writing(warehouse), pytest.raises(Busy):
        ingest(warehouse, write(tmp_path / "a.conllu", random_document(1)))


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (conllu("x" * 10_001), "line 1: the form is over the limit"),
        (conllu("x " * 100_001), "line 100001: the sentence is over"),
    ],
    ids=["token", "sentence"],
)
def test_limits(tmp_path, warehouse, text, says):
    with pytest.raises(BadFile, match=says):
        ingest(warehouse, write(tmp_path / "a.conllu", text))


def test_duplicates_are_counted_and_dropped_and_come_back(tmp_path, warehouse):
    one, two, three = "a/a/NOUN b/b/NOUN", "c/c/NOUN", "d/d/NOUN"
    for name, sentences in {"1": (one, two), "2": (one, two), "3": (two, one, three)}.items():
        write(tmp_path / f"texts/{name}.conllu", conllu(*sentences))
    sizes = "SELECT documents, sentences, duplicate_documents, duplicate_sentences FROM corpora"
    for setting, expected in (
        ("keep", (3, 7, 1, 4)),
        ("drop-documents", (2, 5, 0, 2)),
        ("drop-sentences", (2, 3, 0, 0)),
    ):
        report = ingest_unscored(warehouse, tmp_path / "texts", duplicates=setting)
        assert query(warehouse, sizes) == [expected]
    assert "Duplicates dropped: 1 document, 4 sentences." in report.lines()
    assert not ingest_unscored(warehouse, tmp_path / "texts").changed
    (tmp_path / "texts/1.conllu").unlink()
    assert ingest_unscored(warehouse, tmp_path / "texts", options=RunOptions(jobs=1, allow_shrink=True)).files.read == 0
    assert query(warehouse, "SELECT path, tokens FROM documents ORDER BY path") == [("2.conllu", 3), ("3.conllu", 1)]
