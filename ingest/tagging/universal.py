"""Brings every reader's tags, features, relations and lemmas to Universal Dependencies v2."""

import polars as pl

from lightverb.ingest.readers.batch import Batch, Types
from lightverb.ingest.tagging.tag_relations import universal_relations
from lightverb.ingest.tagging.tag_words import universal_tags
from lightverb.ingest.tagging.tagset import fingerprint, load_tagset

# What TreeTagger writes where it has no lemma.
_NO_LEMMA = ["<unknown>", "@card@", "@ord@"]


def to_universal(batch: Batch, tagset: str | None) -> Batch:
    """`tagset` is the user's choice, a built-in name or a path. A token with no tag keeps a null `pos`."""
    name = tagset or batch.tagset
    chosen = load_tagset(name) if name else None
    is_users = chosen is not None and chosen.name != batch.tagset
    return _with_single_lemmas(universal_relations(universal_tags(batch, chosen, is_users), chosen))


def tagset_fingerprint(tagset: str | None) -> str:
    """A hash of the data that decides what `to_universal` does."""
    return fingerprint(tagset or None)


def _with_single_lemmas(batch: Batch) -> Batch:
    types, numbers = batch.types
    lemmas = types["lemma"]
    rows = (lemmas.str.contains("|", literal=True) | lemmas.is_in(_NO_LEMMA)).arg_true()
    if rows.is_empty():
        return batch
    lemma, form = pl.col("lemma"), pl.col("form")
    first = lemma.str.extract(r"([^|]+)")
    single = types.select("form", "lemma")[rows].select(
        pl.when(form.str.contains("|", literal=True) | (form == lemma))
        .then(lemma)
        .when(~first.is_in(_NO_LEMMA))
        .then(first)
    )
    return batch.with_types(Types(types.with_columns(lemmas.clone().scatter(rows, single.to_series())), numbers))
