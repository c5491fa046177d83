"""One worker's share of reading: some pieces in, stored parts out."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import polars as pl

from lightverb.ingest.parts.batches import universal_batches
from lightverb.ingest.parts.counts import write_counts
from lightverb.ingest.parts.files import FileKey, write_parts
from lightverb.ingest.parts.metadata import filtered, with_metadata
from lightverb.ingest.parts.rows import Rows, to_rows
from lightverb.ingest.readers.formats import COUNTS
from lightverb.ingest.readers.pieces import Piece
from lightverb.ingest.tagging.language_check import Doubt
from lightverb.ingest.tagging.raw_text import Language
from lightverb.warehouse.errors import BadFile
from lightverb.warehouse.language.profile import Words
from lightverb.warehouse.manifest import Part
from lightverb.warehouse.read_options import ReadOptions
from lightverb.warehouse.writer import Destination


@dataclass(frozen=True)
class Reading:
    """How the files of one source become rows."""

    options: ReadOptions
    side_tables: Mapping[str, pl.DataFrame]
    words: Words
    language: Language
    skip_bad: bool
    destination: Destination


@dataclass(frozen=True)
class Task:
    """Pieces of one format for one worker. `size` is the effort, in bytes of plain CoNLL-U."""

    reading: Reading
    format: str
    pieces: Sequence[Piece]
    size: int
    # Whether text in another language is refused, and not only noted.
    refuses_foreign: bool = False


@dataclass
class Outcome:
    """The parts that a task stored, and what it found on the way."""

    task: Task
    parts: list[Part] = field(default_factory=list)
    # The files that held tokens, whether or not the filter kept them, and the faults set aside.
    with_tokens: set[FileKey] = field(default_factory=set)
    faults: dict[FileKey, BadFile] = field(default_factory=dict)
    # The paths of the side tables, and the fields and values of the filter, that matched anything.
    matched: set[object] = field(default_factory=set)
    unmarked: int = 0
    stray_tags: Counter[str] = field(default_factory=Counter)
    doubt: Doubt | None = None


def read_task(task: Task) -> Outcome:
    outcome = Outcome(task)
    pending = [task.pieces]
    while pending:
        pieces = pending.pop()
        counted = outcome.unmarked, outcome.stray_tags.copy()
        try:
            outcome.parts += _read(pieces, outcome) if pieces else []
        except BadFile as fault:
            bad = next((index for index, piece in enumerate(pieces) if piece.label == fault.file), None)
            if bad is None or not task.reading.skip_bad:
                raise
            outcome.unmarked, outcome.stray_tags = counted
            outcome.faults[pieces[bad].source, pieces[bad].path] = fault
            pending += [pieces[bad + 1 :], pieces[:bad]]
    return outcome


def _read(pieces: Sequence[Piece], outcome: Outcome) -> list[Part]:
    reading = outcome.task.reading

    def on_doubt(doubt: Doubt) -> None:
        if outcome.task.refuses_foreign:
            raise doubt.refusal()
        outcome.doubt = doubt

    language = replace(reading.language, on_doubt=on_doubt)
    if outcome.task.format != COUNTS:
        return write_parts(_rows(pieces, language, outcome), reading.destination)
    outcome.with_tokens.update((piece.source, piece.path) for piece in pieces)
    return [write_counts(piece, reading.options, reading.words, language, reading.destination) for piece in pieces]


def _rows(pieces: Sequence[Piece], language: Language, outcome: Outcome) -> Iterator[Rows]:
    reading = outcome.task.reading
    options = reading.options
    for batch in universal_batches(outcome.task.format, pieces, options, language):
        outcome.with_tokens.update(batch.documents.select("source", "path").rows())
        outcome.unmarked += batch.unmarked
        outcome.stray_tags.update(batch.stray_tags)
        added_fields = sum(table.width for table in reading.side_tables.values())
        for rows in to_rows(batch, reading.words).in_slices(added_fields):
            described, fields = with_metadata(rows, batch.pieces, options, reading.side_tables)
            kept, values = filtered(described, options.where)
            outcome.matched.update((options.metadata[field] for field in fields), values)
            yield kept
