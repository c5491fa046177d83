"""One token a line between XML-like tags: CWB's .vrt, Sketch Engine's .vert and TreeTagger's output."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from lightverb.ingest.readers.batch import Batch
from lightverb.ingest.readers.column_contents import TAG, mostly
from lightverb.ingest.readers.cutting import Start, Stretch
from lightverb.ingest.readers.lines import Run
from lightverb.ingest.readers.pieces import Piece
from lightverb.ingest.readers.text import count_lines, read_head
from lightverb.ingest.readers.vertical import bijankhan, coca, parlamint
from lightverb.ingest.readers.vertical.columns import Layout
from lightverb.ingest.readers.vertical.dialect import Dialect
from lightverb.ingest.readers.vertical.layout import header_roles, laid_out_runs
from lightverb.ingest.readers.vertical.markup import Structure, Tag, tags_of
from lightverb.ingest.readers.vertical.rows import batches
from lightverb.warehouse.read_options import ReadOptions

EXTENSIONS = (".vrt", ".vert", ".vertical", ".tt")

# What may be a tag and the rest of its line, but for the lines that are most of them and never bear on a document.
_RARE_TAG = re.compile(rb"<(?!g/>\n|/?[sp](?: [^<\n]*)?>\n).*")


def recognises(head: str) -> bool:
    if "\t" not in head:
        return False
    if coca.DIALECT.recognises(head):
        return True
    lines = [line for line in re.split("[\r\n]", head) if line.strip()]
    rows = [line.rstrip().split("\t") for line in lines if tags_of(line) is None]
    has_tags = len(rows) < len(lines)
    # The head may end in the middle of a line.
    rows = rows[:-1] if len(rows) > 1 and not head.endswith("\n") else rows
    if not rows or bijankhan.recognises(head):
        return False
    if has_tags:
        is_token = [len(row) > 1 and bool(row[0]) and row[0].count(" ") < 4 for row in rows]
        return sum(is_token) >= 0.9 * len(rows)
    return _is_tagger_output(rows[1:] if header_roles(rows[0]) else rows)


def read(pieces: Sequence[Piece], options: ReadOptions) -> Iterator[Batch]:
    return batches(chain.from_iterable(_runs(piece, options) for piece in pieces))


def dialect_of(piece: Piece, options: ReadOptions) -> Dialect | None:
    """The user's own columns outrank ParlaMint's, but COCA's marks are no words whatever the columns."""
    head = read_head(piece, options.encoding)
    dialects = [coca.DIALECT] if options.columns else [coca.DIALECT, parlamint.PARSED, parlamint.TRANSLATED]
    return next((dialect for dialect in dialects if dialect.recognises(head)), None)


def _runs(piece: Piece, options: ReadOptions) -> Iterator[tuple[Run, Layout]]:
    dialect = dialect_of(piece, options)
    return dialect.runs(piece, options.encoding) if dialect else laid_out_runs(piece, options)


def stretches(piece: Piece, options: ReadOptions) -> Iterator[Stretch]:
    """A cut may start with any document. Its preamble has the columns and the tags that are open around it."""
    structure, dialect = Structure(piece), dialect_of(piece, options)
    if dialect is coca.DIALECT:
        return
    if dialect:
        # A cut is left as it is written, and its reader recognises the dialect again.
        options = options.model_copy(update={"columns": ("word",)})
    for number, (run, layout) in enumerate(laid_out_runs(piece, options)):
        declaration = f"<!-- positional-attributes: {' '.join(layout.roles)} -->\n" if dialect is None else ""
        found: list[Stretch] = []
        offset, line, names = 0, run.first_line, list[str]()
        start = None if number else Start(line, declaration.encode())
        for begin, tags in _rare_tags(run.text):
            for place, tag in enumerate(tags):
                is_document = structure.starts_document(tag)
                if is_document and place == 0:
                    found.append(Stretch(run.text[offset:begin], start, names, run.verbatim))
                    offset, line, names = begin, line + count_lines(found[-1].text), []
                    around = "".join(f"{outer.text}\n" for outer in structure.outer.values())
                    start = Start(line, (declaration + around).encode())
                structure.follow(tag)
                if is_document:
                    names.append(structure.document.name or "")
        if not (number or names):
            # Without documents there is nowhere to cut.
            return
        yield from [*found, Stretch(run.text[offset:], start, names, run.verbatim)]


def _rare_tags(text: bytes) -> Iterator[tuple[int, tuple[Tag, ...]]]:
    """The offset and tags of each such line."""
    for found in _RARE_TAG.finditer(text):
        begin = text.rfind(b"\n", 0, found.start()) + 1
        if not text[begin : found.start()].strip(b" \t"):
            yield begin, tags_of(found[0].decode()) or ()


def _is_tagger_output(rows: Sequence[Sequence[str]]) -> bool:
    """Running text with a column of tags, which a table of words, counts or speakers is not."""
    widths = {len(row) for row in rows}
    if len(widths) != 1 or widths == {1}:
        return False
    words, *others = zip(*rows, strict=True)

    return (
        mostly(words, r"[^\s\d]+", 0.5)
        and (len(words) < 100 or len(set(words)) < len(words))
        and any(TAG.fullmatch(column[0]) and mostly(column, TAG, 0.95) for column in others)
        and not any(mostly(column, r"[-+]?[\d.,]+", 0.6) for column in others)
    )
