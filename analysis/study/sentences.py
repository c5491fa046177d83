"""Finds the sentences of each construction and full verb, and projects them."""

from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
import polars as pl
from pydantic import Field, model_validator

from lightverb.analysis.answer import Request
from lightverb.analysis.study.found_pairs import FoundPair, construction_names
from lightverb.analysis.vectors.scales import Scale
from lightverb.analysis.vectors.space import Space
from lightverb.sql.definitions import shipped_query
from lightverb.warehouse.query.catalog import connect
from lightverb.warehouse.snapshot import Snapshot

_VIEWS = ("construction_uses", "tokens", "cleansed_words")


class SentenceSettings(Request):
    min_length: int | None = Field(
        default=None, ge=1, le=10**9, description="The fewest cleansed tokens in a sentence."
    )
    max_length: int | None = Field(default=None, ge=1, le=10**9, description="The most cleansed tokens in a sentence.")
    window: int | None = Field(
        default=None, ge=0, le=10**6, description="Use only this many tokens either side of the construction."
    )
    unknown_words: Literal["drop-sentence", "skip-word"] = "drop-sentence"

    @model_validator(mode="after")
    def _bounds_in_order(self) -> Self:
        if self.min_length and self.max_length and self.min_length > self.max_length:
            raise ValueError("min_length is above max_length")
        return self


def project_sentences(
    snapshot: Snapshot, space: Space, scale: Scale, pairs: Sequence[FoundPair], settings: SentenceSettings
) -> pl.DataFrame:
    """One row per construction and sentence. `status` is ok, or else says why the sentence is left out."""
    wanted = set()
    for pair in pairs:
        (lvc, fvc), (light, noun, full) = construction_names(pair), (word.lemma for word in pair.words)
        wanted |= {(lvc, light, noun, "lvc"), (fvc, full, "", "fvc")}
    wanted = pl.DataFrame(sorted(wanted), ["construction", "verb", "noun", "kind"], orient="row")

    with connect(snapshot.limited_to([space.corpus]), _VIEWS) as connection:
        words = pl.DataFrame(connection.table("cleansed_words").to_arrow_table())
        names = words.select(lemma="cleansed_lemma", pos="pos").select(space.spelling).to_series()
        rows, scores = space.rows_of(names.to_list()), scale.independent_places(space)
        # Eleven digits of the largest score are kept, whatever the size of the vectors.
        unit = 2.0 ** (np.frexp(np.abs(scores).max())[1] - 40)
        score = pl.Series("score", np.round(scores[rows] / unit).astype(np.int64)).set(pl.Series(rows < 0), None)
        connection.from_arrow(words.select("lemma", "pos", score).to_arrow()).create("word_scores")
        connection.from_arrow(wanted.to_arrow()).create("wanted")
        query = shipped_query("construction_sentences").select
        found = connection.sql(query, params={"corpus": space.corpus, "window": settings.window}).to_arrow_table()

    is_lost = pl.col("unknown") > 0 if settings.unknown_words == "drop-sentence" else pl.col("words") == 0
    status = (
        pl.when(~pl.col("length").is_between(settings.min_length or 0, settings.max_length or 10**9))
        .then(pl.lit("length"))
        .when(is_lost)
        .then(pl.lit("unknown_word"))
        .otherwise(pl.lit("ok"))
    )
    total = pl.when(pl.col("status") == "ok").then(pl.col("total") * unit)
    return (
        pl.DataFrame(found)
        .join(wanted.select("construction", "kind").unique("construction"), "construction", maintain_order="left")
        .with_columns(status=status)
        .select("construction", "kind", "document", "sentence", "length", "words", "status", sum=total)
        .with_columns(mean=pl.col("sum") / pl.col("words"))
    )
