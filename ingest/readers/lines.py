"""The lines of a batch of text, held as one array, and traced back to their files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
import pyarrow as pa

from lightverb.ingest.readers.pieces import Piece
from lightverb.ingest.readers.text import count_lines, text_blocks
from lightverb.warehouse.errors import BadFile
from lightverb.warehouse.files.parquet import arrow_array


@dataclass(frozen=True, eq=False)
class Run:
    """Whole sentences of one piece."""

    piece: Piece
    text: bytes
    first_line: int
    # Whether this and all the text before it are the very bytes of the file.
    verbatim: bool = False
    # Where the text was rewritten from another format: the file's line for each of its own.
    origins: np.ndarray | None = None

    @cached_property
    def lines(self) -> int:
        return count_lines(self.text)


def rewritten_run(piece: Piece, lines: pl.DataFrame) -> Run:
    """From rows of `text`, each with the `line` of the file that it was made from. There is at least one."""
    text = lines["text"].str.join("\n").item().encode() + b"\n"
    return Run(piece, text, lines["line"][0], origins=lines["line"].to_numpy())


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
        self.first_rows = np.cumsum([0] + [run.lines + 1 for run in runs])[:-1]
        self._line_shifts = np.array([run.first_line for run in runs]) - self.first_rows
        self.data = b"\n".join([run.text for run in runs] + [b""])
        self.octets = np.frombuffer(self.data, np.uint8)
        # Where each line starts, and then the end.
        self.offsets = np.concatenate([[0], np.flatnonzero(self.octets == ord("\n")) + 1])
        self.first_bytes = self.octets.take(self.offsets[:-1])
        buffers = pa.py_buffer(self.offsets), pa.py_buffer(self.data)
        self.text = pa.LargeStringArray.from_buffers(len(self.first_bytes), *buffers)

    def run_of(self, rows: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.first_rows, rows, side="right") - 1

    def numbers(self, rows: np.ndarray) -> np.ndarray:
        if all(run.origins is None for run in self.runs):
            return rows + self._line_shifts[self.run_of(rows)]
        each = [np.arange(run.lines) + run.first_line if run.origins is None else run.origins for run in self.runs]
        return np.concatenate([np.append(numbers, 0) for numbers in each])[rows]

    def error(self, row: int, cause: str) -> BadFile:
        rows = np.array([row])
        return self.runs[self.run_of(rows)[0]].piece.error(int(self.numbers(rows)[0]), cause)

    def refuse(self, rows: pl.DataFrame, wrong: pl.Expr, cause: str) -> None:
        found = rows.filter(wrong)
        if found.height:
            first = found.row(0, named=True)
            raise self.error(first["row"], cause.format_map(first))

    def having(self, mask: np.ndarray) -> pl.DataFrame:
        return pl.DataFrame({"row": np.flatnonzero(mask), "text": pl.Series(self.text.filter(arrow_array(mask)))})
