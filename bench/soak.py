"""Months of service in minutes, on loopback: soak.py kills|memory|manifests [COUNT [MINUTES]].

Each stops by itself after COUNT rounds or MINUTES, and exits with 1 if it misses its target.
"""

import multiprocessing
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
from synthetic import write_corpus
from timing import LIGHTVERB, listening, median_ms

from lightverb.ingest.jobs import drop, ingest
from lightverb.ingest.workers.run import RunOptions
from lightverb.warehouse.store import Warehouse
from lightverb.warehouse.upkeep.collection import collect
from lightverb.warehouse.upkeep.history import all_snapshots, pin, roll_back, unpin
from lightverb.warehouse.upkeep.repair import repair
from lightverb.warehouse.upkeep.verification import verify
from lightverb.warehouse.writer import writing

SENTENCE = "1\tWe\twe\tPRON\t_\t_\t2\tnsubj\t_\t_\n2\ttook\ttake\tVERB\t_\t_\t0\troot\t_\t_\n"
SENTENCE += "3\twalks\twalk\tNOUN\t_\t_\t2\tobj\t_\t_\n\n"
# Python reports each of these just before it does it.
DISK_STEPS = ("os.rename", "os.remove", "os.rmdir", "os.mkdir", "os.utime")
# About how many such steps each has. An ingest writes mostly outside Python, so it is also killed by the clock.
STEPS = {"ingest": 110, "drop": 9, "collect": 30, "pin": 9, "unpin": 3, "rollback": 7, "repair": 7}
SEARCHES = ["concordance?word=take_VERB", "measures?verb=take", "frequencies", "collocates?word=take_VERB"]


def add(root: Path, corpus: str, sentences: int) -> None:
    source = root.with_name(f"{corpus}.conllu")
    source.write_text(SENTENCE * sentences)
    ingest(Warehouse(root), corpus, [source], language="en", options=RunOptions(jobs=1, allow_shrink=True))


def operate(root: Path, operation: str, number: int, last_step: int | None) -> None:
    """Runs in a process of its own, which kills itself before its `last_step`th change to the disk."""
    warehouse, steps = Warehouse(root), iter(range(1, sys.maxsize))
    sys.addaudithook(
        lambda event, _: event in DISK_STEPS and next(steps) == last_step and os.kill(os.getpid(), signal.SIGKILL)
    )
    if operation == "ingest":
        add(root, f"c{number % 3}", number)
    elif operation == "drop":
        drop(warehouse, min(warehouse.snapshot().corpora))
    elif operation == "collect":
        collect(warehouse, keep_days=0)
    elif operation == "repair":
        repair(warehouse)
    else:
        with writing(warehouse) as writer:
            if operation == "pin":
                pin(writer, f"p{number}", warehouse.snapshot().id)
            elif operation == "unpin":
                unpin(writer, min(warehouse.state().pins))
            else:
                roll_back(writer, all_snapshots(warehouse)[0])


def sizes(warehouse: Warehouse, name: str | None = None) -> dict[str, int]:
    snapshot = warehouse.snapshot(name)
    return {corpus: snapshot.table(corpus, "corpora")["sentences"][0].as_py() for corpus in snapshot.corpora}


