"""Hashes of values and of files."""

import hashlib
import json
import zlib
from pathlib import Path

# Part of the stored format. Checking one block takes about 25 microseconds.
BLOCK_BYTES = 2**16
_CRC_DIGITS = 8


def digest(*facts: object) -> str:
    """A hash of JSON values, to tell whether any of them has changed."""
    return hashlib.sha256(json.dumps(facts, sort_keys=True, default=str).encode()).hexdigest()


def sha256_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def running_crcs(path: Path) -> str:
    """In hexadecimal, the CRC-32 of the file up to the end of each block. Any run of blocks can be checked alone."""
    crc, crcs = 0, []
    with path.open("rb") as stream:
        while block := stream.read(BLOCK_BYTES):
            crc = zlib.crc32(block, crc)
            crcs.append(f"{crc:0{_CRC_DIGITS}x}")
    return "".join(crcs)


def crc_before(crcs: str, block: int) -> int:
    return int(crcs[(block - 1) * _CRC_DIGITS : block * _CRC_DIGITS], 16) if block else 0
