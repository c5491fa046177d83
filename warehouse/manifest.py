"""The stored format: what a snapshot's manifest holds.

A new field needs a default, so that earlier snapshots still open. A new stored view needs no field: its file joins
`Part.derived` or `Corpus.files`. A field that holds a file must be named in `Corpus.served_files`, or it is deleted.
"""

from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from lightverb.warehouse.errors import NotFound
from lightverb.warehouse.language.profile import Profile
from lightverb.warehouse.read_options import ReadOptions
from lightverb.warehouse.spaces import ImportedSpace, SpaceSettings

FORMAT = 2
NAME_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$"

# What names a detector, besides the path of a model.
SHIPPED_DETECTOR, ENCODER_DETECTOR, LIST_DETECTOR, NO_DETECTOR = DETECTOR_NAMES = "default", "encoder", "list", "none"

# The view of a corpus's judgements, and what is named in place of their tables to be rid of them.
JUDGEMENTS_VIEW, NO_JUDGEMENTS = "judgements", "none"

Duplicates = Literal["keep", "drop-documents", "drop-sentences"]


def _checked_time(text: str) -> str:
    if datetime.fromisoformat(text).tzinfo is None:
        raise ValueError("the time has no zone")
    return text


_Time = Annotated[str, AfterValidator(_checked_time)]


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class StoredFile(_Frozen):
    """One immutable file, holding rows of the definition `view`."""

    view: str
    space: str | None = None
    # Relative to the warehouse, and never out of it.
    path: Annotated[str, Field(pattern=r"^data(/[A-Za-z0-9][A-Za-z0-9_.-]*)+$")]
    sha256: str
    bytes: int
    # A hash of all that it was made from: a file with the same recipe need not be made again.
    recipe: str = ""
    # From `running_crcs`. Files of one block have none, nor have those of format 1.
    crcs: str = ""

    @property
    def corpus(self) -> str:
        return self.path.split("/")[-2]


class Part(_Frozen):
    """About a million tokens of one corpus, or one table of counts."""

    tokens: int
    # The rows as they were read.
    read: tuple[StoredFile, ...]
    # The same less duplicates, where there are some to drop.
    kept: tuple[StoredFile, ...] | None = None
    derived: tuple[StoredFile, ...] = ()
    # The LVCs of `read`: those that the detector found, as the user's judgements have them.
    mentions: StoredFile | None = None
    # The positional index of `inputs`. Parts in format 1 have none.
    index: StoredFile | None = None
    # The detector's own, where there are judgements, so that changing these needs no new detection.
    unjudged: StoredFile | None = None
    # The source and path of a table of counts.
    table: tuple[str, str] | None = None

    @property
    def inputs(self) -> tuple[StoredFile, ...]:
        return self.read if self.kept is None else self.kept

    @property
    def detected(self) -> StoredFile | None:
        return self.unjudged or self.mentions

    def with_detected(self, file: StoredFile | None) -> "Part":
        return self.model_copy(update={"mentions": file, "unjudged": None})

    def input(self, view: str) -> StoredFile:
        """The file of `view` as it is counted, less any dropped duplicates."""
        return next(file for file in self.inputs if file.view == view)

    def file(self, view: str) -> StoredFile:
        """The file of `view` as it was read."""
        return next(file for file in self.read if file.view == view)


class Source(_Frozen):
    """A file or folder that a corpus is read from."""

    location: str
    options: ReadOptions
    # A hash of the options and of the tag sets, models and tables that they name.
    reading: str
    # A hash of the path and content of every file.
    sha256: str
    # The tagger or pipeline that its text went through, with its version. Format 1 does not say.
    tagger: str = ""
    skip_bad: bool = False
    # Whether lightverb.toml listed it. Only such a source leaves when the file no longer does.
    configured: bool = False


class Detector(_Frozen):
    """The model that marked a corpus's LVCs."""

    # Where later runs look for a newer model.
    location: str
    model: StoredFile


class JudgementsTable(_Frozen):
    """One of the user's tables of accepted and refused pairs and mentions."""

    # Where later runs look for a newer one.
    location: str
    file: StoredFile


