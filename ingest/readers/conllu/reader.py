"""CoNLL-U, CoNLL-U Plus and PARSEME's .cupt."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from lightverb.ingest.readers import limits
from lightverb.ingest.readers.batch import Batch
from lightverb.ingest.readers.conllu.comments import NEWDOC, OpenFile, describe
from lightverb.ingest.readers.conllu.rows import (
    STANDARD_COLUMNS,
    comments_and_rows,
    comments_from,
    declarations,
    fault_of,
    parse_rows,
)
from lightverb.ingest.readers.cutting import Start, Stretch
from lightverb.ingest.readers.lines import Lines, Run
from lightverb.ingest.readers.pieces import Piece
from lightverb.ingest.readers.spacing import with_usual_spacing
from lightverb.ingest.readers.text import counted_blocks
from lightverb.warehouse.read_options import ReadOptions

EXTENSIONS = (".conllu", ".conllup", ".cupt", ".conll", ".conllx", ".conllulex")
BATCH_BYTES = 64 * 2**20

_FIRST_ROW = re.compile(r"(?:[ \t]*\n|#.*\n)*+(?:1|1-\d+|0\.1)(?:\t[^\t\n]*){5}\t(?:\d+|_)(?:\t[^\t\n]*){3}")
_BEFORE_ROWS = re.compile(rb"(?:[ \t]*\n|#.*\n)*+(.*)")
# Files that do not name their columns, by their first row. STREUSLE's .conllulex has nine more, which are not read.
_CORENLP = ("ID", "FORM", "LEMMA", "XPOS", "NER", "HEAD", "DEPREL")
_DIALECTS = {
    re.compile(r"1\t[^\t]+\t[^\t]+\t[^\t\w]*[A-Z$-]*\t[A-Z_-]+\t(?:\d+|_)\t[^\t]+"): _CORENLP,
    re.compile(r"(?:1|1-\d+)(?:\t[^\t]*){5}\t(?:\d+|_)(?:\t[^\t]+){12}"): (
        *STANDARD_COLUMNS,
        *(f"LEX{n}" for n in range(9)),
    ),
}
_HEADER = re.compile(rb"(?:#.*\n|[ \t]*\n)*")
_DOCUMENT_COMMENT = re.compile(rb"^#[ \t]*(?:newdoc|meta::).*\n", re.MULTILINE)
# A token row and the blank line after it.
_SENTENCE_END = re.compile(rb"^[^#\s].*\n[ \t]*\n", re.MULTILINE)


def recognises(head: str) -> bool:
    return bool(
        _FIRST_ROW.match(head)
        or _dialect(head.encode())
        or re.match(r"\s*#\s*(global\.columns|newdoc|sent_id)\b", head)
    )


def read(pieces: Sequence[Piece], options: ReadOptions) -> Iterator[Batch]:
    return read_runs(pieces, lambda piece: _runs(piece, options))


def read_runs(pieces: Sequence[Piece], runs_of: Callable[[Piece], Iterable[Run]]) -> Iterator[Batch]:
    # Small files are parsed together, since each parse has a fixed cost of some milliseconds.
    runs: list[Run] = []
    files: list[OpenFile] = []
    columns, size = STANDARD_COLUMNS, 0
    for piece in pieces:
        file, own_columns = OpenFile(piece), None
        for run in runs_of(piece):
            own_columns = own_columns or _first_columns(run)
            if runs and (own_columns != columns or size >= BATCH_BYTES):
                yield _parse(runs, files, columns)
                runs, files, size = [], [], 0
            runs.append(run)
            files.append(file)
            columns, size = own_columns, size + run.weight
    if runs:
        yield _parse(runs, files, columns)


def stretches(piece: Piece, options: ReadOptions) -> Iterator[Stretch]:
    """A cut may start at any sentence. Its preamble has the columns and the comments of the open document."""
    columns, open_name, header, sentences = None, None, None, 0
    for run in _runs(piece, options):
        columns = columns or _first_columns(run)
        preamble = f"# global.columns = {' '.join(columns)}\n".encode() + (header or b"")
        newdocs = dict(_newdocs(run.text))
        start = Start(run.first_line, preamble, sentences, open_name)
        yield Stretch(run.text, start, list(newdocs.values()), run.verbatim)
        offset = max(newdocs, default=0)
        if newdocs or header is None:
            open_name, header, sentences = newdocs.get(offset), _document_header(run.text, offset), 0
        sentences += _sentence_count(run, offset, columns)


def columns_of(piece: Piece, options: ReadOptions) -> tuple[str, ...]:
    return next((_first_columns(run) for run in _runs(piece, options)), STANDARD_COLUMNS)


def rows_among_lines(piece: Piece, options: ReadOptions) -> Iterator[bool]:
    """For each line of the file, whether it has fields, and is thus neither blank nor a comment."""
    columns = columns_of(piece, options)
    for run in _runs(piece, options):
        _, is_row = comments_and_rows(Lines([run]), columns)
        yield from is_row[: run.lines].tolist()


def _sentence_count(run: Run, offset: int, columns: tuple[str, ...]) -> int:
    if columns[0] == "ID":
        return run.text.count(b"\n1\t", offset) + run.text.startswith(b"1\t", offset)
    before = run.text.count(b"\n", 0, offset)
    rest = Run(run.piece, run.text[offset:], run.first_line + before, run.lines - before)
    _, tokens, _ = parse_rows(Lines([rest]), columns)
    return int((tokens["position"] == 1).sum())


def _parse(runs: Sequence[Run], files: Sequence[OpenFile], columns: tuple[str, ...]) -> Batch:
    lines = Lines(runs)
    comments, tokens, types = parse_rows(lines, columns)
    batch = describe(lines, files, comments, tokens, types)
    batch = replace(batch, tagset="penn") if columns == _CORENLP else batch
    return batch if "MISC" in columns else with_usual_spacing(batch)


def _runs(piece: Piece, options: ReadOptions) -> Iterator[Run]:
    """The piece's text, cut between sentences."""
    rest, line = piece.preamble, piece.first_line - piece.preamble.count(b"\n")
    verbatim = False
    for block, lines, verbatim in counted_blocks(piece, options.encoding):
        if b"\r" in block:
            # Windows makes CR CR LF of text that has CR LF already. Such a block is not verbatim in any case.
            block = block.replace(b"\r\n", b"\n")
        end = _last_sentence_end(block)
        if end:
            whole = rest.count(b"\n") + lines - block.count(b"\n", end)
            yield Run(piece, b"".join([rest, memoryview(block)[:end]]), line, whole, verbatim)
            line += whole
            rest = block[end:]
        else:
            rest += block
            if len(rest) > limits.LINE_BYTES:
                raise piece.error(line, f"no blank line ends the sentence in {limits.LINE_BYTES // 2**20} MB")
    if rest:
        yield Run(piece, rest, line, rest.count(b"\n"), verbatim)


