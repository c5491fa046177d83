"""A piece is what a reader is given: one corpus file, or a run of whole sentences cut from a large one."""

import gzip
import hashlib
import io
import json
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path, PurePosixPath
from typing import BinaryIO, cast

from lightverb.ingest.readers import limits
from lightverb.warehouse.errors import BadFile

BLOCK_BYTES = 4 * 2**20
# The standard library takes four times as long to write base 32.
_BASE32_PAIRS = ["".join(pair) for pair in product("abcdefghijklmnopqrstuvwxyz234567", repeat=2)]


@dataclass(frozen=True)
class Piece:
    source: str
    # Relative to the source. An archive's member is "corpus.zip/folder/name".
    path: str
    # Where the bytes are: the file itself, or a scratch copy of a member or a cut.
    location: Path
    # The file as messages name it.
    label: str
    gzipped: bool = False
    in_archive: bool = False
    # The file that describes its speakers or documents.
    companion: "Piece | None" = None
    # The rest is set for a cut alone. Its bytes are UTF-8, whatever the file's are.
    first_line: int = 1
    # Lines to read before the cut's own: the column names and the header of the document it goes on with.
    preamble: bytes = b""
    sentences_before: int = 0
    names_before: Mapping[str | None, int] = field(default_factory=dict)
    is_cut: bool = False
    # The cut's first byte and its size, where it is a stretch of the file itself and not a copy.
    span: tuple[int, int] | None = None

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        """The unpacked bytes. A fault in reading them is raised as a `BadFile`."""
        try:
            if self.gzipped:
                with gzip.open(self.location) as unpacked:
                    allowance = UnpackAllowance(self.location.stat().st_size, self.label)
                    yield allowance.limit(cast(BinaryIO, unpacked))
            else:
                with self.location.open("rb") as stream:
                    yield io.BufferedReader(_Span(stream, *self.span)) if self.span else stream
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise self.error(None, f"the gzip data is damaged or cut short ({error})") from None
        except (PermissionError, FileNotFoundError) as error:
            raise self.error(None, f"cannot be read ({error.strerror})") from None

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.path.lower().removesuffix(".gz")).suffix

    def error(self, line: int | None, cause: str) -> BadFile:
        return BadFile(self.label, line, cause)


class DocumentIds:
    """Gives the documents of one piece, in order, ids that stay the same on re-ingestion."""

    def __init__(self, piece: Piece) -> None:
        self._file = json.dumps([piece.source, piece.path])[:-1]
        self._seen = dict(piece.names_before)

    def next(self, name: str | None) -> str:
        """The id of the next document, whose own id in the file is `name`. A repeated name gets a new id."""
        count = self._seen[name] = self._seen.get(name, 0) + 1
        identity = f"{self._file}, {json.dumps(name)}, {count}]"
        # Twelve characters are the most that DuckDB and Polars hold inline, which makes joins on ids quick.
        bits = int.from_bytes(hashlib.sha256(identity.encode()).digest()[:8])
        return "".join([_BASE32_PAIRS[bits >> shift & 1023] for shift in (54, 44, 34, 24, 14, 4)])


class UnpackAllowance:
    """How much a compressed file may still unpack to, over all its members."""

    def __init__(self, packed_bytes: int, label: str) -> None:
        self._label = label
        self._left = max(packed_bytes * limits.UNPACK_RATIO, limits.UNPACK_FLOOR_BYTES)

    def limit(self, stream: BinaryIO) -> BinaryIO:
        return io.BufferedReader(_Limited(stream, self), 2**16)

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            cause = f"unpacks to over {limits.UNPACK_RATIO} times its size; if that is right, unpack it first"
            raise BadFile(self._label, None, cause)


class _Limited(io.RawIOBase):
    def __init__(self, stream: BinaryIO, allowance: UnpackAllowance) -> None:
        self._stream, self._allowance = stream, allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # pyright: ignore[reportIncompatibleMethodOverride]
        data = self._stream.read(len(buffer))
        self._allowance.spend(len(data))
        buffer[: len(data)] = data
        return len(data)


class _Span(io.RawIOBase):
    def __init__(self, stream: io.BufferedReader, start: int, size: int) -> None:
        self._stream, self._left = stream, size
        stream.seek(start)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # pyright: ignore[reportIncompatibleMethodOverride]
        size = self._stream.readinto(buffer[: self._left])
        self._left -= size
        return size
