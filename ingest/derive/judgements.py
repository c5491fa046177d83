"""Keeps a corpus's tables of judgements in the warehouse, stores the view of them, and makes its mentions obey it."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from lightverb.analysis.detector.mentions import REVISION as DETECTION_REVISION
from lightverb.analysis.detector.model_file import parse_model, read_model
from lightverb.analysis.tables.loader import table_bytes
from lightverb.ingest.judgements.lemmas import Lemmas
from lightverb.ingest.judgements.overruling import overruled
from lightverb.ingest.judgements.places import Text
from lightverb.ingest.judgements.rulings import of_mentions, of_pairs, tally
from lightverb.ingest.judgements.table import parse_judgements
from lightverb.ingest.parts.files import read_frame, write_view
from lightverb.ingest.parts.rows import SENTENCE
from lightverb.ingest.workers.run import Run
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.files.checksums import digest
from lightverb.warehouse.files.integrity import checked_path, damaged_files
from lightverb.warehouse.language.inventory import load_inventory
from lightverb.warehouse.manifest import JUDGEMENTS_VIEW, NO_JUDGEMENTS, Corpus, JudgementsTable, Part, StoredFile
from lightverb.warehouse.writer import Destination

# Raise it when the same tables would give other rows or mentions.
_REVISION = 1
_LINES_SHOWN = 5
_REMARKS = {
    "unseen": "Judged, but with a word that the corpus lacks",
    "moved": "Followed to where their sentence now stands",
    "lost": "Without effect, since their sentence is changed, gone or not the only one that fits",
}


def with_tables(name: str, corpus: Corpus, asked: Sequence[str] | None, run: Run, notes: list[str]) -> Corpus:
    """`corpus` with a copy of the tables `asked` for, else of those that it has, as their files now are."""
    destination = run.writer.destination(name)
    damaged = {file.path for file in damaged_files(destination.root, [table.file for table in corpus.judgements])}
    copies = {table.location: table.file for table in corpus.judgements if table.file.path not in damaged}
    locations = [table.location for table in corpus.judgements] if asked is None else list(dict.fromkeys(asked))
    if NO_JUDGEMENTS in locations and len(locations) > 1:
        raise LightverbError(f"Name either tables of judgements or {NO_JUDGEMENTS}, not both.")
    tables = []
    for location in (location for location in locations if location != NO_JUDGEMENTS):
        copy = copies.get(location)
        if copy and not Path(location).exists():
            notes.append(f"The table of judgements {location} is gone, so the warehouse's copy of it was used.")
        else:
            copy = _copied(location, copy, destination)
        tables.append(JudgementsTable(location=location, file=copy))
    if dropped := [table.location for table in corpus.judgements if table.location not in locations]:
        notes.append(f"The judgements of {', '.join(dropped)} no longer apply.")
    return corpus.model_copy(update={"judgements": tuple(tables)})


def with_judgements(name: str, corpus: Corpus, run: Run, notes: list[str]) -> Corpus:
    """`corpus` with the view of its judgements."""
    files = [file for file in corpus.files if file.view != JUDGEMENTS_VIEW]
    if corpus.judgements:
        destination = run.writer.destination(name)
        files.append(_stored_view(corpus, destination))
        notes += _remarks(read_frame(destination.root, files[-1]), corpus)
    return corpus.model_copy(update={"files": tuple(files)})


def with_judged_mentions(corpus: Corpus, destination: Destination) -> Corpus:
    """`corpus`, whose instances are up to date, with mentions that obey its judgements."""
    if corpus.judgements and corpus.detector:
        judgements, language = read_frame(destination.root, corpus.file(JUDGEMENTS_VIEW)), _language_hash(corpus)
        parts = (_judged(part, corpus, judgements, language, destination) for part in corpus.parts)
    else:
        parts = (part.with_detected(part.detected) for part in corpus.parts)
    return corpus.model_copy(update={"parts": tuple(parts)})


def _language_hash(corpus: Corpus) -> str:
    return digest(corpus.profile.model_dump(mode="json"), load_inventory(corpus.language).write_csv())


def _copied(location: str, earlier: StoredFile | None, destination: Destination) -> StoredFile:
    content = table_bytes(Path(location))
    if earlier and earlier.sha256 == hashlib.sha256(content).hexdigest():
        return earlier
    # A faulty table stops the run before any source is read.
    parse_judgements(content, location)
    return destination.add("judgements_table", lambda copy: copy.write_bytes(content), suffix="table")


def _stored_view(corpus: Corpus, destination: Destination) -> StoredFile:
    root, parts = destination.root, corpus.text_parts
    tables = [(table.location, table.file.sha256) for table in corpus.judgements]
    recipe = digest(_REVISION, _language_hash(corpus), tables, [[file.sha256 for file in part.read] for part in parts])
    earlier = next((file for file in corpus.files if file.view == JUDGEMENTS_VIEW), None)
    if earlier and earlier.recipe == recipe:
        return earlier
    rows = [
        row
        for own in corpus.judgements
        for row in parse_judgements(checked_path(root, own.file).read_bytes(), own.location)
    ]

    def texts() -> Iterator[Text]:
        for part in parts:
            documents = read_frame(root, part.file("stored_documents"), ["document", "name", "path"])
            sentences = read_frame(root, part.file("stored_sentences"), [*SENTENCE, "name"])
            yield Text(documents, sentences, read_frame(root, part.file("stored_tokens")))

    words = [*SENTENCE, "position", "form", "lemma", "pos", "feats"]
    tokens = (read_frame(root, part.file("stored_tokens"), words) for part in parts)
    lemmas = Lemmas(rows, tokens, corpus.language, corpus.profile)
    found_in = dict(read_frame(root, earlier, ["address", "text"]).iter_rows()) if earlier else {}
    pairs = of_pairs(rows, lemmas, corpus.profile.syntax)
    # A corpus of counts has no text to look the words up in.
    pairs = pairs if parts else pairs.with_columns(status=pl.lit("ok"))
    judgements = pl.concat([pairs, of_mentions(rows, lemmas, texts(), corpus.profile, found_in)])
    return write_view(JUDGEMENTS_VIEW, judgements, destination, recipe)


def _judged(part: Part, corpus: Corpus, judgements: pl.DataFrame, language: str, destination: Destination) -> Part:
    if part.detected is None or corpus.detector is None:
        return part
    rulings = judgements.drop("status", "text", "file", "line", "address").filter(
        pl.col("document").is_in(_documents(part, destination.root)) | (pl.col("scope") == "pair")
    )
    instances = next(file for file in part.derived if file.view == "verb_noun_instances")
    recipe = digest(_REVISION, DETECTION_REVISION, language, part.detected.path, instances.sha256, rulings.write_csv())
    if part.mentions and part.mentions.recipe == recipe:
        return part
    root, model_file = destination.root, corpus.detector.model
    model = parse_model(read_model(checked_path(root, model_file)), model_file.path)
    tokens = read_frame(root, part.file("stored_tokens"))
    mentions = overruled(
        read_frame(root, part.detected), tokens, rulings, model, corpus.profile, read_frame(root, instances)
    )
    file = write_view("stored_mentions", mentions.sort(*SENTENCE, "mention"), destination, recipe)
    return part.model_copy(update={"mentions": file, "unjudged": part.detected})


def _documents(part: Part, root: Path) -> pl.Series:
    return read_frame(root, part.file("stored_documents"), ["document"])["document"].implode()


def _remarks(judgements: pl.DataFrame, corpus: Corpus) -> list[str]:
    remarks = [f"Judged {tally(judgements)}."]
    for status, remark in _REMARKS.items():
        if (rows := judgements.filter(status=status)).height:
            shown = rows.head(_LINES_SHOWN)["verb", "noun", "file", "line"].iter_rows()
            lines = ", ".join(f"{verb} {noun} ({file}, line {line})" for verb, noun, file, line in shown)
            more = f" and {rows.height - _LINES_SHOWN:,} more" if rows.height > _LINES_SHOWN else ""
            remarks.append(f"{remark}: {lines}{more}.")
    if corpus.has_tokens and corpus.detector is None:
        remarks.append(
            "With no detector, judgements shape only the lexicon. Add `--detector default` or `--detector list`."
        )
    return remarks
