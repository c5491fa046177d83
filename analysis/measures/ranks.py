"""Which pairs a ranking lists, and where a score stands among theirs."""

import numpy as np
import pyarrow as pa

from lightverb.analysis.explore.ranking import MIN_FREQUENCY, documents_floor
from lightverb.analysis.measures.counting import KEPT_COUNTINGS
from lightverb.analysis.measures.frames import FRAME_SCORES, open_frames
from lightverb.analysis.pairs import Pairs
from lightverb.warehouse.snapshot import Snapshot

RANKED = (*FRAME_SCORES, "frequency", "pmi", "pmi_lvc", "figness", "accept_lvc", "accept_lvc_bare")

# With fewer pairs above the floors than this, percentiles are among all that are seen.
_FEWEST_COMPARED = 100


def above_floors(
    counts: pa.Table, rows: np.ndarray, documents: int, min_frequency: int, min_documents: int | None
) -> tuple[np.ndarray, dict[str, int]]:
    """The `rows` of `counts` that a ranking lists in a corpus of `documents`, and the settings that say so."""
    if min_documents is None:
        min_documents = documents_floor(documents)
    frequency = counts["frequency"].to_numpy()[rows]
    frequent = rows[frequency >= min_frequency]
    # Counts made elsewhere have no documents, and NaN is below no floor.
    listed = frequent[~(counts["documents"].take(frequent).to_numpy() < min_documents)]
    floors = {"min_frequency": min_frequency, "min_documents": min_documents, "total": len(listed)}
    return listed, floors | {"below_minimum": int(np.count_nonzero(frequency)) - len(listed)}


def column_of(snapshot: Snapshot, corpus: str, pairs: Pairs, rows: np.ndarray, name: str) -> np.ndarray:
    """A count or score of rows of `Pairs.scores`, with NaN for NULL."""
    if name in FRAME_SCORES:
        return open_frames(snapshot, corpus).scores_of(pairs, rows, name)
    return pairs.scores[name].take(rows).to_numpy()


def with_percentiles(snapshot: Snapshot, corpus: str, pairs: Pairs, scored: pa.Table) -> tuple[pa.Table, int]:
    """For each score, the percentage of the listed pairs' scores that are lower, with half of the ties; and how many
    pairs those are."""

    def in_order() -> dict[str, np.ndarray]:
        every = pairs.rows_with(None, None)
        rows, _ = above_floors(pairs.scores, every, pairs.documents, MIN_FREQUENCY, None)
        if len(rows) < _FEWEST_COMPARED:
            rows, _ = above_floors(pairs.scores, every, pairs.documents, 1, 0)
        columns = {name: column_of(snapshot, corpus, pairs, rows, name) for name in RANKED}
        return {name: np.sort(column[~np.isnan(column)]) for name, column in columns.items()}

    ordered = snapshot.recent(f"percentiles of {corpus}", KEPT_COUNTINGS, (pairs.profile.measures,), in_order)
    for name, others in ordered.items():
        own = scored[name].to_numpy()
        places = np.searchsorted(others, own) + np.searchsorted(others, own, "right")
        percentiles = pa.array(50 * places / max(len(others), 1), mask=np.isnan(own) | (not len(others)))
        scored = scored.append_column(f"{name}_percentile", percentiles)
    return scored, len(ordered["frequency"])
