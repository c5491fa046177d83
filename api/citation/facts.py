"""All that a reader needs to get the same numbers from one corpus. Of a path, only its last name is told."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

import polars as pl

from lightverb.analysis.detector.model_file import parse_model, read_model
from lightverb.ingest.judgements.rulings import tally
from lightverb.warehouse.files.checksums import digest
from lightverb.warehouse.files.integrity import checked_path
from lightverb.warehouse.manifest import JUDGEMENTS_VIEW, LIST_DETECTOR, Corpus, Detector, Source
from lightverb.warehouse.plurals import counted
from lightverb.warehouse.snapshot import Snapshot

_DUPLICATES = {
    "keep": "Duplicates were kept.",
    "drop-documents": "Repeated documents were dropped.",
    "drop-sentences": "Repeated sentences were dropped.",
}
# The stored views behind lvc_score, beside the inventory.
_SCORE_INPUTS = ("noun_facts", "lvc_weights")


class Fact(NamedTuple):
    kind: str
    sentence: str
    # What it is about, with the hash of that.
    name: str | None = None
    sha256: str | None = None


def facts_of(snapshot: Snapshot, name: str) -> list[Fact]:
    corpus = snapshot.corpus(name)
    size = snapshot.table(name, "corpora").to_pylist()[0]
    tokens, sentences, documents = (counted(size[f"{unit}s"], unit) for unit in ("token", "sentence", "document"))
    held = f"{tokens} in {sentences} and {documents}" if corpus.has_tokens else "counts made elsewhere"
    facts = [Fact("corpus", f"The corpus {name} (language {corpus.language}) holds {held}.", name)]
    facts += [_source(own, source, snapshot) for own, source in corpus.sources.items()]
    if bad := snapshot.table(name, "source_files")["status"].to_pylist().count("bad"):
        facts.append(Fact("faulty files", f"Files set aside as faulty: {bad}."))
    taggers = sorted({source.tagger for source in corpus.sources.values() if source.tagger})
    facts += [Fact("tagger", f"Tags come from {tagger}.", tagger) for tagger in taggers]
    if corpus.has_tokens:
        facts.append(Fact("duplicates", _DUPLICATES[corpus.duplicates], corpus.duplicates))
        facts.append(Fact("parse", f"{size['parsed_sentences']:,} sentences have a parse."))
    facts += [*_profile(corpus), *_inventory(snapshot, name)]
    facts += [_detector(snapshot, corpus.detector)] if corpus.detector else []
    facts += _judgements(snapshot, name)
    spaces = corpus.all_spaces.items()
    return facts + [Fact("space", f"The vector space {own} has {settings.as_text()}.", own) for own, settings in spaces]


def _source(name: str, source: Source, snapshot: Snapshot) -> Fact:
    options = source.options
    unplaced = {
        "tagset": options.tagset and PurePath(options.tagset).name,
        "pipeline": options.pipeline and PurePath(options.pipeline).name,
        "metadata": {field: type(path)(path.name) for field, path in options.metadata.items()},
    }
    if options.lexicon and snapshot.allowed is not None and options.lexicon not in snapshot.allowed:
        unplaced["lexicon"] = "another corpus"
    how = options.model_copy(update=unplaced).described()
    read = "" if how == "{}" else f", with {how}"
    return Fact("source", f"It was read from {name} (SHA-256 {source.sha256}{read}).", name, source.sha256)


def _profile(corpus: Corpus) -> Iterator[Fact]:
    name = PurePath(corpus.profile_file).name if corpus.profile_file else "built-in"
    sha256, measures = digest(corpus.profile.model_dump(mode="json")), corpus.profile.measures
    yield Fact("profile", f"Its language profile is {name} (SHA-256 {sha256}).", name, sha256)
    yield Fact(
        "measures",
        f"FIGNESS and ACCEPT_LVC follow Fazly, Stevenson and North (2007), with 95% Wilson bounds, over the relations "
        f"{', '.join(measures.relations)}; the preferred patterns are {' or '.join(measures.pos_voices)}, "
        f"{' or '.join(measures.pos_numbers)}, with determiner {' or '.join(measures.pos_determiners)}; "
        f"the basic verbs are {', '.join(measures.basic_verbs) or 'not set'}.",
    )


def _inventory(snapshot: Snapshot, name: str) -> Iterator[Fact]:
    """An input's recipe is the hash of its rows, whichever corpus holds them."""
    recipes = {file.view: file.recipe for file in snapshot.corpus(name).files}
    if "inventory" in recipes and (rows := snapshot.table(name, "inventory").num_rows):
        sentence = f"The model-labelled inventory has {rows:,} rows (SHA-256 {recipes['inventory']})."
        yield Fact("inventory", sentence, "inventory", recipes["inventory"])
    if inputs := [recipes[view] for view in _SCORE_INPUTS if view in recipes]:
        sentence = f"The weights and noun facts of lvc_score have SHA-256 {digest(inputs)}."
        yield Fact("lvc_score", sentence, "lvc_score", digest(inputs))


def _detector(snapshot: Snapshot, detector: Detector) -> Fact:
    file, name = detector.model, PurePath(detector.location).name
    facts = snapshot.once(
        ("model facts", file.sha256),
        lambda: parse_model(read_model(checked_path(snapshot.root, file)), name).facts(),
    )
    shown = ", ".join(
        f"{fact} {value}" for fact, value in facts.items() if fact in ("method", "threshold") or "encoder" in fact
    )
    by = "the accepted pairs alone" if detector.location == LIST_DETECTOR else f"the model {name}"
    return Fact("detector", f"LVCs were detected by {by} ({shown}, SHA-256 {file.sha256}).", name, file.sha256)


def _judgements(snapshot: Snapshot, name: str) -> Iterator[Fact]:
    tables = snapshot.corpus(name).judgements
    for table in tables:
        file, sha256 = PurePath(table.location).name, table.file.sha256
        yield Fact("judgements", f"The judgements in {file} (SHA-256 {sha256}) were applied.", file, sha256)
    if tables:
        rows = pl.DataFrame(snapshot.table(name, JUDGEMENTS_VIEW))
        lost = rows.filter(status="lost").height
        unplaced = f"; {lost:,} of the mentions were not found, and have no effect" if lost else ""
        yield Fact("judged", f"Judged {tally(rows)}{unplaced}.")
