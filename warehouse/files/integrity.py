"""Checks a stored file before it is read. Only what will be read is checked, and a process checks it once a day."""

import os
import threading
import time
import zlib
from collections.abc import Iterable
from math import ceil
from pathlib import Path

from cachetools import LRUCache

from lightverb.warehouse.errors import Damaged
from lightverb.warehouse.files.checksums import BLOCK_BYTES, crc_before, sha256_of
from lightverb.warehouse.manifest import StoredFile

_REMEMBERED_FILES = 2**14
_DAY_SECONDS = 24 * 60 * 60
_READ_BYTES = 2**20

# For each stamp, a byte for each block of the file: 0 until it has been found whole. A trusted file has none.
_checked = LRUCache[str, bytearray](_REMEMBERED_FILES)
_lock = threading.Lock()


def checked_path(root: Path, file: StoredFile, start: int = 0, stop: int | None = None) -> Path:
    """The file's path, once its bytes from `start` to `stop` are known to be as they were written."""
    if fault := _fault(root, file, start, file.bytes if stop is None else stop):
        raise _damage(file, fault)
    return root / file.path


def check_present(root: Path, file: StoredFile) -> None:
    """Only that it is there and has its size."""
    if fault := _read_fault(root, file, range(0)):
        raise _damage(file, fault)


def damaged_files(root: Path, files: Iterable[StoredFile], afresh: bool = False) -> dict[StoredFile, str]:
    """Each damaged file with its fault. With `afresh`, all are read and held to their SHA-256, whatever is known."""
    faults = {file: _fault_afresh(root, file) if afresh else _fault(root, file, 0, file.bytes) for file in files}
    return {file: fault for file, fault in faults.items() if fault}


def _damage(file: StoredFile, fault: str) -> Damaged:
    return Damaged(
        f"The corpus {file.corpus!r} is damaged: {file.path} {fault}. Restore that file from a backup, "
        f"or run `lightverb sync --corpus {file.corpus}` to make it again from the sources.",
        {"corpus": file.corpus},
    )


def stamp(root: Path, file: StoredFile) -> str:
    """Changes when the file is written or replaced; and every day, since a failing disk leaves no such trace."""
    try:
        # A search asks this of every part, and joining paths would take most of the time.
        found = os.stat(f"{root}/{file.path}")  # noqa: PTH116
    except OSError:
        return ""
    facts = (found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns, int(time.time() // _DAY_SECONDS))
    return f"{file.sha256} {facts}"


def trust(stamps: Iterable[str]) -> None:
    """Takes the files with these stamps as whole: they were just written, or another process has checked them."""
    with _lock:
        _checked.update(dict.fromkeys(stamps, bytearray()))


def _fault(root: Path, file: StoredFile, start: int, stop: int) -> str | None:
    key, blocks = stamp(root, file), max(ceil(file.bytes / BLOCK_BYTES), 1)
    with _lock:
        checked = _checked.setdefault(key, bytearray(blocks)) if key else bytearray(blocks)
    asked = (start // BLOCK_BYTES, ceil(stop / BLOCK_BYTES)) if file.crcs else (0, blocks)
    first, last = checked.find(0, *asked), checked.rfind(0, *asked)
    if first < 0:
        return None
    fault = _read_fault(root, file, range(first, last + 1) if file.crcs else None)
    if not fault:
        checked[first : last + 1] = b"\1" * (last + 1 - first)
    return fault


def _fault_afresh(root: Path, file: StoredFile) -> str | None:
    if fault := _read_fault(root, file, None):
        with _lock:
            _checked.pop(stamp(root, file), None)
    return fault


def _read_fault(root: Path, file: StoredFile, blocks: range | None) -> str | None:
    """Without `blocks`, the whole file is held to its SHA-256."""
    path = root / file.path
    try:
        if path.stat().st_size != file.bytes:
            return "has the wrong size"
        is_whole = sha256_of(path) == file.sha256 if blocks is None else _blocks_match(path, file.crcs, blocks)
    except FileNotFoundError:
        return "is missing"
    except OSError as error:
        return f"cannot be read ({error.strerror})"
    return None if is_whole else "does not match its checksum"


def _blocks_match(path: Path, crcs: str, blocks: range) -> bool:
    crc, start, stop = crc_before(crcs, blocks.start), blocks.start * BLOCK_BYTES, blocks.stop * BLOCK_BYTES
    with path.open("rb") as stream:
        stream.seek(start)
        for place in range(start, stop, _READ_BYTES):
            crc = zlib.crc32(stream.read(min(_READ_BYTES, stop - place)), crc)
    return crc == crc_before(crcs, blocks.stop)
