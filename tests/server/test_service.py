"""The server and the scheduler as real processes."""

import os
import re
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import yaml
from support import ROOT, fetch, ingest, random_document, run, serving, started, until, write

from lightverb.warehouse.files.checksums import sha256_of
from lightverb.warehouse.settings import load_settings

RUNAWAY = "SELECT sum(hash(a.range + b.range)) FROM range(10000000) a, range(10000000) b"


def test_no_answer_mixes_two_of_20_snapshots_under_16_clients(tmp_path):
    def publish(count):
        # Counts are quicker to ingest than tokens, and are published the same way.
        rows = "".join(f"{pair},none,singular,{count}\n" for pair in ("take,walk", "give,call"))
        table = write(tmp_path / "counts.csv", f"verb,noun,determiner,number,frequency\n{rows}")
        return ingest(tmp_path / "w", table).snapshot

    counts, finished = {publish(1): 1}, threading.Event()
    both = "SELECT frequency FROM verb_noun_measures UNION ALL SELECT frequency FROM pattern_counts"
    requests = [
        ("/v1/corpora/c/measures?min_frequency=1", None),
        ("/v1/corpora/c/measures", {"items": [["take", "walk"], ["give", "call"]]}),
    ]

    def client(number):
        path, body = ("/v1/sql", {"sql": both}) if number == 0 else requests[number % 2]
        answers = []
        # The pause leaves the cores to the ingests.
        while not finished.wait(0.4 if number else 4):
            answers.append(fetch(address + path, body))
        return answers

    with serving(tmp_path / "w", tmp_path / "log") as address, ThreadPoolExecutor(16) as pool:
        assert fetch(f"{address}/readyz")[0] == 200
        clients = pool.map(client, range(16))
        try:
            counts |= {publish(count): count for count in range(2, 22)}
        finally:
            finished.set()
        answers = [answer for own in clients for answer in own]
    assert {status for status, _ in answers} == {200}
    assert all({row["frequency"] for row in body["rows"]} == {counts[body["snapshot"]]} for _, body in answers)
    assert len({body["snapshot"] for _, body in answers}) >= 15


def test_others_are_answered_during_a_runaway_query_and_shutdown_lets_it_end(sample, tmp_path):
    settings, log = (
        write(tmp_path / "s.toml", "[server]\nsql_time_limit_ms = 4000\nsql_concurrency = 1\n"),
        tmp_path / "log",
    )
    with ThreadPoolExecutor(2) as pool:
        with serving(sample.root, log, "--config", settings, "--workers", 1) as address:
            asked = [pool.submit(fetch, f"{address}/v1/sql", {"sql": RUNAWAY}) for _ in range(2)]
            until(lambda: any(query.done() for query in asked), log)
            assert fetch(f"{address}/v1/corpora/sample/measures?verb=take")[0] == 200
            assert not all(query.done() for query in asked)
        assert sorted(query.result()[0] for query in asked) == [422, 429]
    assert "GET '/v1/corpora/sample/measures' 200" in log.read_text()


def test_schemathesis_finds_no_server_error(sample, tmp_path):
    write(tmp_path / "schemathesis.toml", '[parameters]\n"path.corpus" = "sample"\n')
    command = [Path(sys.executable).with_name("schemathesis"), "run", "--checks", "not_a_server_error", "--seed", "1"]
    command += ["--phases", "fuzzing", "--max-examples", os.environ.get("LIGHTVERB_FUZZ_EXAMPLES", "8")]
    with serving(sample.root, tmp_path / "log", "--workers", 1) as address:
        done = subprocess.run([*command, f"{address}/openapi.json"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + (tmp_path / "log").read_text()[-5000:]
    assert re.search(r"/v1/corpora/sample/\w+' 200", (tmp_path / "log").read_text())


def test_the_compose_file_is_valid():
    if not (compose := shutil.which("docker-compose")):
        pytest.skip("docker-compose is not installed")
    config = subprocess.run([compose, "config"], cwd=ROOT, capture_output=True, check=True).stdout
    server = yaml.safe_load(config)["services"]["server"]
    assert server["user"] != "0" and all(volume["read_only"] for volume in server["volumes"])


def test_the_compose_files_two_commands(tmp_path):
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    shipped = load_settings(ROOT / "docs/service.toml")
    settings = (ROOT / "docs/service.toml").read_text().replace(str(shipped.drop_folder.path), "corpora")
    settings = write(tmp_path / "lightverb.toml", settings.replace(shipped.schedule, "* * * * * *"))
    warehouse, logs = tmp_path / "w", {name: tmp_path / f"{name}.log" for name in services}
    environment = os.environ | {"LIGHTVERB_WAREHOUSE": str(warehouse), "LIGHTVERB_CONFIG": str(settings)}
    headers = {"Authorization": f"Bearer {run('tokens', 'create', 'ada', warehouse=warehouse).stdout.strip()}"}
    (tmp_path / "corpora").mkdir()
    # The test listens on loopback alone, at a free port.
    serve = [{"0.0.0.0": "127.0.0.1", "8000": 0}.get(word, word) for word in services["server"]["command"]]
    assert "127.0.0.1" in serve
    with started(*serve, log=logs["server"], env=environment):
        address = until(lambda: re.search(r"http://\S+", logs["server"].read_text()), logs["server"])[0]
        with started(*services["scheduler"]["command"], log=logs["scheduler"], env=environment):
            file = write(tmp_path / "incoming/a.conllu", random_document(1))
            os.utime(file, (0, 0))
            file.parent.rename(tmp_path / "corpora/news")
            (corpus,) = until(lambda: fetch(f"{address}/v1/corpora", headers=headers)[1]["rows"], logs["scheduler"])
            until(lambda: "Published snapshot" in logs["scheduler"].read_text())
        assert (corpus["corpus"], corpus["sentences"]) == ("news", 8)
        before = {path: sha256_of(path) for path in warehouse.rglob("*") if path.is_file()}
        _, runs = fetch(f"{address}/v1/sql", {"sql": "SELECT command, status FROM runs ORDER BY started"}, headers)
        assert {"command": "schedule", "status": "published"} in runs["rows"]
        assert (fetch(f"{address}/readyz")[0], fetch(f"{address}/v1/runs")[0]) == (200, 401)
    assert {path: sha256_of(path) for path in warehouse.rglob("*") if path.is_file()} == before
