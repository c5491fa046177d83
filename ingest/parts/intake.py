"""Reads the new and changed files of a corpus on all cores, and accounts for every one."""

import math
import secrets
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath

from lightverb.ingest.parts.files import FileKey
from lightverb.ingest.parts.ledger import Entry
from lightverb.ingest.parts.metadata import path_fields
from lightverb.ingest.parts.read_task import Outcome, Reading, Task, read_task
from lightverb.ingest.readers.archives import is_archive, unpack
from lightverb.ingest.readers.companions import Companions, lesser_forms
from lightverb.ingest.readers.cutting import cut
from lightverb.ingest.readers.disk import DiskFile, printable
from lightverb.ingest.readers.formats import (
    BESIDE_ANNOTATED,
    COUNTS,
    LESSER_FORM,
    RAW_TEXT,
    READERS,
    SIDE_TABLE,
    Skip,
    choose_format,
)
from lightverb.ingest.readers.pieces import Piece
from lightverb.ingest.tagging.tag_words import listed_tags
from lightverb.ingest.workers.pool import PROCESS_BYTES
from lightverb.ingest.workers.run import Run
from lightverb.warehouse.errors import BadFile, LightverbError
from lightverb.warehouse.manifest import Part
from lightverb.warehouse.read_options import ReadOptions

# About a million tokens of CoNLL-U or XML.
TASK_BYTES = 56 * 2**20
_LEAST_TASK_BYTES = 4 * 2**20
# A spaCy pipeline is some hundred times slower than a reader.
_PIPELINE_SLOWDOWN = 50
# Raw text has ten times as many tokens as CoNLL-U of its size.
_RAW_TEXT_SLOWDOWN = 10
_USUAL_PACKING = 6


@dataclass(frozen=True)
class NewFiles:
    """The files of one source that must be read."""

    source: str
    files: Sequence[DiskFile]
    reading: Reading
    # Whether the source is one file, which the user thus named.
    named: bool
    # Whether it is a folder, whose files may describe one another.
    is_folder: bool = False
    # The size of its annotated files that need not be read again.
    annotated_bytes: int = 0

    def pieces(self, whole: Piece) -> Iterator[Piece]:
        """Those of one of its files, each with its companion."""
        scratch = self.reading.destination.scratch
        companions = Companions(whole, scratch)
        for piece in unpack(whole, scratch):
            yield replace(piece, companion=companions.of(piece)) if self.is_folder or piece.in_archive else piece

    def format_of(self, piece: Piece) -> str | Skip:
        options = self.reading.options
        if any(path.exists() and piece.location.samefile(path) for path in options.metadata.values()):
            return SIDE_TABLE
        if piece.path in self._lesser_forms:
            return LESSER_FORM
        return choose_format(piece, options, self.named and not piece.in_archive)

    @cached_property
    def _lesser_forms(self) -> set[str]:
        return lesser_forms(file.name for file in self.files)


