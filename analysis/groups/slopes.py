"""A straight line through the log of a rate or the log odds of a share, and a test that it is not level."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array
from scipy.special import expit, logit, stdtrit

from lightverb.analysis.groups.comparison import SHARE, TAILS, Measure, case_variance
from lightverb.analysis.groups.permutations import Statistic

# A change is given over this many units of the field: ten years.
SPAN = 10
SLOPE_COLUMNS = dict.fromkeys(("slope", "lower", "upper", "change"), pa.float64())
_MOST_STEPS = 100


class Line(NamedTuple):
    """In natural logarithms. It has its `level` at the time `centre`."""

    measure: Measure
    centre: float
    level: float
    slope: float
    # Half the width of the slope's interval; None where one document decides it.
    margin: float | None

    def at(self, time: float) -> float:
        return self.measure.scale * float(_ratio(self.level + self.slope * (time - self.centre), self.measure))

    def columns(self) -> dict[str, float | None]:
        """In logarithms of base 2."""
        slope, margin = self.slope / np.log(2), None if self.margin is None else self.margin / np.log(2)
        bounds = {} if margin is None else {"lower": slope - margin, "upper": slope + margin}
        return {"slope": slope, "change": change_over_span(slope), **bounds}


def change_over_span(slope: float) -> float | None:
    """The factor by which the rate or the odds grow."""
    return 2 ** (SPAN * slope) if SPAN * slope < 1000 else None


def fit_line(
    hits: np.ndarray, sizes: np.ndarray, times: np.ndarray, documents: np.ndarray, measure: Measure
) -> Line | None:
    """Poisson or logistic regression. None where the hits lie so wholly at one end that no slope is steep enough."""
    if not _overlap(times[hits > 0], times[hits < sizes] if measure == SHARE else times):
        return None
    centre, unit = np.average(times, weights=sizes), np.ptp(times)
    design = np.stack([np.ones(len(times)), (times - centre) / unit], axis=1)
    pooled = hits.sum() / sizes.sum()
    line = np.array([logit(pooled) if measure == SHARE else np.log(pooled), 0])
    for _ in range(_MOST_STEPS):
        ratio = _ratio(design @ line, measure)
        weights, residuals = sizes * ratio * (1 - ratio if measure == SHARE else 1), hits - sizes * ratio
        step = np.linalg.lstsq((design.T * weights) @ design, design.T @ residuals, rcond=1e-14)[0]
        if np.abs(step).max() < 1e-10 * max(np.abs(line).max(), 1):
            margin = _margin(design, weights, residuals, documents)
            return Line(measure, float(centre), line[0], line[1] / unit, margin and margin / unit)
        # A full step of Newton's may overshoot by far.
        line += step / max(np.abs(design @ step).max() / (2 + np.abs(line).max()), 1)
    return None


def leaning(counts: csr_array, sizes: np.ndarray, times: np.ndarray) -> Statistic:
    """For each row of `counts`, the score test's z: how far its hits lie from the mean time, for their variance.

    The variance is that over cells, but no less than independent cases would have.
    """
    counts, sizes = csr_array(counts, dtype=np.float64), sizes.astype(np.float64)
    pooled = (counts.sum(axis=1) / sizes.sum())[:, np.newaxis]
    # The squared residuals, less what they would be with no hits, so that they stay sparse.
    expected = np.repeat(pooled, np.diff(counts.indptr)) * sizes.take(counts.indices)
    squares = csr_array((counts.data * (counts.data - 2 * expected), counts.indices, counts.indptr), counts.shape)

    @lru_cache(1)
    def rows_of(items: bytes) -> tuple[csr_array, csr_array]:
        rows = np.frombuffer(items, np.int64)
        return (counts, squares) if len(rows) == len(pooled) else (counts[rows], squares[rows])

    def statistic(orders: np.ndarray, items: np.ndarray) -> np.ndarray:
        placed = times.take(orders)
        placed -= _weighted(placed, sizes)[:, np.newaxis] / sizes.sum()
        squared, own, (own_counts, own_squares) = placed**2, pooled[items], rows_of(items.tobytes())
        variance = own_squares @ squared.T
        variance += own**2 * _weighted(squared, sizes**2)
        np.maximum(variance, case_variance(own) * _weighted(squared, sizes), out=variance)
        return own_counts @ placed.T / np.sqrt(variance, out=variance)

    return statistic


def _weighted(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """`rows @ weights`, without BLAS, whose idle threads would spin between the calls."""
    return np.einsum("ij,j->i", rows, weights)


def _ratio(linear: np.ndarray | float, measure: Measure) -> np.ndarray:
    return expit(linear) if measure == SHARE else np.exp(linear)


def _overlap(with_hits: np.ndarray, with_others: np.ndarray) -> bool:
    if not (len(with_hits) and len(with_others)):
        return False
    return with_hits.max() > with_others.min() and with_hits.min() < with_others.max()


def _margin(design: np.ndarray, weights: np.ndarray, residuals: np.ndarray, documents: np.ndarray) -> float | None:
    """From the jackknife over documents, with one step of Newton's for each; or from the model, if that is wider."""
    names, document = np.unique(documents, return_inverse=True)
    time = design[:, 1]
    terms = (weights, weights * time, weights * time**2, residuals, residuals * time)
    w, wt, wtt, r, rt = (np.bincount(document, term) for term in terms)
    others_w, others_wt, others_wtt = (own.sum() - own for own in (w, wt, wtt))
    whole, without = w.sum() * wtt.sum() - wt.sum() ** 2, others_w * others_wtt - others_wt**2
    if len(names) < 3 or without.min() <= 1e-9 * whole:
        return None
    moved = (others_w * rt - others_wt * r) / without
    return float(stdtrit(len(names) - 2, TAILS[1]) * np.sqrt(max((moved**2).sum(), w.sum() / whole)))
