"""Turns what a reader yields into the rows that are stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import accumulate

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from lightverb.ingest.readers.batch import Batch
from lightverb.ingest.readers.spacing import surfaces
from lightverb.warehouse.files.parquet import arrow_array, gathered
from lightverb.warehouse.language.folding import token_lemma
from lightverb.warehouse.language.profile import Words

SENTENCE = ["document", "sentence"]
# What a token has beside its sentence and its type.
OWN_COLUMNS = ("position", "head", "space_after", "truncated", "multiword", "surface")
_SLICE_METADATA_VALUES = 250_000
_STORED_COLUMNS = (
    *(*SENTENCE, "position", "form", "lemma", "pos", "xpos", "feats", "head", "deprel"),
    *("source_lemma", "mwe", "space_after", "truncated", "is_article", "multiword", "surface"),
)


@dataclass(frozen=True)
class Rows:
    """Whole sentences in order. The first two are the stored_ inputs of sql/inputs, less `corpus` and the sizes."""

    documents: pl.DataFrame
    sentences: pl.DataFrame
    # `OWN_COLUMNS`, and in `type` the row of `types` that has the token's other columns.
    tokens: pl.DataFrame
    types: pl.DataFrame

    def keeping(self, kept: pl.Series) -> "Rows":
        """`kept` has a flag for each sentence."""
        sentences = self.sentences.filter(kept)
        return Rows(
            self.documents.join(sentences, "document", "semi", maintain_order="left"),
            sentences,
            self.tokens.filter(np.repeat(kept.to_numpy(), self.sentences["tokens"].to_numpy())),
            self.types,
        )

    @property
    def metadata_values(self) -> int:
        return sum(int(frame["metadata"].list.len().sum()) for frame in (self.documents, self.sentences))

    def in_slices(self, added_fields: int) -> Iterator["Rows"]:
        """Runs of sentences whose metadata stays small when each sentence and document gets `added_fields` more."""
        values = pl.col("metadata").list.len().cast(pl.Int64).fill_null(0) + added_fields
        of_documents = self.documents.select("document", of_document=values)
        of_document = pl.when(pl.col("document").is_first_distinct()).then("of_document").otherwise(0)
        sentences = self.sentences.join(of_documents, "document", "left", maintain_order="left")
        slices = sentences.select((values + of_document).cum_sum() // _SLICE_METADATA_VALUES).to_series()
        numbers = slices.unique(maintain_order=True)
        for number in numbers:
            yield self if len(numbers) == 1 else self.keeping(slices == number)

    def stored_tokens(self) -> pa.Table:
        sentence = np.repeat(np.arange(self.sentences.height, dtype=np.int32), self.sentences["tokens"].to_numpy())
        columns = gathered(self.sentences.select(SENTENCE), sentence)
        columns |= gathered(self.types, self.tokens["type"].to_numpy())
        columns |= {name: self.tokens[name].to_arrow() for name in OWN_COLUMNS}
        return pa.Table.from_arrays([columns[name] for name in _STORED_COLUMNS], _STORED_COLUMNS)


def joined(pieces: Sequence[Rows]) -> Rows:
    firsts = accumulate((rows.types.height for rows in pieces), initial=0)
    return Rows(
        pl.concat(rows.documents for rows in pieces).unique("document", keep="last", maintain_order=True),
        pl.concat(rows.sentences for rows in pieces),
        pl.concat(rows.tokens.with_columns(pl.col("type") + next(firsts)) for rows in pieces),
        pl.concat(rows.types for rows in pieces),
    )


def to_rows(batch: Batch, words: Words) -> Rows:
    tokens, types = batch.places.with_columns(surface=surfaces(batch)), batch.types
    starts = np.flatnonzero((tokens["position"] == 1).to_numpy())
    offsets = np.append(starts, tokens.height)
    attached = (tokens["head"].is_not_null() & types.each(pl.col("deprel").is_not_null())).to_numpy()
    forms = types.rows["form"].to_arrow().take(arrow_array(types.numbers))
    sentences = batch.sentences.with_columns(
        tokens=pl.Series(np.diff(offsets), dtype=pl.Int32),
        parsed=np.logical_and.reduceat(attached, starts),
        fingerprint=_fingerprints(forms, offsets),
    )
    if sentences["text"].has_nulls():
        spaced = tokens.with_columns(form=pl.coalesce("surface", pl.Series(forms))).select(
            pl.when("space_after").then(pl.col("form") + " ").otherwise("form")
        )
        rebuilt = pl.Series(_by_sentence(spaced.to_series().to_arrow(), offsets, "")).str.strip_suffix(" ")
        sentences = sentences.with_columns(pl.col("text").fill_null(rebuilt))
    unfolded = types.rows.with_columns(pl.col("pos").fill_null("X"), source_lemma="lemma")
    own = tokens.select(*OWN_COLUMNS, type=types.numbers)
    return Rows(batch.documents, sentences, own, with_profile(unfolded, words))


def with_profile(types: pl.DataFrame, words: Words) -> pl.DataFrame:
    """All that a profile decides is made here, so a new profile needs no source file."""
    lemma = token_lemma(pl.col("form"), pl.col("source_lemma"), pl.col("pos"), words)
    marked = pl.col("feats").str.contains("PronType=Art", literal=True).fill_null(False)
    is_article = (pl.col("pos") == "DET") & (pl.col("lemma").is_in(list(words.articles)) | marked)
    return types.with_columns(lemma=lemma).with_columns(is_article=is_article)


def _fingerprints(forms: pa.Array, offsets: np.ndarray) -> np.ndarray:
    # Polars' own hash is quicker, but changes between releases, and this one is stored.
    texts = pl.Series(_by_sentence(forms, offsets, "\t").view(pa.large_binary())).to_list()
    return np.frombuffer(b"".join([blake2b(text, digest_size=8).digest() for text in texts]), "<u8")


def _by_sentence(strings: pa.Array, offsets: np.ndarray, separator: str) -> pa.Array:
    lists = pa.LargeListArray.from_arrays(arrow_array(offsets), strings)
    return pc.call_function("binary_join", [lists, arrow_array([separator])[0]])
