import json
import random

import pytest
from mishaps import flip
from support import ingest, query, random_document, write

from lightverb.analysis.index import memory
from lightverb.server.app import create_app
from lightverb.warehouse import snapshot
from lightverb.warehouse.errors import Damaged, Unavailable
from lightverb.warehouse.files import integrity
from lightverb.warehouse.files.checksums import BLOCK_BYTES
from lightverb.warehouse.files.integrity import checked_path, damaged_files
from lightverb.warehouse.query.views_file import write_views
from lightverb.warehouse.store import Warehouse
from lightverb.warehouse.upkeep.collection import collect
from lightverb.warehouse.upkeep.history import all_snapshots
from lightverb.warehouse.upkeep.verification import verify
from lightverb.warehouse.writer import Destination, writing

ROUTES = [
    "measures?min_frequency=1",
    "neighbours?word=take_VERB",
    "concordance?word=take_VERB",
    "measures?min_frequency=1&where=path=a.conllu",
]


def path_of(warehouse, corpus, view):
    return warehouse.root / next(f.path for f in warehouse.snapshot().corpus(corpus).all_files() if f.view == view)


def record_of(warehouse, corpus):
    head = json.loads(warehouse.layout.manifest(warehouse.snapshot().id).read_text())
    return warehouse.layout.record(head["corpora"][corpus] if corpus else head["sql"])


def test_a_stretch_is_refused_exactly_when_its_blocks_hold_the_damage(tmp_path):
    rng = random.Random(0)
    for _ in range(20):
        data = rng.randbytes(rng.choice([3 * BLOCK_BYTES, rng.randrange(BLOCK_BYTES + 1, 20 * BLOCK_BYTES)]))
        file = Destination(tmp_path, "run", "c").add("index", lambda path, data=data: path.write_bytes(data))
        (tmp_path / file.path).unlink()
        (tmp_path / file.path).write_bytes(data)
        integrity._checked.clear()
        flip(tmp_path / file.path, place := rng.randrange(len(data)))
        for _ in range(20):
            start, stop = sorted(rng.sample(range(len(data) + 1), 2))
            if start // BLOCK_BYTES <= place // BLOCK_BYTES <= (stop - 1) // BLOCK_BYTES:
                with pytest.raises(Damaged, match="'c' is damaged"):
                    checked_path(tmp_path, file, start, stop)
            else:
                checked_path(tmp_path, file, start, stop)
        assert damaged_files(tmp_path, [file]) == damaged_files(tmp_path, [file], afresh=True) != {}


def test_a_file_is_read_for_checking_once_a_day(two, monkeypatch):
    file, reads, today = two.snapshot().corpus("a").file("pair_array"), [], integrity.time.time()
    monkeypatch.setattr(integrity, "sha256_of", lambda path: reads.append(path) or file.sha256)
    for day in (0, 0, 1, 1):
        monkeypatch.setattr(integrity.time, "time", lambda day=day: today + day * 86400)
        checked_path(two.root, file)
    assert len(reads) == 2


def test_whichever_file_is_damaged_an_answer_is_right_or_names_the_corpus(two):
    def answers(corpus, routes):
        memory._kept.clear()
        client = create_app(Warehouse(two.root)).test_client()
        return [client.get(f"/v1/corpora/{corpus}/{route}") for route in routes]

    right, other, refused = answers("a", ROUTES[:3]), answers("b", ROUTES[:3]), set()
    assert {answer.status_code for answer in [*right, *other]} == {200}
    files = list(two.snapshot().corpus("a").all_files())
    for file in (file for file in files if file.path.endswith(".arrow") or file.view.startswith("stored")):
        flip(two.root / file.path)
        for answer, expected in zip(answers("a", ROUTES[:3]), right, strict=True):
            if answer.json != expected.json:
                assert answer.status_code == 503 and "`lightverb sync --corpus a`" in answer.json["detail"]
                refused.add(file.view)
        flip(two.root / file.path)
    assert refused >= {"pair_array", "cell_array", "token_index", "stored_documents"}
    for file in files:
        (two.root / file.path).unlink()
    assert {answer.status_code for answer in answers("a", ROUTES)} == {503}
    assert [answer.json for answer in answers("b", ROUTES[:3])] == [answer.json for answer in other]


