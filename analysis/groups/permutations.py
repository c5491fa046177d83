"""Permutation tests whose unit is the document."""

import math
from collections.abc import Callable, Iterator
from statistics import NormalDist

import numpy as np

from lightverb.analysis.resampling import block_sizes, in_cache

ALPHA = 0.05
_MOST_DRAWS = 8000
# With so many draws as extreme as the observation, a p-value is known well enough.
_ENOUGH_EXTREME = 20
# An item is given up when it has this many times the extreme draws that it may have.
_BY_CHANCE = 3
# The least p-value that can be drawn is this many times below what the correction asks.
_MARGIN = 5
# Sums in another order may differ in their last digits.
_TOLERANCE = 1e-9

# From rows of orders of the cells, and the numbers of some items: a row of statistics for each of those items.
Statistic = Callable[[np.ndarray, np.ndarray], np.ndarray]


def shuffles(documents: np.ndarray, count: int, generator: np.random.Generator, width: int) -> Iterator[np.ndarray]:
    """Blocks of orders of the cells. Whole documents trade places, and the cells of a divided one with one another."""
    _, document, cells = np.unique(documents, return_inverse=True, return_counts=True)
    whole = np.flatnonzero(cells[document] == 1)
    divided = np.flatnonzero(cells[document] > 1)
    divided = divided[np.argsort(document[divided], kind="stable")]
    places = np.argsort(np.concatenate([whole, divided]))
    for rows in block_sizes(count, max(len(documents), width)):
        orders = np.tile(whole, (rows, 1))
        generator.permuted(orders, axis=1, out=orders)
        if len(divided):
            own = divided[np.argsort(document[divided] + generator.random((rows, len(divided))), axis=1)]
            orders = np.hstack([orders, own]).take(places, axis=1)
        yield orders


def permutation_test(
    statistic: Statistic,
    items: int,
    documents: np.ndarray,
    draws: int,
    generator: np.random.Generator,
    tests: int,
    is_z: bool = False,
    apart: bool = False,
) -> tuple[np.ndarray, np.ndarray]:
    """Each item's statistic, and the share of orders that make it as large.

    Among many `tests`, a p-value must be very small to count. So the draws are doubled for the items that may have one.
    Where even the most draws are too few, a statistic that `is_z` and exceeds them all gets a normal tail.
    Items that are `apart` only share their draws: each has the p-value that it would have alone.
    """
    undecided = np.arange(items)
    observed = statistic(np.arange(len(documents))[np.newaxis], undecided)[:, 0]
    (extreme, largest, p_values), done = np.zeros((3, items)), 0
    while len(undecided):
        count = max(draws, done)
        least = np.abs(observed[undecided, np.newaxis]) * (1 - _TOLERANCE) - _TOLERANCE
        blocks = shuffles(documents, count, generator, 1 if apart else len(undecided))
        # Each item's counts are read once for a piece, so many items take more draws at a time.
        for orders in in_cache(blocks, len(undecided)):
            drawn = np.abs(statistic(orders, undecided))
            extreme[undecided] += (drawn >= least).sum(axis=1)
            largest[undecided] = np.maximum(largest[undecided], drawn.max(axis=1))
        done += count
        p_values[undecided] = (extreme[undecided] + 1) / (done + 1)
        # Even if all of these passed the correction, none could have more extreme draws than this.
        allowed = done * ALPHA * (1 if apart else len(undecided)) / tests
        undecided = undecided[extreme[undecided] < min(_ENOUGH_EXTREME, _BY_CHANCE * (1 + allowed))]
        if done * (1 if apart else len(undecided)) >= _MARGIN * tests / ALPHA:
            break
        if done >= _MOST_DRAWS:
            for item in undecided[extreme[undecided] == 0] if is_z else ():
                p_values[item] = _beyond(float(abs(observed[item])), float(largest[item]), done)
            break
    return observed, p_values


def _beyond(z: float, largest: float, draws: int) -> float:
    """The normal tail, stretched where the largest of the draws shows it to be heavier."""
    expected = -NormalDist().inv_cdf(0.5 / (draws + 1))
    return min(math.erfc(z * expected / max(largest, expected) / math.sqrt(2)), 1 / (draws + 1))


def adjusted(p_values: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's, among those that are not NaN. Importing SciPy's would take half a second."""
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    scaled = p_values[order] * len(order) / np.arange(1, len(order) + 1)
    result = np.full(len(p_values), np.nan)
    result[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return result