def _last_sentence_end(block: bytes) -> int:
    for tail in (2**9, 2**14, len(block)):
        if ends := [found.end() for found in _SENTENCE_END.finditer(block, max(0, len(block) - tail))]:
            return ends[-1]
    return 0


def _comment_starts(text: bytes) -> np.ndarray:
    """To look at these is thrice as quick as a search for a word."""
    octets = np.frombuffer(text, np.uint8)
    starts = np.flatnonzero(octets == ord("#"))
    # The text ends with LF, so that is what comes before its first byte too.
    return starts[octets[starts - 1] == ord("\n")]


def _newdocs(text: bytes) -> Iterator[tuple[int, str]]:
    for start, line in comments_from("n", text, _comment_starts(text)):
        if found := NEWDOC.fullmatch(line.decode()):
            yield start, (found[1] or "").strip()


def _document_header(text: bytes, start: int) -> bytes:
    comments = _HEADER.match(text, start)
    return b"".join(_DOCUMENT_COMMENT.findall(comments[0])) if comments else b""


def _first_columns(run: Run) -> tuple[str, ...]:
    """Those of a piece that starts with `run`. `parse_rows` refuses any others."""
    if found := next(declarations(run.text, _comment_starts(run.text)), None):
        start, columns = found
        if fault := fault_of(columns, columns):
            raise run.piece.error(run.first_line + run.text.count(b"\n", 0, start), fault)
        return columns
    if run.piece.suffix == ".cupt":
        return (*STANDARD_COLUMNS, "PARSEME:MWE")
    return _dialect(run.text) or STANDARD_COLUMNS


def _dialect(text: bytes) -> tuple[str, ...] | None:
    row = found[1].decode() if (found := _BEFORE_ROWS.match(text)) else ""
    return next((columns for pattern, columns in _DIALECTS.items() if pattern.fullmatch(row)), None)
