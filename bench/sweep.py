"""Times every operation through Python, HTTP and its command, and every page: `python bench/sweep.py TREEBANK`.

Each is asked about a frequent, a middling and a rare pair, the first time and later. The slowest are listed first.
Python and the server each stay one process, so a first time has what earlier operations loaded.
A command has nothing, so it is run once.
"""

import argparse
import http.client
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

import psutil
from redrawn import write_corpus
from timing import LIGHTVERB, cost_of, listening

import lightverb
from lightverb.api.operations import OPERATIONS, Operation
from lightverb.server.app import create_app
from lightverb.warehouse.store import Warehouse

INTERFACES = ("python", "http", "page", "command")
BANDS = ("frequent", "middling", "rare")
LATER_TIMES = 3
PAIRS = """
    SELECT verb, noun, frequency FROM verb_noun_measures
    WHERE corpus = $corpus AND accept_lvc > 0
        AND noun || '_NOUN' IN (SELECT word FROM vocabulary WHERE corpus = $corpus AND space = 'default')
    ORDER BY frequency DESC, verb, noun
"""
# Operations that are part of a command of another name.
COMMANDS = {"cite": ["cite"], "sql": ["sql"], "concordance_export": ["concordance", "--all"], "detect": ["detect"]}
Given = dict[str, Any]


class Question(NamedTuple):
    name: str
    # The frequency of the pair that it is about, or "" where it is about none.
    band: str
    given: Given


class Timing(NamedTuple):
    first_ms: float
    later_ms: float | None
    name: str
    interface: str
    band: str
    refusal: str


def parameters(verb: str, noun: str, pairs: list[Given], document: str) -> dict[str, Given]:
    """Of each operation or page that needs any."""
    pair, word = {"verb": verb, "noun": noun}, f"{noun}_NOUN"
    rated = [(row["verb"], row["noun"], 1 + place % 4) for place, row in enumerate(pairs[:200])]
    return {
        **dict.fromkeys(("measures", "explain", "similar_nouns", "pair"), pair),
        **{name: {"query": noun} for name in ("concordance", "concordance_export", "collocates", "trend")},
        **{name: {"word": word} for name in ("sketch", "neighbours")},
        **{name: {"item": [word]} for name in ("projections", "scale")},
        **{name: {"verb": verb} for name in ("verb", "profile")},
        "breakdown": {"query": noun, "by": "genre"},
        "hit_frequencies": {"query": f'V:_ -obj-> [lemma="{noun}"]'},
        "light_verbs": {"noun": noun},
        "related_verbs": {"noun": [noun]},
        "vectors": {"word": [word]},
        "similarity": {"word": [word, f"{verb}_VERB"]},
        "contributions": {"item": word},
        "classes": {"like": [noun]},
        "sql": {"sql": "SELECT 1"},
        "lexicon": {"limit": 100},
        "keyness": {"where": ["genre=news"]},
        "alternation": {"group": ["news:genre=news", "rest"]},
        "document": {"document": document},
        "parse": {"document": document, "sentence": 1},
        **dict.fromkeys(("detect", "text"), {"text": "She took a walk and made a decision."}),  # noqa: RUF024
        "evaluate": {"ratings": _table("verb,noun,rating", rated)},
        "productivity": {
            "classes": _table("class,word", [(rating, noun) for _, noun, rating in rated]),
            "fair_score": 1e-6,
            "good_score": 1e-3,
        },
        "evaluate_space": {"items": [{"word1": v, "word2": n, "rating": r} for v, n, r in rated], "dataset": "rated"},
    }


def questions(client: lightverb.Client, corpus: str, names: list[str], bands: list[str]) -> Iterator[Question]:
    pairs = client.sql(PAIRS, params={"corpus": corpus}).to_dicts()
    (document,) = client.sql("SELECT min(document) AS id FROM documents WHERE corpus = ?", params=[corpus]).to_dicts()
    middling = next(row for row in pairs if row["frequency"] ** 2 <= pairs[0]["frequency"])
    chosen = zip(BANDS, (pairs[0], middling, pairs[-1]), strict=True)
    asked = {band: parameters(row["verb"], row["noun"], pairs, document["id"]) for band, row in chosen}
    for name in names:
        own = {band: given.get(name, {}) for band, given in asked.items()}
        if own["frequent"] == own["rare"]:
            yield Question(name, "", own["rare"])
        else:
            yield from (Question(name, band, own[band]) for band in bands)


def timed(question: Question, interface: str, ask: Callable[[], str], clock: Callable[[], float]) -> Timing:
    """`ask` gives the reason for a refusal, or nothing."""
    times, refusal = [], ""
    while not (refusal or _is_enough(times, interface)):
        started = clock()
        refusal = ask()
        times.append(1000 * (clock() - started))
    later = statistics.median(times[1:]) if times[1:] else None
    return Timing(times[0], later, question.name, interface, question.band, refusal)


def in_python(asked_of: object, question: Question) -> str:
    try:
        getattr(asked_of, question.name)(**question.given)
    except lightverb.LightverbError as error:
        return str(error)
    return ""


def over_http(port: int, path: str, body: Given | None = None) -> str:
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        if body is None:
            connection.request("GET", path)
        else:
            connection.request("POST", path, json.dumps(body), {"Content-Type": "application/json"})
        response = connection.getresponse()
        answer = response.read()
    if response.status < 400:
        return ""
    return str(response.status) if body is None else json.loads(answer)["detail"]


