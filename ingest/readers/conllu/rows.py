"""CoNLL-U's token rows, parsed and checked a column at a time. Every line is accounted for."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from lightverb.ingest.readers.batch import TYPES, Types, conform
from lightverb.ingest.readers.fields import Fields, field_edges, side_by_side
from lightverb.ingest.readers.lines import Lines
from lightverb.warehouse.files.parquet import numpy_array

STANDARD_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_OPTIONAL = {
    "LEMMA": "lemma",
    "UPOS": "pos",
    "XPOS": "xpos",
    "FEATS": "feats",
    "DEPREL": "deprel",
    "PARSEME:MWE": "mwe",
    "MISC": "original",
}
_ID = pl.col("ID").cast(pl.Int32, strict=False)
_LONGEST_RANGE = 16
_OUT_OF_TURN = "the ID is {ID} where {position} is due; a line is missing or repeated"
# Neighbouring columns that have few combinations between them.
_GROUPS = (("ID",), ("FORM", "LEMMA", "UPOS", "XPOS", "FEATS"), ("HEAD", "DEPREL"), ("PARSEME:MWE",))
_NO_SPACE = "SpaceAfter=No"
_SPACE_AFTER = ~pl.col("MISC").str.contains(rf"(?:^|\|)\s*{_NO_SPACE}\s*(?:\||$)")
# PerDT leaves a preverb out of the lemma, and writes preverb#lemma here. For other verbs it writes lemma#present stem.
_ORIGINAL_LEMMA = pl.col("MISC").str.extract(r"(?:^|\|)OrigLemma=([^|#]+#[^|]+)")


class TokenRows:
    """The rows that are not blank or comments."""

    def __init__(self, lines: Lines, rows: np.ndarray, columns: Sequence[str]) -> None:
        self._lines, self.rows = lines, rows
        edges = self._edges(len(columns))
        self.ids, self.words, self.links, self.marks = (Fields(lines, edges, columns, wanted) for wanted in _GROUPS)
        self.misc = _misc(lines, edges, columns)

    def keep(self, kept: np.ndarray) -> None:
        if not kept.all():
            self.rows = self.rows[kept]
            for fields in (self.ids, self.words, self.links, self.marks, self.misc):
                fields.codes = fields.codes[kept]

    def refuse(self, wrong: np.ndarray, cause: str, fields: Fields | None = None, **numbers: np.ndarray) -> None:
        if wrong.any():
            first = int(wrong.argmax())
            written = fields.values.row(int(fields.codes[first]), named=True) if fields else {}
            facts = written | {name: values[first] for name, values in numbers.items()}
            raise self._lines.error(self.rows[first], cause.format_map(facts))

    def _edges(self, width: int) -> list[np.ndarray]:
        lines = self._lines
        if (edges := field_edges(lines, self.rows, width)) is None:
            tabs = pl.Series(lines.text).gather(self.rows).str.count_matches("\t", literal=True).to_numpy()
            row = int(self.rows[(tabs != width - 1).argmax()])
            raise lines.error(row, _wrong_width(lines.text[row].as_py(), width))
        if b"\r" in lines.data:
            returns = np.searchsorted(lines.offsets, np.flatnonzero(lines.octets == ord("\r")), "right") - 1
            self.refuse(np.isin(self.rows, returns), "a carriage return stands inside the line")
        return edges


def _wrong_width(line: str, width: int) -> str:
    cells = line.removesuffix("\n").split("\t")
    if cells[0].isdigit() and len(cells) > 1 and not cells[1].strip() and (len(cells) == 2 or len(cells) > width):
        space = "a line break" if len(cells) == 2 else "a tab"
        return f"token {cells[0]} is {space}, which spaCy keeps; make white space single spaces before parsing"
    cause = f"expected {width} fields separated by tabs, found {len(cells)}"
    if cells[0] == "1" and len(cells) > 1:
        return f"{cause}; name other columns in a first line, as in # global.columns = ID FORM UPOS"
    return cause


def _misc(lines: Lines, edges: Sequence[np.ndarray], columns: Sequence[str]) -> Fields:
    """Most values are too short to hold anything that is read, and all of those get the last code."""
    nothing = np.zeros(0, np.int64)
    before, after = edges[columns.index("MISC") :][:2] if "MISC" in columns else (nothing, nothing)
    long = np.flatnonzero(after - before > len(_NO_SPACE))
    misc = Fields(lines, (before.take(long), after.take(long)), ["MISC"], ["MISC"])
    codes = np.full(len(edges[0]), misc.values.height, np.int32)
    codes[long] = misc.codes
    misc.values, misc.codes = misc.values.vstack(pl.DataFrame({"MISC": [""]})), codes
    return misc


def parse_rows(lines: Lines, columns: tuple[str, ...]) -> tuple[pl.DataFrame, pl.DataFrame, Types]:
    """The comments (`row`, `text`), the tokens with `row` and their sentence's `index` from 0, and their types."""
    is_comment, is_row = comments_and_rows(lines, columns)
    rows = TokenRows(lines, np.flatnonzero(is_row), columns)
    starts = np.diff(rows.rows, prepend=-2) != 1
    spacing, multiwords = rows.misc.each(_SPACE_AFTER), None
    if "ID" in columns:
        starts, spacing, multiwords = _by_ids(rows, starts, spacing)
    firsts = np.flatnonzero(starts).astype(np.int32)
    lengths = np.diff(firsts, append=np.int32(len(starts)))
    position = np.arange(1, len(starts) + 1, dtype=np.int32) - np.repeat(firsts, lengths)
    if "ID" in columns:
        rows.refuse(rows.ids.each(_ID.fill_null(0)) != position, _OUT_OF_TURN, rows.ids, position=position)
    rows.refuse(rows.words.each(pl.col("FORM") == ""), "the FORM is empty")
    index = np.repeat(np.arange(len(firsts), dtype=np.int32), lengths)
    tokens = pl.DataFrame({"row": rows.rows, "index": index, "position": position, "space_after": spacing})
    tokens = tokens.with_columns(multiword=multiwords)
    if "HEAD" in columns:
        tokens = tokens.with_columns(head=_heads(rows, position, np.repeat(lengths, lengths)))
    return lines.having(is_comment), tokens, _types(rows)


