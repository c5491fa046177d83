"""CoNLL-U's token rows, parsed and checked a column at a time. Every line is accounted for."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from lightverb.ingest.readers.batch import TYPES, Types, conform, numbered_within
from lightverb.ingest.readers.fields import Cells, Coded, Fields, side_by_side
from lightverb.ingest.readers.lines import Lines
from lightverb.warehouse.files.parquet import numpy_array

STANDARD_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
COLUMNS_COMMENT = re.compile(rb"#[ \t]*global\.columns[ \t]*=(.*)")
_OPTIONAL = {
    "LEMMA": "lemma",
    "UPOS": "pos",
    "XPOS": "xpos",
    "FEATS": "feats",
    "PARSEME:MWE": "mwe",
    "MISC": "original",
}
_ID = pl.col("ID").cast(pl.Int32, strict=False)
_LONGEST_RANGE = 16
_OUT_OF_TURN = "the ID is {ID} where {position} is due; a line is missing or repeated"
# Neighbouring columns that have few combinations between them.
_GROUPS = (("ID",), ("FORM", "LEMMA", "UPOS", "XPOS", "FEATS"), ("HEAD", "DEPREL"), ("PARSEME:MWE",))
_NO_SPACE = "SpaceAfter=No"
# PerDT leaves a preverb out of the lemma, and writes preverb#lemma here. For other verbs it writes lemma#present stem.
_ORIGINAL_LEMMA = r"(?:^|\|)OrigLemma=([^|#]+#[^|]+)"


class TokenRows:
    """The rows that are not blank or comments."""

    def __init__(self, lines: Lines, rows: np.ndarray, columns: Sequence[str]) -> None:
        self._lines, self.rows = lines, rows
        if (is_wrong := lines.widths.take(rows) != len(columns)).any():
            wrong = rows[is_wrong][:1]
            raise lines.error(wrong[0], _wrong_width(lines.texts(wrong).item(), len(columns)))
        self.refuse(lines.with_return(rows), "a carriage return stands inside the line")
        cells = Cells(lines, rows, columns)
        self.ids, self.words, self.links, self.marks = (Fields(cells, wanted) for wanted in _GROUPS)
        self.spacing, self.originals = _from_misc(cells)

    def keep(self, kept: np.ndarray) -> None:
        if not kept.all():
            self.rows = self.rows[kept]
            for fields in (self.ids, self.words, self.links, self.marks):
                fields.codes = fields.codes[kept]
            if self.originals:
                self.originals = self.originals[0], self.originals[1][kept]

    def refuse(self, wrong: np.ndarray, cause: str, fields: Fields | None = None, **numbers: np.ndarray) -> None:
        if wrong.any():
            first = int(wrong.argmax())
            written = fields.values.row(int(fields.codes[first]), named=True) if fields else {}
            facts = written | {name: values[first] for name, values in numbers.items()}
            raise self._lines.error(self.rows[first], cause.format_map(facts))


def _wrong_width(line: str, width: int) -> str:
    cells = line.removesuffix("\n").split("\t")
    if cells[0].isdigit() and len(cells) > 1 and not cells[1].strip() and (len(cells) == 2 or len(cells) > width):
        space = "a line break" if len(cells) == 2 else "a tab"
        return f"token {cells[0]} is {space}, which spaCy keeps; make white space single spaces before parsing"
    cause = f"expected {width} fields separated by tabs, found {len(cells)}"
    if cells[0] == "1" and len(cells) > 1:
        return f"{cause}; name other columns in a first line, as in # global.columns = ID FORM UPOS"
    return cause


def _from_misc(cells: Cells) -> tuple[np.ndarray, Coded | None]:
    """Whether a space follows each row, and the original lemmas if there are any. Values here seldom repeat."""
    spacing = np.ones(len(cells.rows), bool)
    if "MISC" not in cells.columns:
        return spacing, None
    place = cells.columns.index("MISC")
    # Most are too short to hold anything that is read.
    long = np.flatnonzero(cells.ends(place) - cells.ends(place - 1) > len(_NO_SPACE))
    misc = pl.Series(cells.texts(place, place, long).drop_null())
    is_glued = (misc == _NO_SPACE).to_numpy(writable=True)
    others = np.flatnonzero(~is_glued)
    is_glued[others] = misc.gather(others).str.contains(rf"(?:^|\|)\s*{_NO_SPACE}\s*(?:\||$)").to_numpy()
    spacing[long] = ~is_glued
    if not misc.str.contains("OrigLemma=", literal=True).any():
        return spacing, None
    coded = misc.str.extract(_ORIGINAL_LEMMA).fill_null("_").to_arrow().dictionary_encode()
    codes = np.full(len(spacing), len(coded.dictionary))
    codes[long] = numpy_array(coded.indices)
    return spacing, (pl.Series("MISC", coded.dictionary).extend_constant("_", 1).to_frame(), codes)


def parse_rows(lines: Lines, columns: tuple[str, ...]) -> tuple[np.ndarray, pl.DataFrame, Types]:
    """The rows of the comments; the tokens, with their `row` and what they have of `PLACES`; and their types."""
    is_comment, is_row = comments_and_rows(lines, columns)
    comments = np.flatnonzero(is_comment)
    for offset, declared in declarations(lines.data, lines.offsets.take(comments)):
        if fault := fault_of(declared, columns):
            raise lines.error(int(np.searchsorted(lines.offsets, offset)), fault)
    rows = TokenRows(lines, np.flatnonzero(is_row), columns)
    starts = np.diff(rows.rows, prepend=-2) != 1
    spacing, multiwords = rows.spacing, None
    if "ID" in columns:
        starts, spacing, multiwords = _by_ids(rows, starts, spacing)
    lengths = np.diff(np.flatnonzero(starts), append=len(starts)).astype(np.int32)
    position = numbered_within(lengths)
    if "ID" in columns:
        rows.refuse(rows.ids.each(_ID.fill_null(0)) != position, _OUT_OF_TURN, rows.ids, position=position)
    rows.refuse(rows.words.each(pl.col("FORM") == ""), "the FORM is empty")
    tokens = pl.DataFrame({"row": rows.rows, "position": position, "space_after": spacing})
    tokens = tokens.with_columns(multiword=multiwords)
    if "HEAD" in columns:
        tokens = tokens.with_columns(head=_heads(rows, position, np.repeat(lengths, lengths)))
    if "DEPREL" in columns:
        tokens = tokens.with_columns(deprel=rows.links.column(_given("DEPREL").cast(pl.Categorical)))
    return comments, tokens, _types(rows)


def comments_and_rows(lines: Lines, columns: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Which lines are comments, and which have fields. The others are blank."""
    is_comment, is_blank = lines.first_bytes == ord("#"), lines.first_bytes == ord("\n")
    spaced = np.flatnonzero((lines.first_bytes <= ord(" ")) & ~is_blank)
    is_blank[spaced] = (lines.texts(spaced).str.strip_chars(" \t\n") == "").to_numpy()
    if columns[0] != "ID" and len(columns) > 1:
        is_comment &= lines.widths != len(columns)
    return is_comment, ~is_comment & ~is_blank


