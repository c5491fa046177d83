import os
import random
from dataclasses import replace

import pytest
from support import conllu, ingest, query, random_document, results, run, write

from lightverb.ingest.parts import files as parts
from lightverb.ingest.sync import sync
from lightverb.ingest.workers.run import RunOptions
from lightverb.sql.definitions import Definitions, shipped
from lightverb.warehouse.errors import LightverbError, StillCopying
from lightverb.warehouse.settings import load_settings
from lightverb.warehouse.store import Warehouse

SMALL = "[spaces.default]\nmin_count = 2\nskip = 1\n"
ONE_CORPUS = '[corpora.c]\nsources = ["texts"]\n'


def synced(folder, settings=ONE_CORPUS, warehouse="w", **options):
    settings = load_settings(write(folder / "lightverb.toml", settings))
    return dict(sync(Warehouse(folder / warehouse), settings, options=RunOptions(jobs=1, **options)))


def stored(folder):
    return {(f.view, f.space): f.path for f in Warehouse(folder / "w").snapshot().corpus("c").all_files()}


def rebuilt(before, after):
    return {key for key in after if after[key] != before.get(key)}


@pytest.mark.parametrize(("seed", "duplicates"), [(0, "keep"), (1, "drop-documents"), (2, "drop-sentences")])
def test_sync_equals_a_fresh_build(tmp_path, seed, duplicates, monkeypatch):
    monkeypatch.setattr(parts, "_SMALL_PARTS", 2)
    rng, folder = random.Random(seed), tmp_path / "texts"
    settings = f'{SMALL}{ONE_CORPUS}duplicates = "{duplicates}"\nskip_bad = true\nallow_shrink = true\n'

    def text():
        return rng.choice([*[random_document(rng.randrange(6), 6)] * 6, "1\tbroken\n", ""])

    (folder / "sub").mkdir(parents=True)
    write(folder / "stays.conllu", random_document(0, 6))
    for step in range(6):
        for _ in range(rng.randint(1, 4)):
            files = sorted(set(folder.rglob("*.conllu")) - {folder / "stays.conllu"})
            new = folder / rng.choice(["", "sub"]) / f"{rng.randrange(20)}.conllu"
            action = rng.choice(["add", "add", "edit", "rename", "remove"]) if files else "add"
            if action in ("add", "edit"):
                write(new if action == "add" else rng.choice(files), text())
            elif action == "rename":
                rng.choice(files).replace(new)
            else:
                rng.choice(files).unlink()
        assert synced(tmp_path, settings)["c"].tokens
        if step % 3 == 2:
            synced(tmp_path, settings, f"fresh{step}")
            assert results(tmp_path / "w") == results(tmp_path / f"fresh{step}")
            for view in ("source_files", "documents", "tokens", "verb_noun_instances"):
                assert query(tmp_path / "w", f"FROM {view} ORDER BY ALL") == query(
                    tmp_path / f"fresh{step}", f"FROM {view} ORDER BY ALL"
                )
    assert not synced(tmp_path, settings)["c"].changed


@pytest.mark.usefixtures("no_scores")
def test_only_what_changed_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr("lightverb.ingest.plan.hashes._CLOCK_TICK_SECONDS", -1)
    monkeypatch.setattr("lightverb.ingest.plan.hashes._WORTH_CACHING_BYTES", 0)
    a, b, c = (write(tmp_path / f"texts/{n}.conllu", random_document(n)) for n in range(3))
    synced(tmp_path)
    a.touch()
    assert not synced(tmp_path)["c"].changed
    times = b.stat()
    write(b, b.read_text().replace("now\tnow", "won\twon"))
    os.utime(b, ns=(times.st_atime_ns, times.st_mtime_ns))
    c.unlink()
    files = synced(tmp_path, allow_shrink=True)["c"].files
    assert (files.read, files.unchanged, files.removed) == (1, 1, 1)


def test_changed_settings_and_profiles_rebuild_only_what_depends_on_them(tmp_path):
    write(tmp_path / "texts/a.conllu", random_document(1, 30))
    profile = write(tmp_path / "profiles/en.toml", '[measures]\nbasic_verbs = ["take"]\n')
    settings = f'profiles = "profiles"\n{ONE_CORPUS}'
    synced(tmp_path, settings)
    first = stored(tmp_path)
    synced(tmp_path, settings + SMALL)
    second = stored(tmp_path)
    assert {space for _, space in rebuilt(first, second)} == {"default"}

    write(profile, '[measures]\nbasic_verbs = ["take", "see"]\n')
    synced(tmp_path, settings + SMALL)
    views = {view for view, _ in rebuilt(second, stored(tmp_path))}
    assert "pair_measures" in views and not views & {"stored_tokens", "word_frequencies", "cooccurrence_cells"}

    write(profile, '[words]\narticles = ["the"]\n')
    assert synced(tmp_path, settings + SMALL)["c"].files.read == 0
    synced(tmp_path, settings + SMALL, "fresh")
    assert results(tmp_path / "w") == results(tmp_path / "fresh")
    assert not ingest(tmp_path / "w", tmp_path / "texts", settings=None).files.read
    assert results(tmp_path / "w") == results(tmp_path / "fresh")
    synced(tmp_path, settings)
    assert query(tmp_path / "w", "SELECT min_count FROM spaces WHERE space = 'default'") == [(5,)]


