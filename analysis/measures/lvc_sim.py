"""LVC_SIM (Taslimipoor et al. 2012, 2.2): a rare pair borrows ACCEPT_LVC's factors from similar, frequent nouns."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
from pydantic import Field

from lightverb.analysis.answer import Request
from lightverb.analysis.measures.counting import KEPT_COUNTINGS, rows_where
from lightverb.analysis.measures.noun_spaces import SpaceName, open_noun_space
from lightverb.analysis.pairs import Pairs
from lightverb.warehouse.snapshot import Snapshot

FACTORS = ("p_noun", "p_lvc", "p_verb")

_WHY_NULL = pa.array(
    [
        "lvc_sim: the verb is not basic.",
        "lvc_sim: the pair is frequent, and accept_lvc is null.",
        "lvc_sim: the noun has no vector in this space; the other may have one.",
        "lvc_sim: no noun of a frequent candidate is similar.",
        "lvc_sim: the factors of all its neighbours are null.",
        None,
    ]
)


class Borrowing(Request):
    k: int = Field(default=5, ge=1, le=50, description="How many similar nouns LVC_SIM borrows from.")
    threshold: int = Field(
        default=10, ge=1, le=10**12, description="A pair seen less often borrows; a noun of one seen as often lends."
    )


@dataclass(frozen=True)
class Neighbours:
    """For each pair, the nouns that it borrows from, the nearest first."""

    # Rows of `Pairs.nouns`; -1 past the last.
    nouns: np.ndarray
    cosines: np.ndarray
    # The last axis is FACTORS. NaN where a neighbour lends nothing.
    factors: np.ndarray

    @property
    def lends(self) -> np.ndarray:
        return ~np.isnan(self.factors.sum(axis=2))

    @property
    def averages(self) -> np.ndarray:
        lends = self.lends[..., None]
        with np.errstate(invalid="ignore"):
            return np.where(lends, self.factors, 0).sum(axis=1) / lends.sum(axis=1)


class Lenders:
    """The nouns of frequent candidates, with their factors."""

    def __init__(self, snapshot: Snapshot, corpus: str, pairs: Pairs, space: SpaceName, borrowing: Borrowing) -> None:
        self.space, self._k = open_noun_space(snapshot, corpus, space), borrowing.k
        verbs, nouns = pairs.words_of(np.flatnonzero(pairs.scores["frequency"].to_numpy() >= borrowing.threshold))
        self.nouns = np.unique(nouns[pairs.is_basic[verbs]])
        self._basic = np.flatnonzero(pairs.is_basic)
        factors = _basic_factors(snapshot, corpus, pairs).filter(pl.col("noun").is_in(self.nouns))
        place = np.searchsorted(self.nouns, factors["noun"].to_numpy())
        # One more row, of NaN, for the place -1. A verb that a noun is never seen with has p_verb 0.
        self._factors = np.full((len(self.nouns) + 1, len(self._basic), len(FACTORS)), np.nan)
        self._factors[place] = factors.select("p_noun", "p_lvc", pl.col("p_verb") * 0).to_numpy()[:, None]
        self._factors[place, np.searchsorted(self._basic, factors["verb"].to_numpy()), 2] = factors["p_verb"].to_numpy()

    def loans(self, verbs: np.ndarray, nouns: np.ndarray) -> Neighbours:
        """The verbs are basic, and the nouns known."""
        targets, target_of = np.unique(nouns, return_inverse=True)
        places, cosines = (found[target_of] for found in self.space.nearest(targets, self.nouns, self._k))
        factors = self._factors[places, np.searchsorted(self._basic, verbs)[:, None]]
        return Neighbours(np.append(self.nouns, -1)[places], cosines, factors)


def open_lenders(snapshot: Snapshot, corpus: str, pairs: Pairs, space: SpaceName, borrowing: Borrowing) -> Lenders:
    key = pairs.profile.measures, space, borrowing.k, borrowing.threshold
    return snapshot.recent(
        f"lenders of {corpus}", KEPT_COUNTINGS, key, lambda: Lenders(snapshot, corpus, pairs, space, borrowing)
    )


def with_lvc_sim(
    snapshot: Snapshot, corpus: str, pairs: Pairs, scored: pa.Table, space: SpaceName, borrowing: Borrowing
) -> pa.Table:
    """`scored`, which `score_pairs` gave, with `lvc_sim` and the nouns that it is `borrowed_from`."""
    lenders = open_lenders(snapshot, corpus, pairs, space, borrowing)
    verbs, nouns = pairs.verbs.rows(pl.Series(scored["verb"])), pairs.nouns.rows(pl.Series(scored["noun"]))
    basic, frequent = pairs.is_basic[verbs], scored["frequency"].to_numpy() >= borrowing.threshold
    has_vector = np.append(lenders.space.norms, 0)[nouns] > 0
    borrows = basic & ~frequent & has_vector
    loans = lenders.loans(verbs[borrows], nouns[borrows])

    scores = np.where(frequent, scored["accept_lvc"].to_numpy(), np.nan)
    scores[borrows] = loans.averages.prod(axis=1)
    lent, alone = np.zeros(len(scores), np.int32), np.zeros(len(scores), bool)
    lent[borrows], alone[borrows] = loans.lends.sum(axis=1), loans.nouns[:, 0] < 0
    names = pairs.nouns.values.gather(loans.nouns[loans.lends]).to_arrow().cast(pa.string())
    borrowed = pa.ListArray.from_arrays(pa.array(np.append(0, lent.cumsum()), pa.int32()), names)

    causes = np.array([~basic, frequent, ~has_vector, alone, ~alone]) & np.isnan(scores)
    why = _WHY_NULL.take(np.where(causes.any(axis=0), causes.argmax(axis=0), len(causes)))
    reasons = pl.concat_str(pl.Series(scored["why_null"]), pl.Series(why), separator=" ", ignore_nulls=True)
    columns = {name: scored[name] for name in scored.column_names if name not in ("status", "why_null")}
    columns |= {"lvc_sim": pa.array(scores, from_pandas=True), "borrowed_from": borrowed, "status": scored["status"]}
    return pa.table(columns | {"why_null": pl.select(reasons.replace("", None)).to_series().to_arrow().cast("string")})


def borrowing_settings(space: SpaceName, borrowing: Borrowing) -> dict[str, Any]:
    return {"lvc_sim": space, "k": borrowing.k, "threshold": borrowing.threshold}


def _basic_factors(snapshot: Snapshot, corpus: str, pairs: Pairs) -> pl.DataFrame:
    """The factors of each pair with a basic verb, its words given by their rows."""
    factors = pairs.own_factors
    if factors is None:
        factors = rows_where(snapshot, corpus, "pair_measures", pl.col("p_noun").is_not_null())
    rows = {"verb": pairs.verbs.rows(factors["verb"]), "noun": pairs.nouns.rows(factors["noun"])}
    return factors.select(FACTORS).with_columns(**rows)
