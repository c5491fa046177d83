"""Reads and writes word2vec's text and binary formats."""

import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, cast

import numpy as np

from lightverb.analysis.vectors.space import Space
from lightverb.warehouse.drafts import draft_of
from lightverb.warehouse.errors import BadFile, TooLarge

Progress = Callable[[int, int], object]

# 4 GB, a little over word2vec's Google News vectors.
MAX_VALUES = 2**30
_LONGEST_LINE = 2**24
_HEADER = re.compile(rb"\s*(\d{1,18})\s+(\d{1,18})\s*")
# A space ends a word in these formats, so one inside a word is written as a no-break space.
_INNER_SPACE = "\N{NO-BREAK SPACE}"


def is_binary(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith(".bin")


def write_word2vec(space: Space, path: Path, binary: bool, progress: Progress) -> None:
    """The most frequent words first, as readers with a `limit` expect."""
    count, dimensions = len(space.words), len(space.dimensions)
    if count * dimensions > MAX_VALUES:
        raise TooLarge(
            f"{space.name!r} has {count:,} words of {dimensions:,} dimensions, and the format holds every zero. "
            "Build it with --svd, or query the view ppmi."
        )
    with (
        draft_of(path) as draft,
        gzip.open(draft, "wb", 6) if path.suffix.lower() == ".gz" else draft.open("wb") as stream,
    ):
        stream.write(f"{count} {dimensions}\n".encode())
        for done, row in enumerate(np.argsort(-space.frequencies, kind="stable").tolist()):
            vector = space.vector(row).astype("<f4")
            word = re.sub(r"\s", _INNER_SPACE, space.words[row]).encode()
            stream.write(b"%b %b\n" % (word, vector.tobytes() if binary else _as_text(vector)))
            if done % 1000 == 0:
                progress(done, count)


def read_word2vec(path: Path, binary: bool, limit: int | None, progress: Progress) -> tuple[list[str], np.ndarray]:
    """The first `limit` words and their vectors. Text may lack the header, as GloVe's does."""
    label, words, values = str(path), [], bytearray()
    try:
        with path.open("rb") as raw:
            stream = cast(io.BufferedReader, gzip.GzipFile(fileobj=raw)) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
            first = stream.readline(_LONGEST_LINE).removeprefix(b"\xef\xbb\xbf")
            header = _HEADER.fullmatch(first)
            if binary and not header:
                raise BadFile(label, 1, "word2vec's binary format starts with the numbers of words and dimensions")
            count, dimensions = map(int, header.groups()) if header else (0, len(first.split()) - 1)
            if dimensions < 1:
                raise BadFile(label, 1, "holds neither the numbers of words and dimensions nor a word and its vector")
            _refuse_size(label, max(min(count, limit or count), 1) * dimensions)
            rows = (
                _binary_rows(stream, dimensions, label)
                if binary
                else _text_rows(stream, first, bool(header), dimensions, label)
            )
            for word, vector in islice(rows, limit):
                words.append(word.replace(_INNER_SPACE, " "))
                values += vector
                if len(words) % 1000 == 0:
                    _refuse_size(label, len(words) * dimensions)
                    progress(raw.tell(), path.stat().st_size)
    except (OSError, EOFError, zlib.error) as error:
        raise BadFile(label, None, f"cannot be read ({getattr(error, 'strerror', None) or error})") from None
    if header and len(words) != limit and len(words) != count:
        raise BadFile(label, 1, f"the header says {count:,} words and the file has {len(words):,}; is it whole?")
    if not words:
        raise BadFile(label, None, "has no word")
    matrix = np.frombuffer(values, "<f4").reshape(len(words), dimensions)
    if faulty := np.flatnonzero(~np.isfinite(matrix.sum(axis=1, dtype=float))).tolist():
        raise BadFile(label, None, f"the vector of {words[faulty[0]]!r} holds NaN or infinity; remove it")
    return words, matrix


def _as_text(vector: np.ndarray) -> bytes:
    cells = [b"0"] * len(vector)
    # Nine digits bring back the same 32-bit number.
    for index, value in zip(np.flatnonzero(vector).tolist(), vector[vector != 0].tolist(), strict=True):
        cells[index] = b"%.9g" % value
    return b" ".join(cells)


def _text_rows(
    stream: BinaryIO, first: bytes, has_header: bool, dimensions: int, label: str
) -> Iterator[tuple[str, bytes]]:
    lines = chain([b"" if has_header else first], iter(lambda: stream.readline(_LONGEST_LINE), b""))
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            word, *cells = line.rsplit(None, dimensions)
            # Some of GloVe's words have spaces, but a number at the end of one is a value too many.
            if len(cells) != dimensions or re.search(rb"\s[-+]?\d+(\.\d+)?([eE][-+]?\d+)?$", word):
                raise ValueError
            with np.errstate(over="ignore"):
                vector = np.array(cells, "<f4")
            text = word.strip().decode()
        except ValueError:
            cause = f"expected a word in UTF-8 and {dimensions} numbers, separated by spaces"
            raise BadFile(label, number, f"{cause}; if the file is binary, say --binary") from None
        yield text, vector.tobytes()


def _binary_rows(stream: BinaryIO, dimensions: int, label: str) -> Iterator[tuple[str, bytes]]:
    while True:
        word = bytearray()
        while (byte := stream.read(1)) not in (b" ", b"") and len(word) < 10_000:
            word += byte
        if not byte and not word.strip():
            return
        vector = stream.read(4 * dimensions)
        # Digits and spaces read as floats too, and would pass for a vector.
        if (
            byte != b" "
            or len(vector) < 4 * dimensions
            or (dimensions > 2 and re.fullmatch(rb"[-+.\de\s]+", vector[:64]))
        ):
            raise BadFile(label, None, "is cut short, or not binary; if it is text, say --no-binary")
        # word2vec's own tool cuts long words in the middle of a character.
        yield word.strip().decode(errors="replace"), vector


def _refuse_size(label: str, values: int) -> None:
    if values > MAX_VALUES:
        raise BadFile(label, None, f"has over {MAX_VALUES:,} values; take its first words with --limit")