def comments_and_rows(lines: Lines, columns: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Which lines are comments, and which have fields. The others are blank."""
    is_comment, is_blank = lines.first_bytes == ord("#"), lines.first_bytes == ord("\n")
    spaced = lines.having((lines.first_bytes <= ord(" ")) & ~is_blank)
    is_blank[spaced.filter(pl.col("text").str.strip_chars(" \t\n") == "")["row"].to_numpy()] = True
    if columns[0] != "ID":
        tabs = pl.col("text").str.count_matches("\t", literal=True)
        hash_tokens = lines.having(is_comment).filter((tabs == len(columns) - 1) & (tabs > 0))
        is_comment[hash_tokens["row"].to_numpy()] = False
    return is_comment, ~is_comment & ~is_blank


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
    sizes = rows.ids.each((last - first + 1).clip(1, _LONGEST_RANGE).fill_null(0))
    ranges = np.flatnonzero(sizes)
    sizes, first_words = sizes[ranges], np.cumsum(is_token)[ranges]
    forms = rows.words.values["FORM"].gather(rows.words.codes[ranges])
    spacing = written[is_token]
    multiwords = pl.Series(dtype=pl.String).clear(len(spacing))
    for word in range(int(sizes.max(initial=0))):
        reached = (sizes > word) & (first_words + word < len(spacing))
        words = first_words[reached] + word
        spacing[words] = written[ranges[reached]] & (sizes[reached] == word + 1)
        multiwords = multiwords.scatter(words, "" if word else forms.filter(reached))
    return spacing, multiwords


def _heads(rows: TokenRows, position: np.ndarray, length: np.ndarray) -> pl.Series:
    number = _given("HEAD").cast(pl.Int32, strict=False)
    head = rows.links.each(pl.when(_given("HEAD").is_null()).then(0).otherwise(number.fill_null(-1)))
    cause = "the HEAD {HEAD!r} is not 0 or the ID of one of the sentence's {length} tokens"
    rows.refuse((head < 0) | (head > length), cause, rows.links, length=length)
    rows.refuse(head == position, "the token is its own HEAD")
    return rows.links.values.select(number).to_series().gather(rows.links.codes)


def _types(rows: TokenRows) -> Types:
    groups = [(rows.words.values, rows.words.codes)]
    singles = [
        (fields.values[name], fields.codes)
        for fields, name in ((rows.links, "DEPREL"), (rows.marks, "PARSEME:MWE"))
        if name in fields.values
    ]
    originals = rows.misc.values.select(MISC=_ORIGINAL_LEMMA.fill_null("_")).to_series()
    if (originals != "_").any():
        singles.append((originals, rows.misc.codes))
    for values, codes in singles:
        coded = values.to_arrow().dictionary_encode()
        groups.append((pl.DataFrame({values.name: coded.dictionary}), numpy_array(coded.indices).take(codes)))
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
