"""Sets a corpus's damaged files aside, so that a run makes them again."""

import shutil
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import partial

from lightverb.ingest.parts.files import FileKey, files_in
from lightverb.ingest.parts.ledger import VIEW, Entry, read_ledger
from lightverb.ingest.workers.pool import run_tasks
from lightverb.warehouse.errors import Unavailable
from lightverb.warehouse.files.integrity import damaged_files
from lightverb.warehouse.manifest import Corpus, Part, StoredFile
from lightverb.warehouse.writer import Destination


@dataclass(frozen=True)
class Salvage:
    """What a run can still use of a stored corpus: all of it, unless files are damaged."""

    corpus: Corpus
    ledger: list[Entry]
    # The paths of the stored files that are damaged.
    damaged: set[str]
    # The source files whose stored rows are damaged.
    to_read_again: set[FileKey]
    # Whether the list of source files is itself damaged, so that every source must be read.
    lost_ledger: bool

    @property
    def vouched_ledger(self) -> list[Entry]:
        """With no hash for a file whose rows are damaged, so that it is read again."""
        return [entry._replace(sha256="") if entry.key in self.to_read_again else entry for entry in self.ledger]

    def check_mended(self, name: str, staying: Iterable[Entry], reads_all: bool) -> None:
        """Refuses a run that would list a file as read while its rows are lost."""
        if (self.lost_ledger and not reads_all) or any(entry.key in self.to_read_again for entry in staying):
            raise Unavailable(
                f"Stored rows of {name!r} are damaged, and this run does not read the files that they came from. "
                "Run `lightverb sync`, which reads all of its sources."
            )


def salvage(corpus: Corpus, destination: Destination, jobs: int) -> Salvage:
    root, name = destination.root, destination.corpus
    files = list(corpus.all_files())
    found = run_tasks(partial(damaged_files, root), (files[job::jobs] for job in range(jobs)), jobs)
    damaged = {file.path: file for own in found for file in own}
    if not damaged:
        return Salvage(corpus, read_ledger(root, corpus) if corpus.sources else [], set(), set(), lost_ledger=False)
    if spaces := [file.space for file in damaged.values() if file.space in corpus.imported_spaces]:
        raise Unavailable(
            f"The imported space {spaces[0]!r} of {name!r} is damaged, and no source holds it. Import it again with "
            "`lightverb vectors import --replace`, or remove it with `lightverb vectors drop`."
        )
    lost_ledger = corpus.file(VIEW).path in damaged
    ledger = [] if lost_ledger else read_ledger(root, corpus)
    sound = [] if lost_ledger else [part for part in corpus.parts if _are_sound(part.read, damaged)]
    to_read_again: set[FileKey] = set()
    for part in (part for part in corpus.parts if part not in sound):
        if part.table or _are_sound([part.file("stored_documents")], damaged):
            to_read_again |= files_in(root, part)
        else:
            to_read_again |= {entry.key for entry in ledger if entry.status == "read"}
    detector = corpus.detector
    if detector and detector.model.path in damaged:
        # No model has this hash, so the model is copied in again.
        detector = detector.model_copy(update={"model": detector.model.model_copy(update={"sha256": ""})})
    usable = {
        "parts": tuple(_without(part, damaged) for part in sound),
        "files": tuple(file for file in corpus.files if file.path not in damaged),
        "detector": detector,
    }
    return Salvage(corpus.model_copy(update=usable), ledger, set(damaged), to_read_again, lost_ledger)


def put_back(damaged: Collection[str], earlier: Corpus, rebuilt: Corpus, destination: Destination) -> None:
    """A file that was made again byte for byte also mends the earlier snapshots that share it, pinned ones included."""
    by_hash = {file.sha256: file for file in rebuilt.all_files()}
    for file in earlier.all_files():
        if file.path in damaged and (same := by_hash.get(file.sha256)):
            place, draft = destination.root / file.path, destination.scratch / file.sha256
            shutil.copyfile(destination.root / same.path, draft)
            place.parent.mkdir(parents=True, exist_ok=True)
            draft.replace(place)


def _are_sound(files: Iterable[StoredFile], damaged: Collection[str]) -> bool:
    return all(file.path not in damaged for file in files)


def _without(part: Part, damaged: Collection[str]) -> Part:
    detected = None if part.detected and part.detected.path in damaged else part.detected
    is_whole = _are_sound(filter(None, [part.mentions, part.unjudged]), damaged)
    usable = {
        "kept": part.kept if _are_sound(part.kept or (), damaged) else None,
        "derived": tuple(file for file in part.derived if file.path not in damaged),
        "index": None if part.index and part.index.path in damaged else part.index,
        "mentions": part.mentions if is_whole else detected,
        "unjudged": part.unjudged if is_whole else None,
    }
    return part.model_copy(update=usable)
