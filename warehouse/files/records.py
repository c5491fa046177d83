"""A manifest on disk: a small file that names records, which snapshots share.

A record is the JSON of one corpus, of the SQL, or of a shelf of corpora. It is named by its hash, which also checks it.
"""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any
from weakref import WeakValueDictionary

from pydantic import BaseModel, Field

from lightverb.sql.definitions import shipped
from lightverb.warehouse.errors import NewerFormat, Unavailable
from lightverb.warehouse.files.checksums import digest
from lightverb.warehouse.files.layout import RECORD_DIGITS, Layout
from lightverb.warehouse.manifest import FORMAT, Corpus, Manifest
from lightverb.warehouse.release import RELEASE

# More corpora are spread over further shelves, so that a snapshot need not list all that have not changed.
SHELF_CORPORA = 128

Write = Callable[[Path, str], object]
RecordName = Annotated[str, Field(pattern=rf"^[0-9a-f]{{{RECORD_DIGITS}}}$")]


class _Shelf(BaseModel):
    corpora: dict[str, RecordName] = {}
    shelves: list[RecordName] = []


class _Head(_Shelf):
    """The manifest's own file, less its checksum."""

    format: int = FORMAT
    id: str
    release: str
    written: str
    sql: RecordName


class Records:
    """Reads and writes the manifests of one warehouse."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        # Snapshots that are open together share the corpora that are the same.
        self._corpora = WeakValueDictionary[str, Corpus]()

    def read_manifest(self, snapshot: str, used: set[str] | None = None) -> Manifest:
        """The names of its records are added to `used`."""
        try:
            fields = readable_fields(self._layout.manifest(snapshot).read_bytes())
            if fields["id"] != snapshot:
                raise ValueError("another snapshot's manifest")
            if fields["format"] == 1:
                return Manifest.model_validate(fields)
            if fields.pop("checksum") != digest(fields):
                raise ValueError("wrong checksum")
            return self._assembled(_Head.model_validate(fields), set() if used is None else used)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise Unavailable(
                f"The manifest of snapshot {snapshot} is {'missing' if isinstance(error, OSError) else 'damaged'}. "
                "Restore it from a backup, or run `lightverb snapshots repair` to go on from the latest whole snapshot."
            ) from None

    def write_records(self, manifest: Manifest, write: Write) -> str:
        """Writes those that are new or damaged. Gives the text of the manifest's own file."""
        store = partial(self._store, write)
        corpora = {name: store(corpus.model_dump_json()) for name, corpus in manifest.corpora.items()}
        shelf = _shelved(dict(sorted((manifest.unreadable | corpora).items())), store)
        sql = self.write_sql(manifest.sql, write)
        head = _Head(id=manifest.id, release=manifest.release, written=manifest.written, sql=sql, **shelf.model_dump())
        fields = head.model_dump()
        return json.dumps(fields | {"checksum": digest(fields)}, indent=1)

    def write_sql(self, files: dict[str, str], write: Write) -> str:
        return self._store(write, _sql_text(files))

    def is_whole(self, name: str) -> bool:
        try:
            self._read(name)
        except (OSError, ValueError):
            return False
        return True

    def _store(self, write: Write, text: str) -> str:
        name = _name_of(text.encode())
        if not self.is_whole(name):
            write(self._layout.record(name), text)
        return name

    def _assembled(self, head: _Head, used: set[str]) -> Manifest:
        records = dict(sorted(self._unshelved(head, used)))
        used.update(records.values(), [head.sql])
        corpora = {}
        for name, record in records.items():
            with suppress(OSError, ValueError):
                corpus = self._corpora.get(record) or Corpus.model_validate_json(self._read(record))
                corpora[name] = self._corpora[record] = corpus
        return Manifest(
            id=head.id,
            release=head.release,
            written=head.written,
            corpora=corpora,
            sql=self._sql(head.sql),
            unreadable={name: record for name, record in records.items() if name not in corpora},
        )

    def _sql(self, record: str) -> dict[str, str]:
        try:
            return json.loads(self._read(record))
        except (OSError, ValueError):
            return shipped().files if _name_of(_sql_text(shipped().files).encode()) == record else {}

    def _unshelved(self, shelf: _Shelf, used: set[str]) -> Iterator[tuple[str, str]]:
        yield from shelf.corpora.items()
        used.update(shelf.shelves)
        for record in shelf.shelves:
            yield from self._unshelved(_Shelf.model_validate_json(self._read(record)), used)

    def _read(self, name: str) -> bytes:
        text = self._layout.record(name).read_bytes()
        if _name_of(text) != name:
            raise ValueError("wrong checksum")
        return text


def readable_fields(text: bytes) -> dict[str, Any]:
    """The JSON of a manifest or the state, unless a later release wrote it."""
    fields = json.loads(text)
    if fields["format"] > FORMAT:
        raise NewerFormat(
            f"The warehouse is in format {fields['format']}, and lightverb {RELEASE} "
            f"reads up to format {FORMAT}. Upgrade lightverb."
        )
    return fields


def _shelved(corpora: dict[str, str], store: Callable[[str], str], depth: int = 0) -> _Shelf:
    if len(corpora) <= SHELF_CORPORA:
        return _Shelf(corpora=corpora)
    by_digit: dict[str, dict[str, str]] = {}
    for name, record in corpora.items():
        by_digit.setdefault(digest(name)[depth], {})[name] = record
    return _Shelf(shelves=[store(_shelved(group, store, depth + 1).model_dump_json()) for group in by_digit.values()])


def _sql_text(files: dict[str, str]) -> str:
    return json.dumps(files, sort_keys=True)


def _name_of(text: bytes) -> str:
    return hashlib.sha256(text).hexdigest()[:RECORD_DIGITS]
