"""Turns what a reader yields into the rows that are stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import accumulate, pairwise

import numpy as np
import polars as pl
import pyarrow as pa

from lightverb.ingest.readers.batch import Batch, Types
from lightverb.ingest.readers.spacing import run_together, surfaces
from lightverb.warehouse.files.parquet import arrow_array, categories_array, gathered
from lightverb.warehouse.language.folding import token_lemma
from lightverb.warehouse.language.profile import Words

SENTENCE = ["document", "sentence"]
# What a token has beside its sentence and its type.
_CATEGORIES = ("deprel", "multiword", "surface")
OWN_COLUMNS = ("position", "head", "space_after", "truncated", *_CATEGORIES)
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
        lengths = self.sentences["tokens"].to_numpy()
        sentence = arrow_array(np.repeat(np.arange(len(lengths), dtype=np.int32), lengths))
        documents, numbers = (self.sentences[name].rechunk().to_arrow() for name in SENTENCE)
        columns = {"document": documents.dictionary_encode().take(sentence), "sentence": numbers.take(sentence)}
        columns |= gathered(self.types, self.tokens["type"].to_numpy())
        for column in self.tokens[OWN_COLUMNS]:
            columns[column.name] = categories_array(column) if column.name in _CATEGORIES else column.to_arrow()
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
    starts = np.flatnonzero(tokens["position"].to_numpy() == 1)
    bounds = np.append(starts, tokens.height)
    attached = (tokens["head"].is_not_null() & tokens["deprel"].is_not_null()).to_numpy()
    sentences = batch.sentences.with_columns(
        tokens=pl.Series(np.diff(bounds), dtype=pl.Int32),
        parsed=np.logical_and.reduceat(attached, starts),
        fingerprint=_fingerprints(types, bounds),
    )
    if sentences["text"].has_nulls():
        sentences = sentences.with_columns(pl.col("text").fill_null(_texts(tokens, types, bounds)))
    unfolded = types.rows.with_columns(pl.col("pos").fill_null("X"), source_lemma="lemma")
    return Rows(batch.documents, sentences, own_columns(tokens, types.numbers), with_profile(unfolded, words))


def own_columns(tokens: pl.DataFrame, types: np.ndarray) -> pl.DataFrame:
    """The `tokens` of `Rows`."""
    own = tokens.select(*OWN_COLUMNS, type=types.astype(np.int32, copy=False))
    return own.cast(dict.fromkeys(_CATEGORIES, pl.Categorical))


def with_profile(types: pl.DataFrame, words: Words) -> pl.DataFrame:
    """All that a profile decides is made here, so a new profile needs no source file."""
    lemma = token_lemma(pl.col("form"), pl.col("source_lemma"), pl.col("pos"), words)
    marked = pl.col("feats").str.contains("PronType=Art", literal=True).fill_null(False)
    is_article = (pl.col("pos") == "DET") & (pl.col("lemma").is_in(list(words.articles)) | marked)
    return types.with_columns(lemma=lemma).with_columns(is_article=is_article)


def _fingerprints(types: Types, bounds: np.ndarray) -> np.ndarray:
    """Of each sentence's forms, with tabs between them."""
    forms = (types.rows["form"] + "\t").to_arrow().take(arrow_array(types.numbers))
    _, offsets, text = run_together(forms, bounds).buffers()
    text, spans = text.to_pybytes(), pairwise(np.frombuffer(offsets, np.int64).tolist())
    # Polars' own hash is quicker, but changes between releases, and this one is stored.
    return np.frombuffer(b"".join([blake2b(text[a : b - 1], digest_size=8).digest() for a, b in spans]), "<u8")


def _texts(tokens: pl.DataFrame, types: Types, bounds: np.ndarray) -> pl.Series:
    """Each sentence's text, rebuilt from its tokens."""
    rows = tokens["surface"].is_not_null().arg_true().to_numpy()
    written = pl.concat([types.rows["form"], tokens["surface"].gather(rows).cast(pl.String)])
    choices = types.numbers.astype(np.int32)
    choices[rows] = types.rows.height + np.arange(len(rows))
    choices += tokens["space_after"].to_numpy() * np.int32(len(written))
    spaced = pl.concat([written, written + " "], rechunk=True).to_arrow().take(arrow_array(choices))
    return pl.Series(run_together(spaced, bounds)).str.strip_suffix(" ")
