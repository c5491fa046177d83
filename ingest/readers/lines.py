"""The lines of a batch of text, held as one array, and traced back to their files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
import pyarrow as pa

from lightverb.ingest.readers.pieces import Piece
from lightverb.ingest.readers.text import text_blocks
from lightverb.warehouse.errors import BadFile
from lightverb.warehouse.files.parquet import arrow_array

# Text of this size is searched within the processor's cache.
_SEARCHED_BYTES = 2**18
_LINE_BYTES = 64


@dataclass(frozen=True, eq=False)
class Run:
    """Whole sentences of one piece."""

    piece: Piece
    text: bytes
    first_line: int
    lines: int
    # Whether this and all the text before it are the very bytes of the file.
    verbatim: bool = False
    # Where the text was rewritten from another format: the file's line for each of its own.
    origins: np.ndarray | None = None

    @property
    def weight(self) -> int:
        """The bytes that it counts for in a batch. A line takes far more memory than its text."""
        return len(self.text) + _LINE_BYTES * self.lines


def rewritten_run(piece: Piece, lines: pl.DataFrame) -> Run:
    """From rows of `text`, each with the `line` of the file that it was made from. There is at least one."""
    text = lines["text"].str.join("\n").item().encode() + b"\n"
    return Run(piece, text, lines["line"][0], lines.height, origins=lines["line"].to_numpy())


def line_frames(piece: Piece, encoding: str) -> Iterator[pl.DataFrame]:
    """The piece's lines as rows of `line` and `text`, a block at a time."""
    first = piece.first_line
    for block in text_blocks(piece, encoding):
        texts = pl.Series([block[:-1].decode()]).str.split("\n").explode()
        yield pl.DataFrame({"text": texts}).with_columns(line=pl.int_range(first, first + len(texts)))
        first += len(texts)


class Lines:
    """The lines of several runs, numbered by `row`, with a blank one after each run."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self.runs = runs
        self.data = b"\n".join([run.text for run in runs] + [b""])
        self.octets = np.frombuffer(self.data, np.uint8)
        # Where each field ends, and which of the fields end their line.
        self.field_ends, last_fields = _field_ends(self.octets)
        self.first_fields = np.append(0, last_fields[:-1] + 1)
        # How many fields each line has.
        self.widths = last_fields - self.first_fields + 1
        # Where each line starts, and then the end.
        self.offsets = np.append(0, self.field_ends.take(last_fields) + 1)
        self.first_bytes = self.octets.take(self.offsets[:-1])
        buffers = pa.py_buffer(self.offsets), pa.py_buffer(self.data)
        self._text = pa.LargeStringArray.from_buffers(len(self), *buffers)
        self.first_rows = np.searchsorted(self.offsets, np.cumsum([0] + [len(run.text) + 1 for run in runs[:-1]]))

    def __len__(self) -> int:
        return len(self.first_bytes)

    def texts(self, rows: np.ndarray) -> pl.Series:
        """Each with its LF."""
        return pl.Series("text", self._text.take(arrow_array(rows)))

    def with_return(self, rows: np.ndarray) -> np.ndarray:
        """Which of `rows` have a carriage return."""
        returns = np.flatnonzero(self.octets == ord("\r")) if b"\r" in self.data else []
        return np.isin(rows, np.searchsorted(self.offsets, returns, "right") - 1)

    def run_of(self, rows: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.first_rows, rows, side="right") - 1

    def numbers(self, rows: np.ndarray) -> np.ndarray:
        """The lines of their files. `rows` are in order."""
        each_runs = np.split(rows, np.searchsorted(rows, self.first_rows[1:]))
        runs = zip(self.runs, self.first_rows.tolist(), each_runs, strict=True)
        return np.concatenate(
            [
                own + (run.first_line - first) if run.origins is None else run.origins[own - first]
                for run, first, own in runs
            ]
        )

    def error(self, row: int, cause: str) -> BadFile:
        rows = np.array([row])
        return self.runs[self.run_of(rows)[0]].piece.error(int(self.numbers(rows)[0]), cause)


def _field_ends(octets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The offsets of the tabs and LFs, which one search finds, and the places of the LFs among them."""
    ends, enders = [], []
    offset_type = np.int32 if len(octets) < 2**31 else np.int64
    for start in range(0, len(octets), _SEARCHED_BYTES):
        # A tab becomes 0 and an LF 1, and lower bytes wrap around.
        kinds = octets[start : start + _SEARCHED_BYTES] - ord("\t")
        found = np.flatnonzero(kinds <= 1)
        ends.append(np.add(found, start, dtype=offset_type))
        enders.append(kinds.take(found))
    return np.concatenate(ends), np.flatnonzero(np.concatenate(enders).view(bool))
