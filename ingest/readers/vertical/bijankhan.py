"""The Bijankhan corpus of Persian: a word, which may hold spaces, then padding and its tag."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain

import numpy as np
import polars as pl

from lightverb.ingest.readers import limits
from lightverb.ingest.readers.batch import Batch
from lightverb.ingest.readers.cutting import Stretch, of_one_document
from lightverb.ingest.readers.lines import Run
from lightverb.ingest.readers.pieces import Piece
from lightverb.ingest.readers.text import text_blocks
from lightverb.ingest.readers.vertical.columns import Layout
from lightverb.ingest.readers.vertical.markup import tags_of
from lightverb.ingest.readers.vertical.rows import batches
from lightverb.ingest.readers.vertical.sentences import MARKS, with_positions
from lightverb.warehouse.read_options import ReadOptions

# Its files end in .txt, which is raw text's.
EXTENSIONS = ()
_TAG = re.compile(r"[A-Z]{1,7}(?:_[A-Z]{1,4})?")
# No other tag set has these.
_OWN_TAG = re.compile(r"DELM|N_(?:SING|PL)|V_(?:PA|PRS|PRE|SUB|AUX|IMP)|ADJ_(?:SIM|CMPR|SUP)")
# A # stands before each text and headline.
_LAYOUT = Layout(("form", "tag"), 2, has_entities=False, openers=("#",), tagset="bijankhan")
# All that the cutter tells apart. The first stands for any other word.
_FORMS = ("", *MARKS, *_LAYOUT.openers)


def recognises(head: str) -> bool:
    rows = [line.rsplit(None, 1) for line in head.split("\n") if line.strip()]
    rows = rows[:-1] if len(rows) > 1 and not head.endswith("\n") else rows
    tags = [row[1] for row in rows if len(row) == 2 and _TAG.fullmatch(row[1]) and "\t" not in row[0].strip()]
    return len(tags) >= 0.8 * len(rows) and any(map(_OWN_TAG.fullmatch, tags))


def read(pieces: Sequence[Piece], options: ReadOptions) -> Iterator[Batch]:
    return batches(chain.from_iterable(_runs(piece, options) for piece in pieces))


def stretches(piece: Piece, options: ReadOptions) -> Iterator[Stretch]:
    return of_one_document(_counted_texts(piece, options))


def _counted_texts(piece: Piece, options: ReadOptions) -> Iterator[tuple[bytes, int | None]]:
    blocks, text = text_blocks(piece, options.encoding), b""
    for block in blocks:
        text += block
        found = _last_fresh_start(text) if len(text) <= limits.LINE_BYTES else None
        if found is None:
            break
        end, sentences = found
        yield text[:end], sentences
        text = text[end:]
    yield from ((rest, None) for rest in chain([text], blocks))


def _last_fresh_start(text: bytes) -> tuple[int, int] | None:
    """The offset of the last sentence that starts with a word, which nothing earlier bears on, and how many precede it.

    None if a line is markup, which may end sentences too. Only lines that start as a mark does are looked at.
    """
    octets = np.frombuffer(text, np.uint8)
    starts = np.concatenate([[0], np.flatnonzero(octets == ord("\n")) + 1])
    first, second = octets[starts[:-1]], octets.take(starts[:-1] + 1, mode="clip")
    rows = np.flatnonzero(_doubtful_starts()[first, second])
    lines = [text[start:end] for start, end in zip(starts[rows].tolist(), starts[rows + 1].tolist(), strict=True)]
    fields = {line: [field.decode() for field in line.strip().rsplit(None, 1)] for line in set(lines)}
    if any(row and tags_of("\t".join(row)) is not None for row in fields.values()):
        return None
    numbers = {line: (_FORMS.index(row[0]) if row[0] in _FORMS else 0) if row else -1 for line, row in fields.items()}
    forms = np.zeros(len(first), np.int8)
    forms[rows] = [numbers[line] for line in lines]
    is_token = forms >= 0
    tokens = pl.DataFrame(
        {"form": pl.Series(_FORMS, dtype=pl.Enum(_FORMS)).gather(forms[is_token]), "offset": starts[:-1][is_token]}
    ).with_columns(first=pl.int_range(pl.len()) == 0, unmarked=True, glued=False)
    sentences = with_positions(tokens, _LAYOUT.openers).filter(position=1).with_row_index()
    fresh = sentences.filter(~pl.col("form").is_in(MARKS))
    return (fresh["offset"][-1], fresh["index"][-1]) if fresh.height else (0, 0)


@cache
def _doubtful_starts() -> np.ndarray:
    """By its first two bytes, whether a line may be blank, markup or a mark."""
    table = np.zeros((256, 256), bool)
    table[: ord(" ") + 1] = True
    for mark in (*_FORMS[1:], "<"):
        table[tuple(mark.encode()[:2])] = True
    return table


def _runs(piece: Piece, options: ReadOptions) -> Iterator[tuple[Run, Layout]]:
    """The text as that of a vertical file, line for line."""
    first_line = piece.first_line
    for block in text_blocks(piece, options.encoding):
        lines = block.split(b"\n")[:-1]
        for place, line in enumerate(lines):
            fields = line.strip().rsplit(None, 1)
            if len(fields) == 2:
                lines[place] = b"\t".join(fields)
            elif fields:
                cause = f"expected a word, spaces and a tag, found only {fields[0].decode()[:80]!r}"
                raise piece.error(first_line + place, cause)
            else:
                # Blank lines mark nothing in this format.
                lines[place] = b"<!-- -->"
        yield Run(piece, b"\n".join([*lines, b""]), first_line, len(lines)), _LAYOUT
        first_line += len(lines)