def comments_from(letter: str, text: bytes, starts: np.ndarray) -> Iterator[tuple[int, bytes]]:
    """Of the comments at the offsets `starts`, the offset and text of each that may begin with `letter`."""
    octets = np.frombuffer(text, np.uint8)
    first, second = octets[starts + 1], octets.take(starts + 2, mode="clip")
    may_be = (first == ord(letter)) | ((first <= ord(" ")) & ((second == ord(letter)) | (second <= ord(" "))))
    return ((start, text[start : text.find(b"\n", start)]) for start in starts[may_be].tolist())


def declarations(text: bytes, starts: np.ndarray) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Of the comments at the offsets `starts`, the offset and columns of each that names the columns."""
    for start, line in comments_from("g", text, starts):
        if found := COLUMNS_COMMENT.match(line):
            yield start, tuple(found[1].decode().upper().split())


def fault_of(declared: tuple[str, ...], known: tuple[str, ...]) -> str | None:
    if "FORM" not in declared or len(set(declared)) < len(declared):
        return "global.columns must name FORM, and no column twice"
    return None if declared == known else "the columns change here; put what follows in a file of its own"


def _by_ids(rows: TokenRows, after_gap: np.ndarray, spacing: np.ndarray) -> tuple[np.ndarray, np.ndarray, pl.Series]:
    """Keeps the rows that are tokens. Gives whether each starts a sentence, its `space_after` and its `multiword`."""
    ids, written = rows.ids, pl.col("ID")
    rows.refuse(
        ids.each(_ID.is_null() & ~written.str.contains(r"^[0-9]{1,6}[-.][0-9]{1,6}$")),
        "the ID {ID!r} is not a number, a range such as 1-2 or an empty node such as 1.1",
        ids,
    )
    rows.refuse(
        after_gap & ~ids.each(written.str.contains(r"^(1|1-[0-9]+|0\.1)$")),
        "the sentence starts with ID {ID}, not 1; a line is missing, or a blank or comment line splits it",
        ids,
    )
    is_token = ids.each(_ID.is_not_null())
    spacing, multiwords = _with_ranges(rows, is_token, spacing)
    rows.keep(is_token)
    starts = ids.each(written == "1")
    rows.refuse(~starts[:1], _OUT_OF_TURN, ids, position=np.ones(1, int))
    return starts, spacing, multiwords


def _with_ranges(rows: TokenRows, is_token: np.ndarray, written: np.ndarray) -> tuple[np.ndarray, pl.Series]:
    """The words of a range (do + n't) are written together, and the range says what follows the last."""
    bounds = pl.col("ID").str.split_exact("-", 1).struct
    first, last = (bounds[end].cast(pl.Int64, strict=False) for end in (0, 1))
    size = (last - first + 1).clip(1, _LONGEST_RANGE).fill_null(0)
    others = np.flatnonzero(~is_token)
    sizes = rows.ids.values.select(size).to_series().to_numpy()[rows.ids.codes[others]]
    ranges, first_words, sizes = others[sizes > 0], (others - np.arange(len(others)))[sizes > 0], sizes[sizes > 0]
    forms = rows.words.values["FORM"].gather(rows.words.codes[ranges])
    spacing = written[is_token]
    texts = pl.concat([pl.Series([None, ""]), forms]).cast(pl.Categorical)
    multiwords = np.zeros(len(spacing), np.uint32)
    for word in range(int(sizes.max(initial=0))):
        reached = (sizes > word) & (first_words + word < len(spacing))
        words = first_words[reached] + word
        spacing[words] = written[ranges[reached]] & (sizes[reached] == word + 1)
        multiwords[words] = 1 if word else 2 + np.flatnonzero(reached)
    return spacing, texts.gather(multiwords)


def _heads(rows: TokenRows, position: np.ndarray, length: np.ndarray) -> pl.Series:
    number = _given("HEAD").cast(pl.Int32, strict=False)
    head = rows.links.each(pl.when(_given("HEAD").is_null()).then(0).otherwise(number.fill_null(-1)))
    cause = "the HEAD {HEAD!r} is not 0 or the ID of one of the sentence's {length} tokens"
    rows.refuse((head < 0) | (head > length), cause, rows.links, length=length)
    rows.refuse(head == position, "the token is its own HEAD")
    return rows.links.column(number)


def _types(rows: TokenRows) -> Types:
    groups = [(rows.words.values, rows.words.codes)]
    if "PARSEME:MWE" in rows.marks.values:
        groups.append((rows.marks.values, rows.marks.codes))
    if rows.originals:
        groups.append(rows.originals)
    given, numbers = side_by_side([(_named(values), codes) for values, codes in groups])
    if {"lemma", "original"} <= set(given.columns):
        lemma, parts = pl.col("lemma"), pl.col("original").str.split("#").list
        has_preverb = (parts.first() != lemma) & parts.contains(lemma)
        given = given.with_columns(lemma=pl.when(has_preverb).then("original").otherwise(lemma))
    return Types(conform(given, TYPES), numbers)


def _named(values: pl.DataFrame) -> pl.DataFrame:
    return values.select(
        pl.col(column).alias("form") if column == "FORM" else _given(column).alias(_OPTIONAL[column])
        for column in values.columns
    )


def _given(column: str) -> pl.Expr:
    return pl.when((pl.col(column) != "_") & (pl.col(column) != "")).then(pl.col(column))