def kills(root: Path, count: int, rounds: Iterator[int]) -> bool:
    """After each kill, every snapshot is whole, and the current one and the pins are as before or as intended."""
    rng, killed, losses = random.Random(0), Counter[str](), 0
    context = multiprocessing.get_context("forkserver")
    add(root, "kept", 2)
    # Each run is forked from a process that has imported all that an ingest does.
    context.set_forkserver_preload([name for name in sys.modules if not name.startswith("__")])
    began = time.monotonic()
    add(root, "kept", 1)
    ingest_seconds = time.monotonic() - began
    for number in rounds:
        warehouse = Warehouse(root)
        before, pins, listed = sizes(warehouse), warehouse.state().pins, all_snapshots(warehouse)
        impossible = {"drop": len(before) < 2, "unpin": len(pins) < 3}
        operation = rng.choice([name for name in STEPS if not impossible.get(name)])
        intended = {
            "ingest": before | {f"c{number % 3}": number},
            "drop": {corpus: size for corpus, size in before.items() if corpus != min(before)},
            "rollback": sizes(warehouse, listed[0]),
        }.get(operation, before)
        by_clock = operation == "ingest" and rng.random() < 0.4
        last_step = None if by_clock else rng.randint(1, STEPS[operation])
        process = context.Process(target=operate, args=(root, operation, number, last_step))
        process.start()
        process.join(rng.uniform(0, ingest_seconds) if by_clock else 120)
        process.kill()
        process.join()
        killed[operation] += process.exitcode == -signal.SIGKILL

        warehouse = Warehouse(root)
        still_listed = all_snapshots(warehouse)
        kept_pins = {pin: at for pin, at in pins.items() if operation != "unpin" or pin != min(pins)}
        checks = {
            "exit": process.exitcode in (0, -signal.SIGKILL),
            "current": sizes(warehouse) in ([intended] if process.exitcode == 0 else [before, intended]),
            "pins": kept_pins.items() <= warehouse.state().pins.items(),
            "listed": set(pins.values() if operation == "collect" else listed) <= set(still_listed),
            "whole": not list(verify(warehouse, still_listed)) and not warehouse.unlisted(),
        }
        if failed := [name for name, passed in checks.items() if not passed]:
            losses += 1
            print(f"round {number}, {operation} at step {last_step}: {failed}", flush=True)
        if killed.total() == count:
            break
    print(f"{killed.total():,} kills in {number:,} runs, {losses} with a loss: {dict(killed)}")
    return killed.total() == count and not losses


def memory(root: Path, count: int, rounds: Iterator[int]) -> bool:
    """One worker is searched while an ingest publishes each snapshot."""
    texts = write_corpus(root.with_name("texts"), 200_000)
    warehouse = Warehouse(root)
    ingest(warehouse, "large", texts, language="en")
    add(root, "small", 1)
    paths = [*(f"/v1/corpora/large/{search}" for search in SEARCHES), f"/v1/corpora/small/{SEARCHES[0]}"]
    serve, held = (LIGHTVERB, "serve", "--port", 0, "--workers", 1, "--warehouse", root), []
    with listening(*serve, log=root.with_name("log")) as port, ThreadPoolExecutor(2) as clients:
        median_ms(port, paths)
        (worker,) = next(child for child in psutil.Process().children() if "serve" in child.cmdline()).children()
        for number in rounds:
            searches = [clients.submit(median_ms, port, paths) for _ in range(2)]
            add(root, "small", number)
            for search in searches:
                search.result()
            held.append(worker.memory_info().rss / 2**20)
            if len(held) % 10 == 0:
                print(f"{held[-1]:.0f}", end=" MB, ", file=sys.stderr, flush=True)
            if len(held) == count:
                break
    tenth, most = held[9], max(held[9:])
    print(f"{len(held)} snapshots: {tenth:.0f} MB at the tenth, {held[-1]:.0f} at the last, {most:.0f} at most")
    return len(held) == count and most <= 1.2 * tenth


def manifests(root: Path, count: int, rounds: Iterator[int]) -> bool:
    """A snapshot for each corpus, none of them collected."""
    for corpora, _ in zip(range(1, count + 1), rounds, strict=False):
        add(root, f"corpus-{corpora}", 3)
    megabytes = sum(path.stat().st_size for path in (root / "snapshots").rglob("*.json")) / 10**6
    began = time.process_time()
    collect(Warehouse(root))
    print(f"{corpora} corpora: {megabytes:.1f} MB of manifests, collected in {time.process_time() - began:.2f} CPU s")
    return corpora == count and megabytes < count / 10


SOAKS: dict[str, tuple[Callable[[Path, int, Iterator[int]], bool], int]] = {
    "kills": (kills, 1000),
    "memory": (memory, 300),
    "manifests": (manifests, 100),
}


def main(name: str, count: str = "", minutes: str = "20") -> None:
    (soak, usual), ends = SOAKS[name], time.monotonic() + 60 * float(minutes)

    def rounds() -> Iterator[int]:
        number = 1
        while time.monotonic() < ends:
            yield (number := number + 1)

    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not soak(Path(scratch, "warehouse"), int(count or usual), rounds()))


if __name__ == "__main__":
    main(*sys.argv[1:])