class Intake:
    """Deals files out to workers as tasks, and gathers their parts and an entry for each file."""

    def __init__(self, sources: Sequence[NewFiles], run: Run, assumes_language: bool) -> None:
        """Where it `assumes_language`, since no one has named one, first sentences in another are refused."""
        self._sources, self._run, self._assumes_language = sources, run, assumes_language
        self._doubt: str | None = None
        self.parts: list[Part] = []
        self.entries: dict[FileKey, Entry] = {}
        # Bad files of which some rows may be in `parts`.
        self.withdrawn: set[FileKey] = set()
        self._matched: set[object] = set()
        self._unmarked = 0
        self._stray_tags: Counter[str] = Counter()
        self._unmatched_paths: list[str] = []
        self._sizes: dict[FileKey, int] = {}
        self._with_tokens: set[FileKey] = set()
        self._total = sum(_work(file, new.reading) for new in sources for file in new.files)
        rounds = math.ceil(self._total / (TASK_BYTES * run.workers)) or 1
        self._task_work = max(self._total / (rounds * run.workers), min(_LEAST_TASK_BYTES, TASK_BYTES))

    def read(self, corpus: str) -> None:
        done = 0
        alike: dict[int, list[NewFiles]] = {}
        for new in self._sources:
            alike.setdefault(id(new.reading), []).append(new)
        tasks = (task for sources in alike.values() for task in self._tasks(sources))
        tasks = (replace(task, refuses_foreign=self._assumes_language and not n) for n, task in enumerate(tasks))
        self._run.options.progress(f"{corpus}: reading", done, self._total)
        for outcome in self._run.map(read_task, tasks, processes=self._total > PROCESS_BYTES):
            self._record(outcome)
            done += outcome.task.size
            self._run.options.progress(f"{corpus}: reading", done, max(done, self._total))
        for key, entry in self.entries.items():
            if entry.status == "read" and key not in self._with_tokens:
                self.entries[key] = entry._replace(status="skipped", cause="it holds no tokens")
        self._withdraw_lesser_forms()
        self._withdraw_plain_text()
        if changed := [file for new in self._sources for file in new.files if file.has_changed()]:
            raise LightverbError(f"{changed[0].location} changed while it was read. Run again when it is complete.")

    def notes(self, whole: bool) -> list[str]:
        """What the reading found amiss. A value that no file has is worth a word only if the `whole` was read."""
        notes = []
        for options in (new.reading.options for new in self._sources if whole):
            tables = (path.name for path in options.metadata.values() if path not in self._matched)
            notes += [f"No row of the side table {name} matched." for name in tables]
            asked = ((key, value) for key, values in options.where.items() for value in values)
            notes += [f"Nothing has {k} = {v}." for k, v in asked if (k, v.lower()) not in self._matched]
        if paths := self._unmatched_paths:
            notes.append(f"--path-fields does not match {len(paths):,} of the files read, such as {paths[0]}.")
        if self._unmarked:
            notes.append(f"No sentence marks around {self._unmarked:,} of the tokens read: punctuation split them.")
        if strays := self._stray_tags:
            tags = listed_tags(sorted(strays, key=lambda tag: (-strays[tag], tag)))
            notes.append(f"Unknown tags on {strays.total():,} of the tokens read, which count as X: {tags}.")
        if self._doubt:
            notes.append(self._doubt)
        raw = {entry.source for entry in self.entries.values() if entry.format in RAW_TEXT and entry.status == "read"}
        if any(new.source in raw and not new.reading.options.pipeline for new in self._sources):
            notes.append("Raw text was tagged by the built-in tagger. spaCy would add a parse: see --pipeline.")
        return list(dict.fromkeys(notes))

    def _withdraw_lesser_forms(self) -> None:
        """What an archive holds is known only once it is read."""
        read: dict[str, list[str]] = {}
        for entry in self.entries.values():
            if entry.status == "read":
                read.setdefault(entry.source, []).append(entry.path)
        for source, paths in read.items():
            for path in lesser_forms(paths):
                self._withdraw(self.entries[source, path], LESSER_FORM)

    def _withdraw(self, entry: Entry, skip: Skip) -> None:
        self.entries[entry.key] = entry._replace(format=None, status="skipped", cause=skip.cause)
        self.withdrawn.add(entry.key)

    def _withdraw_plain_text(self) -> None:
        """Annotated corpora come with notes, or with their own text once more as .txt, and neither may count."""
        read = [entry for entry in self.entries.values() if entry.status == "read"]
        plain = [entry for entry in read if entry.format == "text"]
        annotated = [entry for entry in read if entry.format != "text"]
        surplus = Counter({new.source: new.annotated_bytes for new in self._sources})
        for entry in read:
            surplus[entry.source] += self._sizes[entry.key] * (-1 if entry.format == "text" else 1)
        stems = {_stem(entry.path) for entry in annotated}
        unasked = {new.source for new in self._sources if not _asks_for_text(new.reading.options)}
        for entry in plain:
            if entry.source in unasked and (surplus[entry.source] > 0 or _stem(entry.path) in stems):
                self._withdraw(entry, BESIDE_ANNOTATED)

    def _tasks(self, sources: Sequence[NewFiles]) -> Iterator[Task]:
        """`sources` are read in the same way, so one task may take files of several."""
        reading = sources[0].reading
        held: dict[str, list[Piece]] = {}
        sizes: dict[str, int] = {}
        for form, piece in (found for new in sources for file in new.files for found in self._pieces(new, file)):
            held.setdefault(form, []).append(piece)
            sizes[form] = sizes.get(form, 0) + _piece_work(piece, reading)
            if sizes[form] >= self._task_work or piece.is_cut or form == COUNTS:
                yield Task(reading, form, held.pop(form), sizes.pop(form))
        for form, pieces in held.items():
            yield Task(reading, form, pieces, sizes[form])

    def _pieces(self, new: NewFiles, file: DiskFile) -> Iterator[tuple[str, Piece]]:
        whole = Piece(new.source, file.name, file.location, printable(file.location))
        entry = Entry(new.source, file.name, file.name, file.sha256, file.size, None, "skipped", "it is empty")
        known = len(self.entries)
        try:
            for piece in new.pieces(whole):
                yield from self._cuts(new, piece, entry._replace(path=piece.path))
        except BadFile as fault:
            members = [key for key, other in self.entries.items() if key[0] == new.source and other.file == file.name]
            for key in members:
                del self.entries[key]
            self.withdrawn.update(members)
            self._set_aside(entry, fault, new.reading)
        else:
            if len(self.entries) == known:
                self.entries[entry.key] = entry

    def _cuts(self, new: NewFiles, piece: Piece, entry: Entry) -> Iterator[tuple[str, Piece]]:
        options, scratch = new.reading.options, new.reading.destination.scratch
        is_copy = piece.in_archive
        try:
            form = new.format_of(piece)
            if isinstance(form, Skip):
                self.entries[entry.key] = entry._replace(cause=form.cause)
            else:
                entry = self.entries[entry.key] = entry._replace(format=form, status="read", cause=None)
                self._sizes[entry.key] = piece.location.stat().st_size
                if options.path_fields and not path_fields(piece, options.path_fields):
                    self._unmatched_paths.append(piece.path)
                if form == COUNTS or _piece_work(piece, new.reading) < 1.5 * self._task_work:
                    yield form, piece
                    return
                folder = scratch / secrets.token_hex(8)
                folder.mkdir()
                stretches = READERS[form].stretches(piece, options)
                for part in cut(piece, stretches, folder, int(self._task_work / _slowdown(piece.path, new.reading))):
                    is_copy &= part.is_cut
                    yield form, part
        except BadFile as fault:
            self._set_aside(entry, fault, new.reading)
        if is_copy:
            piece.location.unlink()

    def _record(self, outcome: Outcome) -> None:
        for piece in outcome.task.pieces:
            if piece.location.is_relative_to(self._run.writer.scratch):
                piece.location.unlink()
        self.parts += outcome.parts
        self._unmarked += outcome.unmarked
        self._stray_tags += outcome.stray_tags
        self._with_tokens |= outcome.with_tokens
        self._matched |= outcome.matched
        if outcome.doubt and not self._doubt:
            place = f"the files from {outcome.task.pieces[0].label} on"
            self._doubt = f"{outcome.doubt} It was counted as if it were; check the --language of {place}."
        for key, fault in outcome.faults.items():
            entry = self.entries.get(key)
            if entry and entry.status != "bad":
                self._set_aside(entry, fault, outcome.task.reading)

    def _set_aside(self, entry: Entry, fault: BadFile, reading: Reading) -> None:
        if not reading.skip_bad:
            raise fault
        cause = fault.cause if fault.line is None else f"line {fault.line}: {fault.cause}"
        self.entries[entry.key] = entry._replace(status="bad", cause=cause)
        self.withdrawn.add(entry.key)


def _asks_for_text(options: ReadOptions) -> bool:
    return bool(options.pipeline or options.lexicon or options.text_column or options.input_format)


def _stem(path: str) -> PurePosixPath:
    return PurePosixPath(path.removesuffix(".gz")).with_suffix("")


def _slowdown(name: str, reading: Reading) -> int:
    if reading.options.pipeline:
        return _PIPELINE_SLOWDOWN
    may_be_raw = name.lower().removesuffix(".gz").endswith(".txt") and not reading.options.columns
    return _RAW_TEXT_SLOWDOWN if may_be_raw or reading.options.text_column else 1


def _work(file: DiskFile, reading: Reading) -> int:
    """A guess at the effort of reading it, in bytes of plain CoNLL-U."""
    packed = file.name.lower().endswith(".gz") or (is_archive(file.name) and not file.name.lower().endswith(".tar"))
    return file.size * (_USUAL_PACKING if packed else 1) * _slowdown(file.name, reading)


def _piece_work(piece: Piece, reading: Reading) -> int:
    size = piece.span[1] if piece.span else piece.location.stat().st_size
    return size * (_USUAL_PACKING if piece.gzipped else 1) * _slowdown(piece.path, reading)
