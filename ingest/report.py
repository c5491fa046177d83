"""The closing report of an ingest: what the corpus now holds, and what is missing from it."""

from dataclasses import dataclass

import polars as pl

from lightverb.ingest.parts.ledger import Entry, read_ledger
from lightverb.ingest.plan.survey import Changes
from lightverb.warehouse.plurals import counted
from lightverb.warehouse.snapshot import Snapshot
from lightverb.warehouse.spaces import DEFAULT_SPACE

_FILES_SHOWN = 10
# The built-in profiles reach this on treebanks and on automatic parses, so less is a sign of another convention.
_USUAL_GOLD_SHARE = 0.8
_GOLD = {"mwe": "gold LVCs", "deprel": ":lvc relations"}


@dataclass(frozen=True)
class Report:
    """What a corpus holds after an ingest or a sync, and what that run did."""

    corpus: str
    snapshot: str
    changed: bool
    documents: int
    sentences: int
    tokens: int
    instances: int
    files: Changes
    set_aside: list[Entry]
    notes: list[str]

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def lines(self) -> list[str]:
        files = self.files
        counts = {
            "read": files.read,
            "unchanged": files.unchanged,
            "removed": files.removed,
            "waiting": files.waiting,
        }
        counts |= {status: sum(entry.status == status for entry in self.set_aside) for status in ("skipped", "bad")}
        lines = [
            f"{self.corpus}: {_texts(self.documents, self.sentences)}, {counted(self.tokens, 'token')}, "
            + counted(self.instances, "verb-noun instance"),
            "Files: " + ", ".join(f"{count:,} {what}" for what, count in counts.items() if count or what == "read"),
            *(f"  {entry.status} {entry.path}: {entry.cause}" for entry in self.set_aside[:_FILES_SHOWN]),
        ]
        if len(self.set_aside) > _FILES_SHOWN:
            lines.append("  The view skipped_files lists them all.")
        ending = (
            f"Published snapshot {self.snapshot}."
            if self.changed
            else f"Nothing changed: still snapshot {self.snapshot}."
        )
        lines += [f"The source {move.source!r} has moved from {move.old} to {move.new}." for move in files.moves]
        if files.mended:
            lines.append(f"Stored files that were missing or damaged, and were made again: {files.mended:,}.")
        return [*lines, *self.notes, ending]


def make_report(snapshot: Snapshot, name: str, changed: bool, changes: Changes) -> Report:
    sizes = snapshot.table(name, "corpora").to_pylist()[0]
    entries = [entry for entry in read_ledger(snapshot.root, snapshot.corpus(name)) if entry.status != "read"]
    notes = _about_tokens(snapshot, name, sizes) if sizes["tokens"] else _about_counts(sizes)
    if not snapshot.corpus(name).profile.measures.basic_verbs:
        notes.append(f"No profile lists the basic verbs of {sizes['language']!r}: ACCEPT_LVC needs them named.")
    return Report(
        name,
        snapshot.id,
        changed,
        *(sizes[column] for column in ("documents", "sentences", "tokens", "instances")),
        files=changes,
        set_aside=sorted(entries, key=lambda entry: entry.status),
        notes=[*notes, *changes.notes],
    )


def _texts(documents: int, sentences: int) -> str:
    return f"{counted(documents, 'document')}, {counted(sentences, 'sentence')}"


def _about_counts(sizes: dict) -> list[str]:
    notes = ["Counts alone: there are no sentences and no vectors."]
    return notes if sizes["words"] else [*notes, "No noun frequencies: ACCEPT_LVC is NULL."]


def _about_tokens(snapshot: Snapshot, name: str, sizes: dict) -> list[str]:
    corpus, words = snapshot.corpus(name), pl.DataFrame(snapshot.table(name, "word_array"))
    notes = []
    if corpus.duplicates != "keep":
        notes.append(f"Duplicates dropped: {_texts(corpus.dropped_documents, corpus.dropped_sentences)}.")
    if corpus.duplicates == "keep" or sizes["duplicate_sentences"]:
        hint = " --duplicates drop-documents drops them." if sizes["duplicate_documents"] else ""
        notes.append(f"Duplicates kept: {_texts(sizes['duplicate_documents'], sizes['duplicate_sentences'])}.{hint}")
    if missing := sizes["tokens_without_lemma"]:
        tokens = counted(missing, "token")
        notes.append(f"No lemma on {tokens}: their forms stand in, so their inflections count apart.")
    if (untagged := words.filter(pos="X")["frequency"].sum()) > sizes["tokens"] / 20:
        tokens = counted(int(untagged), "token")
        notes.append(f"No part of speech, or X, on {tokens}: they are in no space and no verb-noun pair.")
    if unparsed := sizes["sentences"] - sizes["parsed_sentences"]:
        outcome = (
            "their verb-noun instances come from tag patterns"
            if corpus.profile.patterns.rules
            else f"{corpus.language!r} has no tag patterns, so they give no verb-noun instances. A profile adds them"
        )
        notes.append(f"No parse in {counted(unparsed, 'sentence')}: {outcome}.")
    if sizes["tokens"] / sizes["sentences"] > 200:
        notes.append("Few or no sentence marks: windows and patterns run on across sentences.")
    if not snapshot.table(name, "cell_array", DEFAULT_SPACE).num_rows:
        notes.append("Too few frequent words for the default space: it has no vectors.")
    return notes + [_about_gold(row) for row in snapshot.table(name, "gold_coverage").to_pylist()]


def _about_gold(row: dict) -> str:
    marked_by, lvcs, instances, measured = (row[name] for name in ("marked_by", "lvcs", "instances", "counted"))
    note = f"Of {lvcs:,} {_GOLD[marked_by]} with one verb and one noun, "
    note += f"{instances:,} ({instances / lvcs:.0%}) became instances"
    if measured != instances:
        note += f", {measured:,} ({measured / lvcs:.0%}) in the relations that are counted"
    note += "."
    if measured < _USUAL_GOLD_SHARE * lvcs:
        note += " The profile may not fit this corpus's conventions: the view gold_instances shows what was missed."
    return note
