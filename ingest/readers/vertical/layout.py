"""Finds a vertical file's encoding, and which column holds what."""

import re
from collections.abc import Iterator, Sequence

from lightverb.ingest.readers.column_contents import has_word_classes, likely_columns
from lightverb.ingest.readers.lines import Run
from lightverb.ingest.readers.pieces import Piece
from lightverb.ingest.readers.text import counted_blocks, whole_lines
from lightverb.ingest.readers.vertical.columns import (
    NAMES,
    SKIP,
    Layout,
    columns_needed,
    fault_of,
    named_roles,
    role_of,
)
from lightverb.ingest.readers.vertical.markup import tags_of
from lightverb.warehouse.read_options import ReadOptions

_DECLARED = re.compile(rb"<!--[ \t]*(?:#vrt[ \t]+)?positional[- ]attributes:(.*?)-->", re.IGNORECASE)
_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
_LINE = re.compile(rb".*\n")


def laid_out_runs(piece: Piece, options: ReadOptions) -> Iterator[tuple[Run, Layout]]:
    """The piece's text in blocks. A file with no token line gives none."""
    named = named_roles(options.columns) if options.columns else None
    line, text = piece.first_line - piece.preamble.count(b"\n"), piece.preamble
    layout, searched, lines, header = None, 0, piece.preamble.count(b"\n"), None
    for block in counted_blocks(piece, _encoding(piece, options)):
        text, lines = text + block.text, lines + block.lines
        if layout is None:
            found = next((f for f in _LINE.finditer(text, searched) if _is_token(f[0].decode())), None)
            if found is None:
                searched = len(text)
                continue
            number = line + text.count(b"\n", 0, found.start())
            fields = found[0].decode().removesuffix("\n").split("\t")
            header = None if piece.is_cut else header_roles(fields)
            comment = _DECLARED.search(text, 0, found.start())
            declared = _declared_roles(comment[1]) if comment else None
            sample = _sample(text[found.end() if header else found.start() :], len(fields))
            layout = _layout(piece, number, fields, named or declared or header, sample)
            if header:
                text = text[: found.start()] + b"<!-- -->\n" + text[found.end() :]
        run = Run(piece, text, line, lines, block.verbatim and not header)
        if not named and b"ositional" in text:
            _refuse_other_columns(run, layout)
        yield run, layout
        line, text, lines = line + lines, b"", 0


def _encoding(piece: Piece, options: ReadOptions) -> str:
    if piece.is_cut:
        return options.encoding
    with piece.open() as stream:
        declared = _ENCODING.match(stream.read(200))
    if not declared:
        return options.encoding
    try:
        return ReadOptions.model_validate({"encoding": declared[1].decode()}).encoding
    except ValueError:
        raise piece.error(1, "the XML declaration names an unknown encoding") from None


def _is_token(line: str) -> bool:
    return bool(line.strip()) and tags_of(line) is None


def _sample(text: bytes, width: int) -> list[list[str]]:
    """The first token lines, in their columns."""
    rows = (line.split("\t") for line in whole_lines(text[: 2**15].decode(errors="ignore")) if _is_token(line))
    return [row for row in rows if len(row) == width]


def _declared_roles(names: bytes) -> tuple[str, ...]:
    # A final slash marks a CWB feature set.
    return tuple(role_of(name.decode().rstrip("/")) or SKIP for name in names.split())


def header_roles(fields: Sequence[str]) -> tuple[str, ...] | None:
    """The roles that a first line such as `word, lemma, tag` names."""
    roles = tuple(role_of(field) or SKIP for field in fields)
    return roles if "form" in roles and len(set(roles) - {SKIP}) > 1 and not fault_of(roles) else None


def _layout(
    piece: Piece, line: int, fields: list[str], roles: tuple[str, ...] | None, sample: list[list[str]]
) -> Layout:
    if any("\r" in field for field in fields):
        raise piece.error(line, "a carriage return stands inside the line; save the file with LF or CRLF")
    shown = " ⇥ ".join(field if len(field) < 30 else f"{field[:29]}…" for field in fields[:20])
    if roles is None:
        advice = f"it looks like --columns {likely}" if (likely := likely_columns(sample)) else "pass --columns"
        raise piece.error(line, f"say what each column of “{shown}” holds: {advice}; the names are {NAMES}")
    if fault := fault_of(roles):
        raise piece.error(line, f"pass --columns, since the file's list of positional attributes {fault}")
    needed = columns_needed(roles)
    if len(fields) < needed:
        raise piece.error(line, f"{needed} columns are named, but “{shown}” has {len(fields)} separated by tabs")
    if "lemma" in roles and not piece.is_cut and has_word_classes([row[roles.index("lemma")] for row in sample]):
        cause = f"the lemmas end in a word class, as in “{shown}”; name that column lempos in --columns, not lemma"
        raise piece.error(line, cause)
    return Layout(roles, max(len(fields), len(roles)))


def _refuse_other_columns(run: Run, layout: Layout) -> None:
    for comment in _DECLARED.finditer(run.text):
        if _declared_roles(comment[1]) != layout.roles:
            line = run.first_line + run.text.count(b"\n", 0, comment.start())
            raise run.piece.error(line, "the columns change here; put what follows in a file of its own")
