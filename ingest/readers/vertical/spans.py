"""Where the tags and blank lines of a vertical file part its tokens into spans.

A span is the tokens between two boundaries: one sentence if the file says so, else perhaps several.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from lightverb.ingest.readers.batch import numbered_within
from lightverb.ingest.readers.lines import Lines
from lightverb.ingest.readers.pieces import Piece
from lightverb.ingest.readers.vertical.markup import NAMED_SENTENCE, Structure, Surroundings, Tag, tags_of
from lightverb.warehouse.files.parquet import numpy_array

# A tag, the piece that the next lines are from, or None for a blank line.
Mark = Tag | Piece | None


class Markup(NamedTuple):
    """What each line is, and the marks in their order: `distinct[numbers]`, of which each stands in one of `rows`."""

    is_token: np.ndarray
    is_glue: np.ndarray
    distinct: list[Mark]
    numbers: np.ndarray
    rows: np.ndarray
    # Of each mark, where it was a `NAMED_SENTENCE` and is now a bare tag.
    names: pl.Series


class OpenSpan(NamedTuple):
    """The span that a batch ends in, and how many of its tokens are held back for the next."""

    opener: Tag | None
    name: str | None
    surroundings: Surroundings
    held: int


@dataclass(frozen=True)
class Spans:
    """Each array has an entry for each span. A span may have no tokens."""

    lengths: np.ndarray
    # Whether a sentence's tag opens it, and whether one closes it.
    opened: np.ndarray
    closed: np.ndarray
    names: pl.Series
    # Each one's place in the two lists. Its mark matters only if it is `opened`.
    mark_numbers: np.ndarray
    surroundings_numbers: np.ndarray
    marks: list[Mark]
    surroundings: list[Surroundings]
    # Whether no boundary follows the last.
    ends_open: bool

    def left_open(self, held: int) -> OpenSpan:
        mark = self.marks[self.mark_numbers[-1]]
        return OpenSpan(
            mark if self.opened[-1] and isinstance(mark, Tag) else None, self.names[-1], self.around(-1), held
        )

    def around(self, span: int) -> Surroundings:
        return self.surroundings[self.surroundings_numbers[span]]


def markup_of(lines: Lines) -> Markup:
    rows = np.flatnonzero((lines.first_bytes == ord("<")) | (lines.first_bytes <= ord(" ")))
    written, written_codes = _distinct(lines.texts(rows))
    written = written.str.strip_chars(" \t\n")
    # Without their names, sentences' tags are as few as the others.
    names = written.str.extract(NAMED_SENTENCE)
    texts, codes = _distinct(written.set(names.is_not_null(), "<s>"))
    codes = codes[written_codes]
    of_lines: list[tuple[Mark, ...] | None] = [
        () if text == "<g/>" else tags_of(text) if text else (None,) for text in texts.to_list()
    ]
    is_token, is_glue = np.ones(len(lines), bool), np.zeros(len(lines), bool)
    is_token[rows] = np.array([marks is None for marks in of_lines])[codes]
    is_glue[rows] = texts.str.contains(r"<g ?/?>").to_numpy()[codes] & ~is_token[rows]
    # The blank line that `Lines` adds after each run stands for the piece of the next.
    run_ends = np.append(lines.first_rows[1:], len(lines)) - 1
    codes[np.searchsorted(rows, run_ends)] = len(of_lines) + np.arange(len(run_ends))
    of_lines += [(run.piece,) for run in (*lines.runs[1:], lines.runs[-1])]
    sizes = np.array([len(marks or ()) for marks in of_lines])
    counts = sizes[codes]
    numbers = np.repeat((np.cumsum(sizes) - sizes)[codes], counts) + numbered_within(counts) - 1
    distinct = [mark for marks in of_lines for mark in marks or ()]
    return Markup(
        is_token, is_glue, distinct, numbers, np.repeat(rows, counts), names.gather(np.repeat(written_codes, counts))
    )


def _distinct(texts: pl.Series) -> tuple[pl.Series, np.ndarray]:
    coded = texts.to_arrow().dictionary_encode()
    return pl.Series(coded.dictionary), numpy_array(coded.indices)


class SpanFinder:
    """Follows the marks from batch to batch."""

    def __init__(self, piece: Piece) -> None:
        self._structure = Structure(piece)

    def spans(self, markup: Markup, piece: Piece, earlier: OpenSpan | None) -> Spans:
        """`piece` is that of the first line. The `earlier` span's held tokens count before all others."""
        held = earlier.held if earlier else 0
        # Two marks come first: one that starts the earlier span again, and the piece.
        marks = [*markup.distinct, earlier and earlier.opener, piece]
        numbers = np.append([len(marks) - 2, len(marks) - 1], markup.numbers)
        tokens_before = np.searchsorted(np.flatnonzero(markup.is_token), markup.rows)
        # The tokens from each mark to the next.
        following = np.concatenate([[held], np.diff(tokens_before, prepend=0), [0]])
        opens, closes = (flags[numbers] for flags in _sentence_tags(marks))
        is_of_sentence = opens | closes

        # Sentences' tags are most of the marks. Each is a boundary, and only the last in a row bears on other marks.
        is_walked = ~(is_of_sentence & np.append(is_of_sentence[1:], False))
        is_walked[0] = False
        is_surrounding = is_walked & ((following > 0) | opens | np.append(~is_walked[1:], False))
        surroundings = [earlier.surroundings if earlier else self._structure.surroundings()]
        ends_span = []
        for number, surrounds in zip(numbers[is_walked].tolist(), is_surrounding[is_walked].tolist(), strict=True):
            ends_span.append(self._follow(marks[number]))
            if surrounds:
                surroundings.append(self._structure.surroundings())
        is_boundary = np.ones(len(numbers), bool)
        is_boundary[is_walked] = ends_span

        span, boundaries = np.cumsum(is_boundary) - 1, np.flatnonzero(is_boundary)
        # A span has the surroundings of its tag, or else of its first token.
        deciding = np.flatnonzero(opens | (following > 0))
        deciding = deciding[np.diff(span[deciding], prepend=-1) > 0]
        found = span[deciding]
        return Spans(
            lengths=np.add.reduceat(following, boundaries)[found],
            opened=opens[deciding],
            closed=np.append(closes[boundaries[1:]], False)[found],
            names=pl.concat([pl.Series([earlier and earlier.name, None], dtype=pl.String), markup.names])[deciding],
            mark_numbers=numbers[deciding],
            surroundings_numbers=np.cumsum(is_surrounding)[deciding],
            marks=marks,
            surroundings=surroundings,
            ends_open=span[-1] in found[-1:],
        )

    def _follow(self, mark: Mark) -> bool:
        """Whether it ends a span."""
        if isinstance(mark, Tag):
            return self._structure.follow(mark)
        if mark is None:
            return not self._structure.has_sentence_tags
        is_new = mark is not self._structure.piece
        if is_new:
            self._structure = Structure(mark)
        return is_new


def _sentence_tags(marks: list[Mark]) -> tuple[np.ndarray, np.ndarray]:
    """Which of the marks open a sentence, and which close one."""
    closes = [mark.closes if isinstance(mark, Tag) and mark.is_of_sentence else None for mark in marks]
    return np.array([flag is False for flag in closes]), np.array([flag is True for flag in closes])
