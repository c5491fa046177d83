"""The stored rows of a few verbs. Most requests are about the same light verbs, and a read costs 5 to 10 ms."""

from collections.abc import Collection

import polars as pl

from lightverb.analysis.measures.counting import rows_where
from lightverb.warehouse.snapshot import Snapshot

_KEPT = 48


def rows_of_verbs(snapshot: Snapshot, corpus: str, view: str, verbs: Collection[str]) -> pl.DataFrame:
    def load() -> pl.DataFrame:
        return rows_where(snapshot, corpus, view, pl.col("verb").is_in(list(verbs))).rechunk()

    return snapshot.recent(f"rows of verbs in {corpus}", _KEPT, (view, frozenset(verbs)), load).clone()