@pytest.mark.parametrize(("mapped_bytes", "status"), [(0, 503), (snapshot.MAPPED_BYTES, 200)])
def test_damage_under_a_running_server_changes_no_number(two, monkeypatch, mapped_bytes, status):
    monkeypatch.setattr(snapshot, "MAPPED_BYTES", mapped_bytes)
    client, route = create_app(two).test_client(), f"/v1/corpora/a/{ROUTES[0]}"
    right, path = client.get(route).json, path_of(two, "a", "pair_array")
    whole = path.read_bytes()
    path.write_bytes(bytes(len(whole)))
    answer = client.get(route)
    assert answer.status_code == status and (status == 503 or answer.json == right)
    path.write_bytes(whole)
    assert client.get(route).json == right


@pytest.mark.parametrize("damaged", ["tokens", "record"])
def test_sql_fails_on_a_damaged_corpus_unless_it_leaves_it_out(two, damaged, tmp_path):
    own = "SELECT count(*), sum(length(form)) FROM tokens WHERE corpus = ?"
    right = query(two, own, "b")
    flip(path_of(two, "a", "stored_tokens") if damaged == "tokens" else record_of(two, "a"))
    assert query(two.root, own, "b") == right
    assert ("tokens",) in query(two.root, "SHOW TABLES")
    for sql in (
        "SELECT count(*) FROM tokens",
        "FROM tokens WHERE lemma = 'no such word'",
        "FROM tokens WHERE sentence > 1000 OR corpus = 'b'",
        "SELECT max(corpus) FROM tokens",
        "SELECT DISTINCT corpus FROM tokens",
    ):
        with pytest.raises(Damaged, match="'a' is damaged"):
            query(two.root, sql)
    with pytest.raises(Damaged):
        write_views(Warehouse(two.root).snapshot(), tmp_path / "mine.duckdb")


def test_the_sandbox_answers_503(two):
    app = create_app(two)
    flip(path_of(two, "a", "stored_tokens"))
    try:
        refused, served = (
            app.test_client().post("/v1/sql", json={"sql": f"SELECT count(*) FROM tokens WHERE corpus = '{corpus}'"})
            for corpus in "ab"
        )
    finally:
        app.extensions["lightverb"].sandbox.close()
    assert (refused.status_code, served.status_code) == (503, 200) and "'a' is damaged" in refused.json["detail"]


def test_a_corpus_whose_record_is_damaged_is_kept_until_the_record_is_restored(two, tmp_path):
    count = "SELECT count(*) FROM tokens WHERE corpus = 'a'"
    right, record = query(two, count), record_of(two, "a")
    flip(record)
    warehouse = Warehouse(two.root)
    assert {path for _, path, _ in verify(warehouse, all_snapshots(warehouse))} == {f"snapshots/records/{record.name}"}
    with pytest.raises(Damaged, match="--corpus a --replace"):
        ingest(warehouse, write(tmp_path / "more.conllu", random_document(3)), "a")
    ingest(warehouse, tmp_path / "more.conllu", "c")
    assert len(collect(warehouse, 0).snapshots) == 2
    with pytest.raises(Damaged):
        warehouse.snapshot().corpus("a")
    flip(record)
    assert query(warehouse, count) == right


def test_no_changed_byte_of_a_manifest_goes_unnoticed(two):
    rng, right = random.Random(0), two.snapshot().manifest
    path = two.layout.manifest(right.id)
    for place in rng.sample(range(path.stat().st_size), 100):
        flip(path, place)
        with pytest.raises(Unavailable):
            Warehouse(two.root).snapshot()
        flip(path, place)
    # This release knows its own SQL, so that record can be done without.
    flip(record_of(two, None))
    with writing(Warehouse(two.root)) as writer:
        assert writer.publish(right.corpora).manifest == right
    assert list(verify(two, [right.id])) == []


def test_a_damaged_corpus_is_listed_with_a_note(two):
    right = create_app(two).test_client().get("/v1/corpora").json["rows"]
    flip(record_of(two, "a"))
    client = create_app(Warehouse(two.root)).test_client()
    listed = client.get("/v1/corpora").json
    assert listed["rows"] == [dict.fromkeys(right[0]) | {"corpus": "a"}, right[1]]
    assert "'a' is damaged" in listed["notes"][0]
    assert [client.get(page, follow_redirects=True).status_code for page in ("/", "/corpora/b/")] == [200, 200]
    assert [client.get(page).status_code for page in ("/corpora/a/", "/readyz")] == [503, 503]
