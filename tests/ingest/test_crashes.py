import multiprocessing
import os
import random
import resource
import time

import psutil
from support import COMMAND, ingest, ingest_unscored, query, random_document, results, run, until, write

from lightverb.warehouse.runs import read_runs
from lightverb.warehouse.store import Warehouse
from lightverb.warehouse.upkeep.history import all_snapshots
from lightverb.warehouse.upkeep.verification import verify


def leftovers(warehouse):
    kept = [warehouse.open(name) for name in all_snapshots(warehouse)]
    listed = {warehouse.root / f.path for s in kept for corpus in s.corpora.values() for f in corpus.all_files()}
    listed |= {warehouse.layout.manifest(snapshot.id) for snapshot in kept} | set(warehouse.layout.records())
    folders = ("data", "snapshots", "unfinished")
    return {path for folder in folders for path in (warehouse.root / folder).rglob("*") if path.is_file()} - listed


def test_kill_9_at_50_random_moments_leaves_the_last_snapshot_whole(tmp_path):
    rng, warehouse, source = random.Random(0), Warehouse(tmp_path / "w"), tmp_path / "a.conllu"
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["lightverb.cli.app", "lightverb.ingest.jobs", "pandas", "pytest", "typer.testing"])

    def ingest_for(sentences, seconds):
        """Gives how long it ran, and whether it was killed."""
        process = context.Process(
            target=ingest_unscored, args=(warehouse.root, write(source, random_document(1, sentences)))
        )
        process.start()
        begun = time.monotonic()
        process.join(seconds)
        process.kill()
        process.join()
        assert process.exitcode in (0, -9)
        return time.monotonic() - begun, process.exitcode == -9

    sentences, kills = 1, 0
    while kills < 50:
        sentences += 1
        duration, _ = ingest_for(sentences, None)
        assert leftovers(warehouse) == set()
        held = sentences
        for _ in range(13):
            sentences += 1
            kills += ingest_for(sentences, rng.uniform(0, duration))[1]
            snapshot = warehouse.snapshot()
            assert list(verify(warehouse, [snapshot.id])) == []
            ((stored,),) = query(snapshot, "SELECT max(sentence) FROM tokens")
            assert stored in (held, sentences) and snapshot.table("c", "corpora")["sentences"].to_pylist() == [stored]
            held = stored
    ingest(warehouse, source)
    ingest(tmp_path / "fresh", source)
    assert (results(warehouse), leftovers(warehouse)) == (results(tmp_path / "fresh"), set())
    assert set(read_runs(warehouse.root)["status"].to_pylist()) - {"unchanged"} == {"published", "interrupted"}


def test_a_disk_that_takes_no_more_leaves_the_last_snapshot_whole(tmp_path):
    warehouse, source = Warehouse(tmp_path / "w"), write(tmp_path / "a.conllu", random_document(1))
    before = ingest(warehouse, source).snapshot
    write(source, random_document(2, 20))
    # The first limit stops the tokens, and the second the corpus's record, which is written after all data.
    for limit in (2_000, 20_000):
        done = run(
            *("ingest", source, "--corpus", "c"),
            warehouse=warehouse.root,
            check=False,
            # Python would leave its compiled modules cut short.
            env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda limit=limit: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        )
        assert done.returncode == 1 and done.stderr.startswith("Error: The run could not read or write"), done.stderr
        assert (warehouse.snapshot().id, list(verify(warehouse, [before])), leftovers(warehouse)) == (before, [], set())
    assert ingest(warehouse, source).sentences == 20


def test_workers_end_with_a_killed_ingest(tmp_path):
    source = write(tmp_path / "big.conllu", random_document(1, 1000) * 120)
    command = [COMMAND, "ingest", source, "--corpus", "c", "--jobs", "2", "--warehouse", tmp_path / "w"]
    with psutil.Popen(command) as process:
        # Two of them are trackers of semaphores.
        workers = until(lambda: len(found := process.children()) >= 4 and found)
        process.kill()

    def have_ended():
        return not any(worker.is_running() and worker.status() != psutil.STATUS_ZOMBIE for worker in workers)

    assert until(have_ended)
