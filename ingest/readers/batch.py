"""What every reader yields: whole sentences, as three tables in one schema."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa

from lightverb.ingest.readers.pieces import Piece
from lightverb.warehouse.errors import BadFile
from lightverb.warehouse.files.parquet import arrow_array

METADATA = pl.List(pl.Struct({"key": pl.String, "value": pl.String}))

# A document that goes on in a later batch has the same row there again.
DOCUMENTS = pl.Schema(
    {
        "document": pl.String,
        "source": pl.String,
        "path": pl.String,
        "name": pl.String,
        "metadata": METADATA,
    }
)
# `sentence` counts from 1 in its document. A null `text` is rebuilt from the tokens.
SENTENCES = pl.Schema(
    {
        "document": pl.String,
        "sentence": pl.Int32,
        "name": pl.String,
        "text": pl.String,
        "metadata": METADATA,
    }
)
# In sentence order, `position` counting from 1. What the file lacks is null, and `lemma` is not yet folded.
TOKENS = pl.Schema(
    {
        "document": pl.String,
        "sentence": pl.Int32,
        "position": pl.Int32,
        "line": pl.Int64,
        "form": pl.String,
        "lemma": pl.String,
        "pos": pl.String,
        "xpos": pl.String,
        "feats": pl.String,
        "head": pl.Int32,
        "deprel": pl.String,
        "mwe": pl.String,
        "space_after": pl.Boolean,
        "truncated": pl.Boolean,
        # Where words are written as one (zum for zu dem): that token on the first of them, and "" on the others.
        "multiword": pl.String,
    }
)
_DEFAULTS = {"space_after": True, "truncated": False}
Pairs = Iterable[tuple[str, str]]
TYPE_COLUMNS = ("form", "lemma", "pos", "xpos", "feats", "mwe")
TYPES = pl.Schema(dict.fromkeys(TYPE_COLUMNS, pl.String))
# What tokens need beside their types and their sentences. Text that often repeats is cheaper as a category.
PLACES = pl.Schema(
    {name: dtype for name, dtype in TOKENS.items() if name not in ("document", "sentence", *TYPE_COLUMNS)}
    | dict.fromkeys(("deprel", "multiword"), pl.Categorical())
)


class Types(NamedTuple):
    """`rows[numbers]` are the tokens' `TYPE_COLUMNS`. Where tokens share a row, work on text is done once for all."""

    rows: pl.DataFrame
    numbers: np.ndarray

    def each(self, question: pl.Expr) -> np.ndarray:
        """The answer for each token."""
        return self.rows.select(question).to_series().to_numpy().take(self.numbers)


@dataclass(frozen=True)
class Batch:
    """Whole sentences with their documents and tokens, and the pieces that they came from."""

    documents: pl.DataFrame
    sentences: pl.DataFrame
    # The tokens. With `shared_types`, they need have only the columns of `PLACES`.
    places: pl.DataFrame
    pieces: Sequence[Piece]
    # The tag set that the format itself implies, where the user names none.
    tagset: str | None = None
    # The tokens whose sentences the file does not mark, so that the reader had to find them.
    unmarked: int = 0
    shared_types: Types | None = None
    # The tokens that became X since the implied tag set lacks their tag, by that tag.
    stray_tags: Mapping[str, int] = field(default_factory=dict)

    @cached_property
    def tokens(self) -> pl.DataFrame:
        if self.shared_types is None:
            return self.places
        tokens = self.places.with_columns(self.shared_types.rows[self.shared_types.numbers])
        if "document" not in tokens:
            tokens = tokens.with_columns(
                self.sentences["document", "sentence"][(tokens["position"] == 1).cum_sum() - 1]
            )
        return conform(tokens, TOKENS)

    @property
    def types(self) -> Types:
        return self.shared_types or Types(
            self.places.select(TYPE_COLUMNS), np.arange(self.places.height, dtype=np.int32)
        )

    def with_types(self, types: Types) -> "Batch":
        return replace(self, places=self.places.drop(TYPE_COLUMNS, strict=False), shared_types=types)

    def with_tokens(self, tokens: pl.DataFrame) -> "Batch":
        return replace(self, places=tokens, shared_types=None)

    def error(self, token: Mapping[str, Any], cause: str) -> BadFile:
        """The error for one row of `tokens`."""
        home = self.documents.filter(document=token["document"]).select("source", "path").row(0)
        return next(p for p in self.pieces if (p.source, p.path) == home).error(token["line"], cause)

    def refuse(self, wrong: pl.Expr, cause: str) -> None:
        """Raise for the first token that is `wrong`. `cause` may name its columns in braces."""
        found = self.tokens.filter(wrong)
        if found.height:
            token = found.row(0, named=True)
            raise self.error(token, cause.format_map(token))


def conform(frame: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """`frame` in exactly `schema`, with the columns it lacks at their defaults."""
    missing = [pl.lit(_DEFAULTS.get(name), schema[name]).alias(name) for name in schema if name not in frame]
    return frame.with_columns(missing).select(pl.col(name).cast(dtype) for name, dtype in schema.items())


def documents_frame(documents: Sequence[tuple[str | None, Piece, str | None, Pairs]]) -> pl.DataFrame:
    """From each document's id, piece, name and metadata."""
    rows = [(document, piece.source, piece.path, name) for document, piece, name, _ in documents]
    frame = pl.DataFrame(rows, list(DOCUMENTS.items())[:4], orient="row")
    return frame.with_columns(metadata=metadata_column(pairs for *_, pairs in documents))


def metadata_column(rows: Iterable[Pairs]) -> pl.Series:
    each_rows = [list(pairs) for pairs in rows]
    entries = {
        "key": [key for pairs in each_rows for key, _ in pairs],
        "value": [value for pairs in each_rows for _, value in pairs],
    }
    return listed(pl.DataFrame(entries, dict.fromkeys(entries, pl.String)), np.fromiter(map(len, each_rows), np.int64))


def listed(entries: pl.DataFrame, counts: np.ndarray) -> pl.Series:
    """Metadata from rows of `key` and `value`, of which each takes the next so many."""
    offsets = arrow_array(np.append(0, np.cumsum(counts)))
    return pl.Series("metadata", pa.LargeListArray.from_arrays(offsets, entries.to_struct().to_arrow()))


def bare_sentences(tokens: pl.DataFrame) -> pl.DataFrame:
    """The sentences of `tokens`, in a format that gives them no name and no metadata."""
    return conform(tokens.filter(position=1).select("document", "sentence", metadata=pl.lit([], METADATA)), SENTENCES)


def rows_since(starts: pl.Expr) -> pl.Expr:
    """0 in each row that `starts`, and counting up from there."""
    row = pl.int_range(pl.len(), dtype=pl.Int32)
    return row - pl.when(starts).then(row).forward_fill()


def numbered_within(lengths: np.ndarray) -> np.ndarray:
    """Counts from 1 in each of several stretches of these lengths."""
    firsts = (np.cumsum(lengths) - lengths).astype(np.int32)
    return np.arange(1, lengths.sum() + 1, dtype=np.int32) - np.repeat(firsts, lengths)
