"""What many tests share: small corpora, and ways to ingest and query them."""

import json
import random
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from typer.main import get_command
from typer.testing import CliRunner

import lightverb.ingest
from lightverb.cli.app import make_app
from lightverb.ingest import jobs
from lightverb.ingest.derive.scope import stored_for
from lightverb.ingest.workers.run import RunOptions
from lightverb.warehouse.query.execution import run_query
from lightverb.warehouse.read_options import ReadOptions
from lightverb.warehouse.settings import Settings
from lightverb.warehouse.spaces import BUILT_IN_SPACES, DEFAULT_SPACE, SpaceSettings
from lightverb.warehouse.store import Warehouse

ROOT = Path(__file__).parent.parent
SAMPLE = Path(lightverb.ingest.__file__).with_name("sample") / "sample.conllu"
COMMAND = str(Path(sys.executable).with_name("lightverb"))
# Low enough that a few dozen sentences have vectors.
SMALL_SPACES = Settings(spaces={"default": SpaceSettings(min_count=2, window=2, min_sentence_length=3, skip=1)})


def _commands(command, name):
    inner = getattr(command, "commands", {}).items()
    return {full: last for own, sub in inner for full, last in _commands(sub, f"{name} {own}").items()} or {
        name: command
    }


# By their full names, such as `lightverb vectors show`.
COMMANDS = _commands(get_command(make_app()), "lightverb")

_COUNTS = ("corpora", "gold_coverage", "pattern_counts", "word_array", "word_frequencies")
_VERBS = ["take", "give", "make", "have", "see", "buy"]
_NOUNS = ["walk", "call", "look", "book", "bus", "care", "year", "minute", "café"]


def ingest(warehouse, paths, corpus="c", read=None, **settings):
    """`read` is a dict of reading options."""
    paths = [paths] if isinstance(paths, Path) else paths
    warehouse = Warehouse(warehouse) if isinstance(warehouse, Path) else warehouse
    settings.setdefault("options", RunOptions(jobs=1))
    return jobs.ingest(warehouse, corpus, paths, read_options=ReadOptions(**read) if read else None, **settings)


@contextmanager
def unscored():
    """Halves the time of a small ingest, for tests of what is read and counted: it stores no scores, and one space."""

    def stored_unscored(scope):
        return [view for view in stored_for(scope) if scope != "corpus" or view in _COUNTS]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("lightverb.ingest.derive.views.stored_for", stored_unscored)
        patch.setattr("lightverb.ingest.build.BUILT_IN_SPACES", {DEFAULT_SPACE: BUILT_IN_SPACES[DEFAULT_SPACE]})
        yield


def ingest_unscored(*arguments, **settings):
    with unscored():
        return ingest(*arguments, **settings)


def query(source, sql, *parameters):
    """The rows as tuples. `source` is a snapshot, a warehouse or its folder."""
    source = Warehouse(source) if isinstance(source, Path) else source
    snapshot = source.snapshot() if isinstance(source, Warehouse) else source
    with run_query(snapshot, sql, list(parameters) or None, threads=1) as reader:
        return list(zip(*(column.to_pylist() for column in reader.read_all().columns), strict=True))


def results(source, corpus="c"):
    """Every number that must not depend on how a corpus came to be stored."""
    views = ("corpora", "word_frequencies", "vocabulary", "ppmi", "exported_counts", "verb_noun_measures")
    rows = " UNION ALL ".join(f"SELECT r::VARCHAR FROM {view} AS r WHERE corpus = $1" for view in views)
    return query(source, f"FROM ({rows}) ORDER BY ALL", corpus)


def run(*arguments, warehouse, check=True, **options):
    """The real command, in a process of its own."""
    command = [COMMAND, *map(str, arguments), "--warehouse", str(warehouse)]
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    if check and done.returncode:
        pytest.fail(done.stderr)
    return done


def invoke(*arguments, warehouse=None, **options):
    """The command in this process, which is quicker. An error of ours is raised."""
    words = [*arguments, *(["--warehouse", warehouse] if warehouse else [])]
    result = CliRunner().invoke(make_app(words[0]), list(map(str, words)), catch_exceptions=False, **options)
    assert result.exit_code == 0, result.stderr
    return result


@contextmanager
def started(*arguments, log, **options):
    """The real command in the background, writing to the file `log`. It must end cleanly when told to."""
    with log.open("w") as out, subprocess.Popen([COMMAND, *map(str, arguments)], stderr=out, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
    assert process.returncode == 0, log.read_text()


@contextmanager
def serving(warehouse, log, *arguments):
    """The address of a real server on a free port."""
    with started("serve", "--port", 0, "--warehouse", warehouse, *arguments, log=log):
        yield until(lambda: re.search(r"http://\S+", log.read_text()), log)[0]


def until(condition, log=None):
    for _ in range(2400):
        if found := condition():
            return found
        time.sleep(0.05)
    return pytest.fail(log.read_text() if log else "It never happened.")


def fetch(address, body=None, headers=None):
    """The status and the JSON of a GET, or of a POST of `body`."""
    data, headers = body and json.dumps(body).encode(), {"Content-Type": "application/json", **(headers or {})}
    try:
        response = build_opener(ProxyHandler({})).open(Request(address, data, headers))
    except HTTPError as error:
        response = error
    with response:
        return response.status, json.load(response)


def conllu(*sentences):
    """Each sentence is tokens such as `took/take/VERB/0/root/Tense=Past`, separated by spaces."""
    lines = []
    for sentence in sentences:
        for position, token in enumerate(sentence.split(), 1):
            form, lemma, pos, head, deprel, feats = [*token.split("/"), *"_____"][:6]
            lines.append("\t".join([str(position), form, lemma, pos, "_", feats, head, deprel, "_", "_"]))
        lines.append("")
    return "\n".join(lines) + "\n"


def random_sentence(rng):
    verb, noun = rng.choice(_VERBS), rng.choice(_NOUNS)
    tokens = [f"{rng.choice(['I', 'We', 'She'])}/_/PRON/2/nsubj", f"{verb}/{verb}/VERB/0/root"]
    before = rng.choice([[], ["a/a/DET/@/det"], ["the/the/DET/@/det"], ["3/3/NUM/@/nummod"]])
    before += [f"{word}/{word}/ADJ/@/amod" for word in rng.sample(["long", "short", "good"], rng.randrange(3))]
    head = str(len(tokens) + len(before) + 1)
    tokens += [token.replace("@", head) for token in before]
    tokens.append(f"{noun}/{noun}/NOUN/2/obj/Number={rng.choice(['Sing', 'Sing', 'Plur'])}")
    tokens += rng.sample(["now/now/ADV/2/advmod", "oh/oh/INTJ/2/discourse", f"z{rng.random()}/_/ADV/2/advmod"], 2)
    return " ".join([*tokens, "././PUNCT/2/punct"])


def random_document(seed, sentences=8):
    rng = random.Random(seed)
    header = f"# newdoc id = d{seed}\n# meta::genre = {rng.choice(['news', 'talk'])}\n"
    return header + conllu(*(random_sentence(rng) for _ in range(sentences)))


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path
