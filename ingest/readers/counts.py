"""Reads a table of pattern counts and noun frequencies that were made elsewhere."""

import re
from typing import get_args

import polars as pl

from lightverb.analysis.tables.loader import Table, parse_table
from lightverb.ingest.readers.pieces import Piece
from lightverb.warehouse.errors import BadFile, NoHeader
from lightverb.warehouse.language.profile import Determiner, Number, Relation, Voice
from lightverb.warehouse.read_options import ReadOptions

EXTENSIONS = (".csv", ".tsv", ".xlsx", ".parquet")
_REQUIRED = {"noun": ("object",), "determiner": ("det",), "number": (), "frequency": ("count", "freq")}
_OPTIONAL: dict[str, tuple[()]] = dict.fromkeys(("corpus", "verb", "relation", "marker", "voice", "next_verb"), ())
NEEDED = ", ".join(_REQUIRED)

_VALUES = {"relation": Relation, "voice": Voice, "determiner": Determiner, "number": Number}
_SHORT = {
    "sg": "singular",
    "sing": "singular",
    "pl": "plural",
    "plur": "plural",
    "def": "definite",
    "indef": "indefinite",
}
NOUN_FORM = ["noun", "determiner", "number"]


def recognises(piece: Piece, options: ReadOptions) -> bool:
    """A table that is meant as counts is taken even if it is faulty, so that the fault is reported."""
    if piece.suffix not in EXTENSIONS:
        return False
    try:
        _load(piece, options)
    except BadFile as fault:
        with piece.open() as stream:
            head = stream.read(2**12).lower().replace(b"\0", b"")
        # In one line, since NOUN and DET are also tags in the rows of a table of tokens.
        looks_meant = any(
            re.search(rb"\b(noun|object)\b", line) and re.search(rb"\bdet(erminer)?\b", line)
            for line in head.splitlines()
        )
        # Text that is no table at all, or in another encoding, also fails before any header is found.
        if looks_meant or (piece.suffix == ".xlsx" and fault.line and not isinstance(fault, NoHeader)):
            raise
        return False
    return True


def read(piece: Piece, options: ReadOptions) -> pl.DataFrame:
    """A row with a verb counts a pattern, one without counts a noun, and one with neither is the corpus's size."""
    if options.where or options.metadata:
        raise piece.error(None, "counts have no metadata to join or to filter by; leave those options out")
    return _checked(_load(piece, options))


def _load(piece: Piece, options: ReadOptions) -> Table:
    with piece.open() as stream:
        return parse_table(stream.read(), piece.label, _REQUIRED, _OPTIONAL, encoding=options.encoding)


def _checked(table: Table) -> pl.DataFrame:
    defaults = {"relation": "object", "voice": "active"}
    absent = [pl.lit(defaults.get(name), pl.String).alias(name) for name in _OPTIONAL if name not in table.rows]
    rows = table.rows.with_columns(*absent, frequency=table.counts("frequency")).select(*_REQUIRED, *_OPTIONAL)
    rows = rows.with_row_index().with_columns(pl.col(*_VALUES).str.to_lowercase().replace(_SHORT))

    def refuse(wrong: pl.Expr, cause: str) -> None:
        if (found := rows.filter(wrong)).height:
            row = found.row(0, named=True)
            raise table.error(row["index"], cause.format_map(row))

    has_verb, has_noun = pl.col("verb").is_not_null(), pl.col("noun").is_not_null()
    refuse(pl.col("frequency").is_null(), "the frequency is empty")
    refuse(has_verb & ~has_noun, "the verb {verb!r} has no noun")
    refuse(
        ~has_noun & (pl.col("determiner").is_not_null() | pl.col("number").is_not_null()),
        "the noun is empty",
    )
    refuse(
        pl.col("corpus") != pl.col("corpus").drop_nulls().first(),
        "a second corpus, {corpus!r}, starts here; export one",
    )
    for column, values in _VALUES.items():
        wrong = ~pl.col(column).is_in(get_args(values)).fill_null(False)
        needed = has_noun if column in NOUN_FORM else has_verb
        refuse(needed & wrong, f"the {column} is {{{column}!r}}, not one of {', '.join(get_args(values))}")
    if "voice" in table.rows:
        refuse(~has_verb & pl.col("voice").is_not_null(), "the row has a voice but no verb")
    refuse(~has_noun & (pl.col("noun").is_null().cum_sum() > 1), "a second row gives the corpus's size")
    return rows
