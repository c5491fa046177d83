"""The statistics of evaluation. Those that take `weights` give one value for each of its rows: a resample."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

import numpy as np

from lightverb.analysis.resampling import block_sizes, resamples

BUCKETS = ("poor", "fair", "good")
RECALLS = np.arange(11) / 10
_KEPT_CELLS = 2**20

# From how often each item is drawn, in each of many resamples, to the statistic of each.
Weighted = Callable[[np.ndarray], np.ndarray]


def once(statistic: Weighted, items: int) -> float | None:
    value = float(statistic(np.ones((1, items)))[0])
    return None if np.isnan(value) else value


def interval(statistic: Weighted, items: int, count: int, seed: int) -> tuple[float | None, float | None]:
    """The 95% percentile bootstrap. Equal seeds draw equal resamples, so the intervals of two measures are paired."""
    blocks = (_kept_weights if items * count <= _KEPT_CELLS else _weights)(items, count, seed)
    return middle_95(np.concatenate([np.empty(0), *map(statistic, blocks)]))


def _weights(items: int, count: int, seed: int) -> Iterator[np.ndarray]:
    for drawn in resamples(items, count, np.random.default_rng(seed)):
        cells = drawn + items * np.arange(len(drawn))[:, None]
        yield np.bincount(cells.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(float)


@lru_cache(1)
def _kept_weights(items: int, count: int, seed: int) -> list[np.ndarray]:
    """One group's measures come one after another."""
    return list(_weights(items, count, seed))


def middle_95(values: np.ndarray) -> tuple[float | None, float | None]:
    defined = values[~np.isnan(values)]
    low, high = np.percentile(defined, [2.5, 97.5]).tolist() if len(defined) else (None, None)
    return low, high


def spearman(scores: np.ndarray, ratings: np.ndarray, weights: np.ndarray) -> np.ndarray:
    x, y = _centred_ranks(scores, weights), _centred_ranks(ratings, weights)
    return _ratio((weights * x * y).sum(1), np.sqrt((weights * x * x).sum(1) * (weights * y * y).sum(1))).clip(-1, 1)


def spearman_p(correlation: float, items: int) -> float | None:
    """Two-sided, by Student's t. That would call three pairs in order certain, so it takes at least five."""
    if items < 5:
        return None
    if abs(correlation) == 1:
        return 0.0
    from scipy.special import stdtr

    return float(2 * stdtr(items - 2, -abs(correlation) * np.sqrt((items - 2) / (1 - correlation**2))))


def linear_kappa(first: np.ndarray, second: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Cohen's kappa with weights |a - b|, so a grade that nobody gave still keeps its neighbours apart."""
    grades = np.union1d(first, second)
    a, b = (_running_sums(ratings, grades, weights) / weights.sum(1)[:, None] for ratings in (first, second))
    # Two independent ratings differ across each gap between grades as often as just one lies below it.
    expected = (a * (1 - b) + b * (1 - a))[:, :-1] @ np.diff(grades)
    return 1 - _ratio(weighted_mean(np.abs(first - second), weights), expected)


def precision_curve(scores: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The interpolated precision at each of RECALLS. Pairs with equal scores enter the ranking together."""
    return _interpolated(*_hits_and_ranks(scores, labels, weights))


def interpolated_precision(scores: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return precision_curve(scores, labels, weights).mean(axis=1)


def average_precision(scores: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    hits, ranks = _hits_and_ranks(scores, labels, weights)
    return _ratio((np.diff(hits, prepend=0) * hits / ranks.clip(1)).sum(1), hits[:, -1])


def random_rankings(labels: np.ndarray, count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The precision curve and the average precision of each of `count` shuffles."""
    generator = np.random.default_rng(seed)
    curves, averages = [], []
    for rows in block_sizes(count, len(labels)):
        shuffled = generator.permuted(np.tile(labels, (rows, 1)), axis=1)
        hits, ranks = shuffled.cumsum(1), np.arange(1, len(labels) + 1)
        curves.append(_interpolated(hits, ranks))
        averages.append(_ratio((shuffled * hits / ranks).sum(1), hits[:, -1]))
    return np.concatenate(curves), np.concatenate(averages)


def fit_thresholds(scores: np.ndarray, rated_buckets: np.ndarray) -> list[float]:
    """The lowest scores of fair and of good that come nearest to the raters' bucket sizes (Fazly et al., 6.3.2)."""
    known = np.sort(scores[~np.isnan(scores)])
    # From the top, so that of two equally near cuts the stricter wins. Infinity leaves the bucket empty.
    cuts = np.append(np.unique(known), np.inf)[::-1]
    above = len(known) - np.searchsorted(known, cuts)
    return [float(cuts[np.argmin(np.abs(above - np.sum(rated_buckets >= bucket)))]) for bucket in (1, 2)]


def buckets(values: np.ndarray, thresholds: Sequence[float]) -> np.ndarray:
    """Places in BUCKETS. A missing score is poor."""
    return (values >= thresholds[0]).astype(int) + (values >= thresholds[1])


def agreement(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Of each item's two buckets: 1 if they are the same, a half if neighbours."""
    return 1 - np.abs(first - second) / (len(BUCKETS) - 1)


def commonest_bucket(rated_buckets: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """The chance baseline: each item gets the largest bucket of its cell, a verb with a class."""
    sizes = np.zeros((cells.max() + 1, len(BUCKETS)), int)
    np.add.at(sizes, (cells, rated_buckets), 1)
    return sizes.argmax(axis=1)[cells]


def productivity_error(differences: np.ndarray, cells: np.ndarray, verbs: int, weights: np.ndarray) -> np.ndarray:
    """Squared errors of productivity, summed over classes and averaged over verbs (Fazly et al., 6.3.3).

    `differences` is 1 where only the measure accepts a pair, and -1 where only the raters do.
    """
    errors, sizes = (
        np.diff(_running_sums(cells, np.unique(cells), summed), prepend=0)
        for summed in (weights * differences, weights)
    )
    return ((errors / sizes.clip(1)) ** 2).sum(1) / verbs


def weighted_mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return weights @ values / weights.sum(1)


def _lowest_if_missing(scores: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(scores), -np.inf, scores)


def _running_sums(values: np.ndarray, levels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weight of the items at or below each level."""
    order = np.argsort(values, kind="stable")
    sums = np.zeros((len(weights), len(values) + 1))
    np.cumsum(weights[:, order], axis=1, out=sums[:, 1:])
    return sums[:, np.searchsorted(values[order], levels, "right")]


def _centred_ranks(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    levels, level_of = np.unique(_lowest_if_missing(values), return_inverse=True)
    through = _running_sums(level_of, np.arange(len(levels)), weights)
    return (through - np.diff(through, prepend=0) / 2 - through[:, -1:] / 2)[:, level_of]


def _hits_and_ranks(scores: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    falling = -_lowest_if_missing(scores)
    levels = np.unique(falling)
    return _running_sums(falling, levels, weights * labels), _running_sums(falling, levels, weights)


def _interpolated(hits: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    best_from = np.maximum.accumulate((hits / ranks.clip(1))[:, ::-1], axis=1)[:, ::-1]
    # In whole numbers, since 3 / 10 is below 0.1 * 3.
    reached = np.stack([np.argmax(10 * hits >= tenths * hits[:, -1:], axis=1) for tenths in range(11)], axis=1)
    return np.where(hits[:, -1:] > 0, np.take_along_axis(best_from, reached, axis=1), np.nan)


def _ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return above / np.where(below > 0, below, np.nan)