def as_command(warehouse: Path, corpus: str, question: Question, scratch: Path) -> str:
    operation: Operation = OPERATIONS[question.name]
    words = [*(COMMANDS.get(operation.name) or operation.command_name.split())]
    for name, value in question.given.items():
        if name == "items":
            value = _table("word1,word2,rating", [row.values() for row in value])
        if isinstance(value, str) and ("\n" in value or name == "text"):
            (scratch / f"{name}.txt").write_text(value)
            value = scratch / f"{name}.txt"
        for item in value if isinstance(value, list) else [value]:
            words += [item] if name == operation.argument else [f"--{name.replace('_', '-')}", item]
    words += ["--corpus", corpus] if operation.is_of_corpus else []
    words += [] if operation.name == "detect" else ["--warehouse", warehouse]
    done = subprocess.run([LIGHTVERB, *map(str, words)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    return done.stderr.strip().splitlines()[-1] if done.returncode else ""


def page_paths(warehouse: Path) -> dict[str, str]:
    rules = create_app(Warehouse(warehouse)).url_map.iter_rules()
    return {rule.endpoint.removeprefix("pages."): rule.rule for rule in rules if rule.rule.startswith("/corpora/")}


def sweep(warehouse: Path, corpus: str, options: argparse.Namespace, scratch: Path) -> Iterator[Timing]:
    client, clock = lightverb.open(warehouse), _cpu_seconds if options.cpu else time.perf_counter

    def asked(interface: str, names: list[str]) -> list[Question]:
        wanted = [name for name in names if name in (options.only or names) and interface in options.through]
        return list(questions(client, corpus, wanted, options.bands)) if wanted else []

    for question in asked("python", list(OPERATIONS)):
        asked_of = client.corpus(corpus) if OPERATIONS[question.name].is_of_corpus else client
        yield timed(question, "python", partial(in_python, asked_of, question), clock)
    for question in asked("command", list(OPERATIONS)):
        yield timed(question, "command", partial(as_command, warehouse, corpus, question, scratch), clock)
    routes = {name: operation.path for name, operation in OPERATIONS.items()}
    for interface, paths in (("http", routes), ("page", page_paths(warehouse))):
        if not (own := asked(interface, list(paths))):
            continue
        serve = (LIGHTVERB, "serve", "--port", 0, "--workers", 1, "--warehouse", warehouse)
        with listening(*serve, log=scratch / "log") as port:
            over_http(port, "/readyz")
            # The server goes on warming itself up.
            time.sleep(2)
            for question in own:
                path = paths[question.name].replace("<corpus>", corpus)
                if interface == "http":
                    ask = partial(over_http, port, path, question.given)
                else:
                    ask = partial(over_http, port, f"{path}?{urlencode(question.given, doseq=True)}")
                yield timed(question, interface, ask, clock)


def report(timings: list[Timing]) -> None:
    print(f"{'first ms':>9} {'later ms':>9}  {'what':20} {'through':8} pair")
    for first, later, name, interface, band, refusal in sorted(timings, key=lambda t: (bool(t.refusal), -t.first_ms)):
        times = f"{first:9,.1f} {'' if later is None else f'{later:,.1f}':>9}"
        print(f"{times}  {name:20} {interface:8} {band:9}{refusal and f'refused: {refusal[:90]}'}")


def _is_enough(times: list[float], interface: str) -> bool:
    """What is slow is asked less often, so that the whole sweep takes a few minutes."""
    if interface == "command" or sum(times) > 5000:
        return bool(times)
    return len(times) > (1 if sum(times) > 1000 else LATER_TIMES)


def _table(header: str, rows: list[Any]) -> str:
    return "".join(f"{line}\n" for line in [header, *(",".join(f'"{cell}"' for cell in row) for row in rows)])


def _cpu_seconds() -> float:
    """Of this process and those under it, in hundredths of a second. A fork that ran SQL is not counted."""
    own, others = psutil.Process(), 0.0
    for child in own.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            others += sum(child.cpu_times()[:2])
    return time.process_time() + sum(own.cpu_times()[2:4]) + others


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a treebank to redraw, or with --corpus a warehouse")
    parser.add_argument("--corpus", help="a corpus of that warehouse; it should have the fields genre and year")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1, 10], help="millions of tokens")
    parser.add_argument("--only", nargs="+", help="names of operations or pages")
    parser.add_argument("--through", nargs="+", choices=INTERFACES, default=INTERFACES)
    parser.add_argument("--bands", nargs="+", choices=BANDS, default=BANDS, help="which of the three pairs")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a machine that is busy")
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    if options.corpus:
        with tempfile.TemporaryDirectory() as scratch:
            report(list(sweep(options.folder, options.corpus, options, Path(scratch))))
        return
    for millions in options.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            file, warehouse = write_corpus(options.folder, Path(scratch, "c.conllu"), millions * 10**6), f"{scratch}/w"
            print(
                f"\n{millions}M tokens: {cost_of(LIGHTVERB, 'ingest', file, '--corpus', 'c', '--warehouse', warehouse)}"
            )
            # In a process of its own, which has imported and loaded nothing for the size before.
            more = [*(["--only", *options.only] if options.only else []), *(["--cpu"] if options.cpu else [])]
            more += ["--through", *options.through, "--bands", *options.bands]
            subprocess.run([sys.executable, __file__, warehouse, "--corpus", "c", *more], check=True)


if __name__ == "__main__":
    main()
