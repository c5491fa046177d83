"""Formats that are vertical files in all but a few lines, and whose content says what their columns are."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import polars as pl

from lightverb.ingest.readers.lines import Run, line_frames, rewritten_run
from lightverb.ingest.readers.pieces import Piece
from lightverb.ingest.readers.vertical.columns import Layout

# Rows of `line` and `text`, a block at a time.
Frames = Iterable[pl.DataFrame]


@dataclass(frozen=True)
class Dialect:
    """A format that is read as a vertical file, once its lines are rewritten."""

    layout: Layout
    # Matches the head of such a file.
    recognises: Callable[[str], object]
    rewrite: Callable[[Frames], Frames] = iter

    def runs(self, piece: Piece, encoding: str) -> Iterator[tuple[Run, Layout]]:
        if piece.preamble:
            count = piece.preamble.count(b"\n")
            yield Run(piece, piece.preamble, piece.first_line - count, count), self.layout
        for lines in self.rewrite(line_frames(piece, encoding)):
            if lines.height:
                yield rewritten_run(piece, lines), self.layout
