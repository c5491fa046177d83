"""The operation `cite`."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import pyarrow as pa
from pydantic import Field

from lightverb.analysis.answer import Answer, Request
from lightverb.analysis.publishing.latex import escaped
from lightverb.api.citation.facts import Fact, facts_of
from lightverb.warehouse.errors import NotFound
from lightverb.warehouse.files.checksums import digest
from lightverb.warehouse.snapshot import Snapshot
from lightverb.warehouse.store import Warehouse

_PAPERS = Path(__file__).with_name("papers.bib")
_ROWS = pa.schema(dict.fromkeys(("corpus", "kind", "name", "sha256", "sentence"), pa.string()))
_METHODS = Fact(
    "papers",
    "Where they are used, LVC_SIM follows Taslimipoor, Fazly and Hamzeh (2012), the types of detected LVCs follow "
    "Vincze, Nagy T. and Zsibrita (2013), and the default space and duration scale de Huybrecht and Wiggins (2026).",
)
# BibTeX cuts a field of some thousands of characters, and a shell's pattern may make as many sources.
_MOST_SOURCES = 10


class CiteRequest(Request):
    corpus: list[str] = Field(default=[], max_length=1000, description="Only these corpora.")


def cite(snapshot: Snapshot, request: CiteRequest) -> Answer:
    """One row per fact. The settings `paragraph` and `bibtex` have them ready for a paper."""
    names = dict.fromkeys(request.corpus or snapshot.corpus_names)
    if not names:
        raise NotFound("There is nothing to cite yet. Ingest a corpus first.")
    by_corpus = {name: facts_of(snapshot, name) for name in names}
    state = Warehouse(snapshot.root).state()
    day = next(entry.at for entry in state.history if entry.snapshot == snapshot.id)[:10]
    pins = state.pins_of(snapshot.id, snapshot.is_for_guest)
    opening = _opening(snapshot, day, pins)
    facts = [(None, fact) for fact in opening]
    facts += [*((name, fact) for name, own in by_corpus.items() for fact in own), (None, _METHODS)]
    rows = pa.Table.from_pylist([{"corpus": name, **fact._asdict()} for name, fact in facts], _ROWS)
    settings = {
        "paragraph": " ".join(fact.sentence for _, fact in facts),
        "bibtex": _bibtex(snapshot, day, opening, by_corpus),
    }
    unpinned = f"This snapshot is not pinned. Keep it with `lightverb snapshots pin NAME --snapshot {snapshot.id}`."
    return Answer(snapshot.id, rows, settings, notes=[] if pins or snapshot.is_for_guest else [unpinned])


def _opening(snapshot: Snapshot, day: str, pins: Sequence[str]) -> list[Fact]:
    release, sql = snapshot.manifest.release, digest(snapshot.definitions.files)
    pinned = "".join(f", pinned as {pin}" for pin in pins)
    of_snapshot = f"They come from snapshot {snapshot.id} of {day}{pinned} (SQL definitions SHA-256 {sql})."
    return [
        Fact("release", f"Counts and scores were computed with lightverb {release}.", release),
        Fact("snapshot", of_snapshot, snapshot.id, sql),
    ]


def _bibtex(snapshot: Snapshot, day: str, opening: Sequence[Fact], by_corpus: Mapping[str, Sequence[Fact]]) -> str:
    title = "lightverb: corpus statistics for light verb constructions"
    entries = [_entry("lightverb", title=title, year=day[:4], note=" ".join(fact.sentence for fact in opening))]
    for name, facts in by_corpus.items():
        sources = [fact for fact in facts if fact.kind == "source"]
        said = [fact.sentence for fact in facts if fact.kind not in ("source", "measures", "space")]
        if len(sources) > _MOST_SOURCES:
            hashes = digest([(fact.name, fact.sha256) for fact in sources])
            said.insert(1, f"It was read from {len(sources):,} sources (SHA-256 of their list {hashes}).")
        else:
            said[1:1] = [fact.sentence for fact in sources]
        title = f"The corpus {name} in lightverb's snapshot {snapshot.id}"
        entries.append(_entry(f"lightverb-{name}", title=title, year=day[:4], note=" ".join(said)))
    return "\n".join([*entries, _PAPERS.read_text("utf-8")])


def _entry(key: str, title: str, year: str, note: str) -> str:
    """With no author, BibTeX sorts by `key`. A title's own braces keep its case."""
    fields = {"key": _text(key), "title": f"{{{_text(title)}}}", "year": year, "note": _text(note.removesuffix("."))}
    return "\n".join([f"@misc{{{key},", *(f"  {name} = {{{value}}}," for name, value in fields.items()), "}\n"])


def _text(text: str) -> str:
    # BibTeX counts a brace even after a backslash.
    braces = {r"\{": r"\textbraceleft{}", r"\}": r"\textbraceright{}"}
    return re.sub(r"\\[{}]", lambda brace: braces[brace[0]], escaped(text))
