"""Writes detected LVCs as PARSEME's .cupt."""

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator

import polars as pl

from lightverb.ingest.detection.marking import Marked
from lightverb.ingest.parts.rows import SENTENCE
from lightverb.ingest.readers.conllu import reader as conllu
from lightverb.ingest.readers.conllu.rows import COLUMNS_COMMENT, STANDARD_COLUMNS
from lightverb.ingest.readers.pieces import Piece
from lightverb.warehouse.read_options import ReadOptions

_MWE = "PARSEME:MWE"
HEADER = f"# global.columns = {' '.join(STANDARD_COLUMNS)} {_MWE}"


def relabelled(piece: Piece, encoding: str, marked: Iterable[Marked]) -> Iterator[str]:
    """The lines of a CoNLL-U file as they are, but for the PARSEME:MWE column."""
    codes = {
        line: code
        for batch in marked
        for line, code in _coded(batch).filter(pl.col("mwe") != "*")["line", "mwe"].rows()
    }
    options = ReadOptions(encoding=encoding)
    columns = conllu.columns_of(piece, options)
    is_new = _MWE not in columns
    if is_new and not any(_declares_columns(line) for line, _ in _as_written(piece, encoding)):
        yield HEADER + next((ending for _, ending in _as_written(piece, encoding)), "\n")
    place = len(columns) if is_new else columns.index(_MWE)
    lines = zip(_as_written(piece, encoding), conllu.rows_among_lines(piece, options), strict=True)
    for number, ((line, ending), is_row) in enumerate(lines, 1):
        if is_row:
            cells = line.split("\t")
            line = "\t".join([*cells[:place], codes.get(number, "*"), *cells[place + 1 :]])
        elif is_new and _declares_columns(line):
            line = f"{line.rstrip()} {_MWE}"
        yield line + ending


def _as_written(piece: Piece, encoding: str) -> Iterator[tuple[str, str]]:
    """The lines that `text_lines` gives, each with its ending, and with any U+FEFF inside it left there."""
    with piece.open() as stream, io.TextIOWrapper(stream, encoding, newline="\n") as text:
        ending = "\n"
        for number, line in enumerate(text):
            if line.endswith("\n"):
                ending = "\r\n" if line.endswith("\r\n") else "\n"
            # A file with no LF at all ends its lines with CR, which few tools read.
            lines = line.removesuffix("\r").split("\r") if not number and "\n" not in line else [line]
            yield from ((own.removesuffix(ending).lstrip("\ufeff"), ending) for own in lines)


def written_anew(marked: Iterable[Marked]) -> Iterator[str]:
    """For the formats that are not CoNLL-U, with tags as the detector saw them."""
    yield HEADER + "\n"
    document = None
    for batch in marked:
        names = dict(batch.batch.documents["document", "name"].rows())
        cells = ("position", "form", "lemma", "pos", "xpos", "feats", "head", "deprel", "deps", "misc", "mwe")
        tokens = _coded(batch).with_columns(
            deps=None, misc=pl.when(~pl.col("space_after")).then(pl.lit("SpaceAfter=No"))
        )
        row = pl.concat_str((_one_line(pl.col(cell).cast(pl.String)).fill_null("_") for cell in cells), separator="\t")
        rows = tokens.group_by(SENTENCE, maintain_order=True).agg(rows=row.str.join("\n"))["rows"]
        sentences = batch.sentences().select("document", "number", _one_line(pl.col("sentence_text")), rows)
        for own, number, text, lines in sentences.iter_rows():
            if own != document and (names[own] or document):
                yield f"# newdoc id = {' '.join(names[own].split())}\n" if names[own] else "# newdoc\n"
            document = own
            yield f"# source_sent_id = . . {number}\n# text = {text}\n{lines}\n\n"


def _coded(marked: Marked) -> pl.DataFrame:
    """The tokens, with the detector's codes in `mwe`."""
    codes: defaultdict[tuple[str, int, int], list[str]] = defaultdict(list)
    columns = (*SENTENCE, "mention", "positions", "category")
    for document, sentence, number, positions, category in marked.mentions[columns].rows():
        for position in positions:
            codes[document, sentence, position].append(
                f"{number}:{category}" if position == positions[0] else str(number)
            )
    tokens, key = marked.batch.tokens, [*SENTENCE, "position"]
    coded = pl.DataFrame(
        [(*token, ";".join(own)) for token, own in codes.items()], tokens[[*key, "mwe"]].schema, orient="row"
    )
    return tokens.drop("mwe").join(coded, key, "left", maintain_order="left").with_columns(pl.col("mwe").fill_null("*"))


def _declares_columns(line: str) -> bool:
    return bool(COLUMNS_COMMENT.match(line.encode()))


def _one_line(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all(r"[\t\r\n]", " ")