class Corpus(_Frozen):
    """All that a snapshot holds of one corpus: its settings, sources and files."""

    language: str
    profile: Profile
    # The user's own profile, so that a run that does not find lightverb.toml does not lose it.
    profile_file: str | None = None
    spaces: dict[str, SpaceSettings]
    # The settings file that set each space. Only a run with that file takes the space away again.
    space_files: dict[str, str] = {}
    imported_spaces: dict[str, ImportedSpace] = {}
    duplicates: Duplicates = "keep"
    detector: Detector | None = None
    judgements: tuple[JudgementsTable, ...] = ()
    dropped_documents: int = 0
    dropped_sentences: int = 0
    sources: dict[str, Source] = {}
    parts: tuple[Part, ...] = ()
    files: tuple[StoredFile, ...] = ()

    @property
    def text_parts(self) -> tuple[Part, ...]:
        """All but the tables of counts."""
        return tuple(part for part in self.parts if part.table is None)

    @property
    def has_tokens(self) -> bool:
        return any(part.table is None for part in self.parts)

    @property
    def tokens(self) -> int:
        """As they were read, with any duplicates."""
        return sum(part.tokens for part in self.parts)

    @property
    def all_spaces(self) -> dict[str, SpaceSettings | ImportedSpace]:
        return {**self.spaces, **self.imported_spaces}

    def file(self, view: str, space: str | None = None) -> StoredFile:
        for file in self.files:
            if (file.view, file.space) == (view, space):
                return file
        raise NotFound(f"The release that built this snapshot stored no {view}. `lightverb sync` builds one with it.")

    def served_files(self) -> Iterator[StoredFile]:
        for part in self.parts:
            yield from part.inputs
            yield from part.derived
            yield from filter(None, [part.mentions, part.index])
        yield from [self.detector.model] if self.detector else []
        yield from self.files

    def all_files(self) -> Iterator[StoredFile]:
        yield from self.served_files()
        yield from (table.file for table in self.judgements)
        for part in self.parts:
            yield from filter(None, [part.unjudged])
            if part.kept is not None:
                yield from part.read


class Manifest(_Frozen):
    """All that a snapshot holds. `records.py` says how it lies on disk."""

    id: str
    release: str
    # When it was written, to the microsecond. Format 1 does not say.
    written: str = ""
    corpora: dict[str, Corpus]
    # Empty if its record is damaged.
    sql: dict[str, str]
    # The corpora that are left out of `corpora` because their record is damaged, each with that record's name.
    unreadable: dict[str, str] = {}


class HistoryEntry(_Frozen):
    """One time that a snapshot was the current one."""

    model_config = ConfigDict(extra="forbid")

    snapshot: Annotated[str, Field(pattern=NAME_PATTERN)]
    at: _Time
    superseded: _Time | None = None


class State(_Frozen):
    """The one file that changes. Replacing it publishes a snapshot."""

    # A damaged key must not pass for a field that was left out.
    model_config = ConfigDict(extra="forbid")

    format: int = FORMAT
    # Oldest first.
    history: tuple[HistoryEntry, ...] = ()
    # Format 1 stored them here. Now each is a file, which an older copy of the state cannot take away.
    pins: dict[str, str] = {}

    @property
    def superseded(self) -> dict[str, str | None]:
        """Each snapshot, in the order of first publishing, with when it last ceased to be the current one."""
        return {entry.snapshot: entry.superseded for entry in self.history}

    def pins_of(self, snapshot: str, is_for_guest: bool) -> list[str]:
        """A pin names a whole snapshot, and may tell a guest of work on corpora that are not theirs."""
        return [] if is_for_guest else sorted(pin for pin, pinned in self.pins.items() if pinned == snapshot)

    def with_current(self, snapshot: str, at: str) -> "State":
        ended = [last.model_copy(update={"superseded": at}) for last in self.history[-1:]]
        return self.model_copy(update={"history": (*self.history[:-1], *ended, HistoryEntry(snapshot=snapshot, at=at))})
