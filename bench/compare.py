"""lightverb and its peers side by side, on one seeded corpus at several sizes. Needs the extra `bench`."""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import quote

import cqp_speed
import cwb
import redrawn
from synthetic import write_corpus
from timing import LIGHTVERB, Cost, cost_of, listening, median_ms, requests_a_second

from lightverb.warehouse.store import Warehouse

HERE = Path(__file__).parent
REQUESTS = 1000


def peer(name: str, argument: Path) -> Cost:
    return cost_of(sys.executable, HERE / "peers.py", name, argument)


def ingest(file: Path, warehouse: Path, detector: str = "none") -> Cost:
    shutil.rmtree(warehouse, ignore_errors=True)
    return cost_of(LIGHTVERB, "ingest", file, "--corpus", "c", "--detector", detector, "--warehouse", warehouse)


def sampled(warehouse: Path, query: str) -> list[dict[str, str]]:
    command = [LIGHTVERB, "sql", f"{query} LIMIT {REQUESTS}", "--format", "json", "--warehouse", warehouse]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def request_paths(warehouse: Path) -> dict[str, list[str]]:
    # Basis words are frequent, so their vectors are the densest and slowest.
    rows = sampled(warehouse, "SELECT word FROM basis WHERE space = 'default' ORDER BY hash(word)")
    words = [quote(row["word"]) for row in rows]
    pairs = sampled(warehouse, "SELECT verb, noun FROM verb_noun_measures ORDER BY hash(verb, noun)")
    routes = {
        "vectors": [f"word={word}" for word in words],
        "neighbours": [f"word={word}" for word in words],
        "projections": [f"scale=duration&item=give_VERB+{word}" for word in words],
        "measures": [f"verb={quote(pair['verb'])}&noun={quote(pair['noun'])}" for pair in pairs],
    }
    return {route: [f"/v1/corpora/c/{route}?{query}" for query in queries] for route, queries in routes.items()}


def compare_requests(warehouse: Path, log: Path) -> None:
    paths = request_paths(warehouse)
    with listening(LIGHTVERB, "serve", "--port", 0, "--warehouse", warehouse, log=log) as port:
        for route, asked in paths.items():
            print(f"  {route}: {median_ms(port, asked[:200]):.1f} ms at the median")
        loaded = {route: paths[route] for route in ("measures", "projections")}
        rates = requests_a_second(port, {"constant": ["/healthz"], **loaded})
        for route in loaded:
            share = rates[route] / rates["constant"]
            print(f"  {route}, 16 clients: {rates[route]:,.0f} a second, {share:.2f} of a constant route's")


def compare(tokens: int, folder: Path, options: argparse.Namespace) -> float:
    """Gives the seconds of the ingest."""
    warehouse, with_peers = folder / "warehouse", tokens <= options.peers_up_to
    if options.treebank:
        file = redrawn.write_corpus(options.treebank, folder / "corpus.conllu", tokens)
    else:
        (file,) = write_corpus(folder / "corpus", tokens)
    # A run of ten seconds varies by a tenth on a shared machine, and the peer's long one much less.
    ours = sorted(ingest(file, warehouse) for _ in range(3))[1]
    store = Warehouse(warehouse)
    stored = sum(path.stat().st_size for path in warehouse.rglob("*") if path.is_file())
    counted = sum(part.tokens for part in store.snapshot().corpus("c").parts)
    print(f"{counted:,} tokens\n  ingest: {ours}, {stored / counted:.1f} bytes a token")
    if with_peers:
        detected = sorted(ingest(file, folder / "detected", "default") for _ in range(3))[1]
        print(f"  with the default detector: {detected}, {detected.seconds / ours.seconds:.2f} times as long")
        theirs = peer("parse", file)
        print(f"  conllu.parse_incr: {theirs}; ingest is {theirs.seconds / ours.seconds:.1f} times as fast")
    space = float(peer("space", warehouse).messages)
    print(f"  stored tokens to a space: {space:.2f} s")
    for name in ("nltk", "numpy") if with_peers else ():
        seconds = float(peer(name, warehouse).messages)
        print(f"  {name}: {seconds:.2f} s; a space takes {space / seconds:.3f} times as long")
    compare_requests(warehouse, folder / "log")
    if tokens <= options.conc_up_to:
        searches = [HERE / "concordance.py", folder / "conc", "--warehouse", warehouse, "--corpus", "c"]
        subprocess.run([sys.executable, *searches, "--conc-python", options.conc_python], check=True)
    return ours.seconds


def compare_with_cwb(twins: cwb.Twins, treebank: Path | None) -> None:
    """Without a treebank, the sample's few trees are drawn again and again."""
    twins.write(treebank or HERE.parent / "ingest" / "sample")
    cqp_speed.compare_building(twins)
    cqp_speed.compare_searches(twins)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[1, 10, 100], help="millions of tokens")
    parser.add_argument(
        "--peers-up-to", type=int, default=10_000_000, help="the most tokens for conllu, NLTK and NumPy"
    )
    parser.add_argument("--conc-up-to", type=int, default=100_000_000)
    parser.add_argument("--conc-python", default=sys.executable, help="a Python with conc, if not this one")
    parser.add_argument(
        "--treebank", type=Path, help="CoNLL-U files whose trees make the text, in place of our grammar's"
    )
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    print(f"--help: {statistics.median(cost_of(LIGHTVERB, '--help').seconds for _ in range(5)):.2f} s")
    before = None
    for millions in options.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            seconds = compare(millions * 10**6, Path(scratch), options)
            if cwb.is_installed():
                compare_with_cwb(cwb.Twins(Path(scratch), millions), options.treebank)
        if before:
            print(f"  the ingest took {seconds / before[1]:.1f} times as long as that of {before[0]}M")
        before = millions, seconds


if __name__ == "__main__":
    main()