def test_changed_sql_rebuilds_its_views_and_old_snapshots_keep_their_numbers(tmp_path, monkeypatch):
    write(tmp_path / "texts/a.conllu", random_document(1, 30))
    old, before = synced(tmp_path)["c"].snapshot, stored(tmp_path)
    scores = "SELECT max(pmi) FROM (SELECT pmi FROM verb_noun_measures UNION ALL SELECT pmi FROM pmi)"
    ((highest,),) = query(tmp_path / "w", scores)
    files = dict(shipped().files)
    files["measures/pmi_with.sql"] = files["measures/pmi_with.sql"].replace("AS pmi,", "+ 1 AS pmi,")
    upgraded = Definitions(files)
    for module in ("ingest.derive.scope", "ingest.jobs", "warehouse.writer", "warehouse.query.guard"):
        monkeypatch.setattr(f"lightverb.{module}.shipped", lambda: upgraded)
    synced(tmp_path)
    views = {view for view, _ in rebuilt(before, stored(tmp_path))}
    assert "pair_measures" in views and not views & {"stored_tokens", "pattern_counts", "cooccurrence_cells"}
    assert query(tmp_path / "w", scores) == [(pytest.approx(highest + 1),)]
    assert query(Warehouse(tmp_path / "w").snapshot(old), scores) == [(highest,)]


def test_a_lost_source_is_an_error_that_removes_nothing_and_stops_no_other(tmp_path):
    settings = ONE_CORPUS + '[corpora.d]\nsources = ["more"]\n'
    file = write(tmp_path / "texts/a.conllu", random_document(1))
    write(tmp_path / "more/a.conllu", random_document(2))
    synced(tmp_path, settings)
    before = results(tmp_path / "w")
    losses = [file.unlink, file.parent.rmdir, lambda: write(file.with_name("README"), "Mount the disk here.")]
    for count, lose in enumerate(losses, 1):
        lose()
        write(tmp_path / f"more/{count}.conllu", random_document(2 + count))
        outcomes = synced(tmp_path, settings)
        assert isinstance(outcomes["c"], LightverbError) and outcomes["d"].documents == 1 + count
        assert results(tmp_path / "w") == before
        failed = query(tmp_path / "w", "SELECT corpus FROM runs WHERE status = 'failed' AND error LIKE '%texts%'")
        assert failed == [("c",)] * count


@pytest.mark.usefixtures("no_scores")
def test_a_source_leaves_with_its_line_but_one_ingested_by_hand_stays(tmp_path):
    for name in ("texts", "more", "by-hand"):
        write(tmp_path / name / "a.conllu", random_document(len(name)))
    synced(tmp_path, '[corpora.c]\nsources = ["texts", "more"]\n')
    ingest(tmp_path / "w", tmp_path / "by-hand")
    synced(tmp_path)
    assert query(tmp_path / "w", "SELECT source FROM documents ORDER BY ALL") == [("by-hand",), ("texts",)]


@pytest.mark.usefixtures("no_scores")
def test_a_dropped_folder_becomes_a_corpus_once_its_files_have_settled(tmp_path):
    settings = '[drop_folder]\npath = "drop"\nlanguage = "hu"\n'
    (tmp_path / "drop/still empty").mkdir(parents=True)
    whole = write(tmp_path / "drop/new texts/a.conllu", random_document(1))
    write(whole.with_name("b.conllu.part"), random_document(2))
    assert isinstance(synced(tmp_path, settings, settle_seconds=60)["new-texts"], StillCopying)
    os.utime(whole, (0, 0))
    half = write(whole.with_name("c.conllu"), random_document(3)[:-30])
    report = synced(tmp_path, settings, settle_seconds=60)["new-texts"]
    assert (report.documents, report.files.waiting) == (1, 1)
    os.utime(write(half, random_document(3)), (0, 0))
    write(whole, "half")
    assert synced(tmp_path, settings, settle_seconds=60)["new-texts"].documents == 2
    assert query(tmp_path / "w", "SELECT corpus, language FROM corpora") == [("new-texts", "hu")]
    assert query(tmp_path / "w", "SELECT status FROM runs") == [("published",), ("published",), ("waiting",)]


@pytest.mark.usefixtures("no_scores")
def test_a_dropped_folder_never_joins_another_corpus(tmp_path):
    ingest(tmp_path / "w", write(tmp_path / "a.conllu", random_document(1)))
    write(tmp_path / "drop/c/b.conllu", random_document(2))
    assert "another corpus" in str(synced(tmp_path, '[drop_folder]\npath = "drop"\n')["c"])
    assert "Cannot read the drop folder" in str(synced(tmp_path, '[drop_folder]\npath = "unmounted"\n')[None])


def test_a_file_that_changes_while_it_is_read_is_not_published(tmp_path):
    source = write(tmp_path / "texts/a.conllu", random_document(1))

    def append(step, done, _total):
        if step.endswith("reading") and done:
            write(source, source.read_text() + conllu("late/late/ADJ"))

    with pytest.raises(LightverbError, match="changed while it was read"):
        ingest(tmp_path / "w", source, options=replace(RunOptions(jobs=1), progress=append))


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('schedule = "61 * * * *"', "no cron expression"),
        ('shedule = "@daily"', "Did you mean 'schedule'"),
        ("a = ", "line 1"),
    ],
)
def test_faulty_settings_are_refused(tmp_path, text, says):
    with pytest.raises(LightverbError, match=says):
        load_settings(write(tmp_path / "lightverb.toml", text + "\n"))


def test_a_sync_in_another_process_finds_nothing_changed(tmp_path):
    write(tmp_path / "texts/a.conllu", random_document(1))
    first = synced(tmp_path)["c"].snapshot
    # Each process has its own order of a set of strings.
    run("sync", "--config", tmp_path / "lightverb.toml", warehouse=tmp_path / "w")
    assert Warehouse(tmp_path / "w").snapshot().id == first
