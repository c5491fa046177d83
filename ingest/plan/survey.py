"""Compares a corpus's sources with what it holds: which files stay, and which must be read."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from lightverb.ingest.parts.files import files_in
from lightverb.ingest.parts.intake import NewFiles
from lightverb.ingest.parts.ledger import Entry
from lightverb.ingest.parts.read_task import Reading
from lightverb.ingest.plan.reading import prepare_reading, reading_fingerprint, tagger_fingerprint, tagger_name
from lightverb.ingest.plan.sources import Listing, Move
from lightverb.ingest.readers.companions import companion_paths, is_companion, sitting_of
from lightverb.ingest.readers.disk import DiskFile, printable
from lightverb.ingest.readers.formats import BESIDE_ANNOTATED, COUNTS, NOT_A_CORPUS_FILE, RAW_TEXT, SIDE_TABLE
from lightverb.ingest.workers.run import Run
from lightverb.warehouse.errors import LightverbError, StillCopying
from lightverb.warehouse.files.checksums import digest
from lightverb.warehouse.manifest import Corpus, Part, Source

_CAUSES_SHOWN = 3
_PASSED_OVER = {skip.cause for skip in (NOT_A_CORPUS_FILE, SIDE_TABLE, BESIDE_ANNOTATED)}


@dataclass
class Changes:
    """Numbers of files, and what else the run found."""

    read: int = 0
    unchanged: int = 0
    removed: int = 0
    waiting: int = 0
    # Stored files that were damaged, and were made again.
    mended: int = 0
    moves: list[Move] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Survey:
    """A shell's `*.conllu` makes thousands of sources, so all that they share is worked out once."""

    def __init__(self, name: str, corpus: Corpus, listings: Mapping[str, Listing], run: Run) -> None:
        self._name, self._corpus, self._listings, self._run = name, corpus, listings, run
        self._distinct = {listing.options.described(): listing.options for listing in listings.values()}
        self._fingerprints = {key: reading_fingerprint(options, name, run) for key, options in self._distinct.items()}

    def compare(self, ledger: Sequence[Entry], refold: bool, changes: Changes) -> tuple[list[Entry], list[NewFiles]]:
        """The listed sources' entries that still hold, and their files to read."""
        earlier, staying, new_files = _by_source(ledger), [], []
        readings: dict[tuple[str, bool], Reading] = {}
        for name, listing in self._listings.items():
            kept, files = self._compare_source(name, earlier[name], refold, changes)
            staying += kept
            if files:
                key = listing.options.described(), listing.skip_bad
                if key not in readings:
                    readings[key] = prepare_reading(listing, self._name, self._corpus, self._run)
                named = len(self._listings) == 1 and listing.location.is_file()
                annotated = {e.file: e.bytes for e in kept if e.status == "read" and e.format != "text"}
                is_folder = listing.location.is_dir()
                new_files.append(NewFiles(name, files, readings[key], named, is_folder, sum(annotated.values())))
        return staying, new_files

    def sources(self, entries: Sequence[Entry], parts: Sequence[Part]) -> dict[str, Source]:
        """The listed sources as they now are. One that gives nothing is an error: its disk may be unmounted."""
        own, sources = _by_source(entries), {}
        tagger = cache(lambda key, is_raw: tagger_name(self._distinct[key], self._corpus, is_raw))
        anything_read = any(entry.status == "read" for name in self._listings for entry in own[name])
        for name, listing in self._listings.items():
            _check_read(listing, own[name], anything_read)
            before = self._corpus.sources.get(name)
            sources[name] = Source(
                location=printable(listing.location),
                options=listing.options,
                reading=self._fingerprint(listing, own[name]),
                sha256=digest(sorted({(entry.file, entry.sha256) for entry in own[name] if entry.status == "read"})),
                tagger=tagger(listing.options.described(), any(entry.format in RAW_TEXT for entry in own[name])),
                skip_bad=listing.skip_bad or bool(listing.under and before and before.skip_bad),
                configured=listing.configured,
            )
        self._check_filters(parts)
        return sources

    def _fingerprint(self, listing: Listing, entries: Sequence[Entry]) -> str:
        """Another language or tagger is a reason to read raw text again, but not tagged files."""
        fingerprint = self._fingerprints[listing.options.described()]
        if listing.options.pipeline or not any(entry.format in RAW_TEXT for entry in entries):
            return fingerprint
        return digest(fingerprint, tagger_fingerprint(listing.options, self._corpus))

    def _compare_source(
        self, name: str, earlier: Sequence[Entry], refold: bool, changes: Changes
    ) -> tuple[list[Entry], list[DiskFile]]:
        listing, before = self._listings[name], self._corpus.sources.get(name)
        same_reading = before is not None and before.reading == self._fingerprint(listing, earlier)
        by_file: dict[str, list[Entry]] = {}
        for entry in earlier:
            by_file.setdefault(entry.file, []).append(entry)
        # A new way of reading applies to the whole source, whichever part of it was named.
        staying = [entry for entry in earlier if same_reading and not listing.covers(entry.file)]
        to_read, waiting, now = [], 0, time.time()
        hashes = {(file.name, file.sha256) for file in listing.files} ^ {(e.file, e.sha256) for e in earlier}
        changed = {name for name, _ in hashes if is_companion(name) or name.endswith(".ana.xml")}
        # A sitting's forms are weighed together.
        sittings = {sitting_of(name) for name, _ in hashes if listing.covers(name)} - {None}
        for file in listing.files:
            entries = by_file.get(file.name, [])
            if not listing.covers(file.name) and (same_reading or not entries):
                continue
            is_stale = not (entries and same_reading and file.sha256) or any(
                entry.sha256 != file.sha256
                or (entry.status == "bad" and not listing.skip_bad)
                or (refold and entry.format == COUNTS)
                or (changed and not changed.isdisjoint(companion_paths(file.name)))
                or (sittings and sitting_of(file.name) in sittings)
                for entry in entries
            )
            if not is_stale:
                staying += entries
                changes.unchanged += sum(entry.status == "read" for entry in entries)
            elif abs(now - file.status.st_mtime) < self._run.options.settle_seconds:
                # Without its hash, the next run reads it even if only the options have changed.
                staying += [entry if same_reading else entry._replace(sha256="") for entry in entries]
                waiting += 1
            else:
                to_read.append(file)
        if waiting and not to_read and not any(entry.status == "read" for entry in staying):
            raise StillCopying(f"The files of {listing.location} are still being copied.")
        changes.waiting += waiting
        return staying, to_read

    def _check_filters(self, parts: Sequence[Part]) -> None:
        filtered = {name: listing for name, listing in self._listings.items() if listing.options.where}
        root = self._run.writer.warehouse.root
        giving = {source for part in parts for source, _ in files_in(root, part)} if filtered else set()
        met = {listing.options.described() for name, listing in filtered.items() if name in giving}
        for name, listing in filtered.items():
            if name not in giving and (listing.location.is_dir() or listing.options.described() not in met):
                asked = " and ".join(f"{key} = {' or '.join(values)}" for key, values in listing.options.where.items())
                raise LightverbError(f"Nothing in {listing.location} has {asked}. Ingest it whole to see its metadata.")


def _by_source(entries: Iterable[Entry]) -> defaultdict[str, list[Entry]]:
    grouped = defaultdict(list)
    for entry in entries:
        grouped[entry.source].append(entry)
    return grouped


def _check_read(listing: Listing, entries: Sequence[Entry], anything_read: bool) -> None:
    if not entries:
        raise LightverbError(f"{listing.location} is empty. Is its disk mounted? Nothing was changed.")
    if any(entry.status == "read" for entry in entries):
        return
    # Among the files of a shell's `*`, a README or a bad file is set aside as it would be in a folder.
    is_set_aside = entries[0].status == "bad" or entries[0].cause in _PASSED_OVER
    if not (anything_read and is_set_aside and listing.location.is_file()):
        causes = Counter(entry.cause for entry in entries)
        examples = {entry.cause: entry.path for entry in reversed(entries)}
        listed = "; ".join(f"{examples[cause]}: {cause}" for cause, _ in causes.most_common(_CAUSES_SHOWN))
        raise LightverbError(f"{listing.location} gives no tokens, so nothing was changed. {listed}.")
