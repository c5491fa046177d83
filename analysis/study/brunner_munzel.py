"""The one-sided permutation Brunner-Munzel test (Neubert and Brunner, 2007).

A permutation only chooses which of the pooled, sorted values form the smaller sample, and the statistic follows from
those places alone. So a permutation costs the size of the smaller sample, and nothing is ranked twice.
"""

import math
from collections.abc import Iterator
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np

# Small enough for the processor's cache.
_BLOCK_CELLS = 2**16
# Equal statistics may differ in their last bits.
_TIE = 1e-9
# Samples that do not overlap have no variance. They get that of samples which share one value, the least that any
# others have, so that their statistic is finite and still the most extreme.
_LEAST_VARIANCE = 0.5


class BrunnerMunzel(NamedTuple):
    statistic: float
    p: float
    # P(other < sample) + P(equal) / 2, and its two-sided 95% interval: None where there is no variance.
    relative_effect: float
    low: float | None
    high: float | None


def brunner_munzel(
    sample: np.ndarray, other: np.ndarray, permutations: int, random: np.random.Generator
) -> BrunnerMunzel:
    """Whether `sample` tends to be greater than `other`. Each needs two values or more.

    Where there are no more ways to split the values than `permutations`, all are taken and p is exact.
    """
    sign, small, large = (1, sample, other) if len(sample) <= len(other) else (-1, other, sample)
    pooled = np.concatenate([small, large])
    order = np.argsort(pooled, kind="stable")
    ranking = _Ranking(pooled[order])
    (effect,), (error,) = ranking.effects(np.flatnonzero(order < len(small))[np.newaxis])
    observed = sign * (effect - 0.5) / error

    is_exact = len(small) < 64 and math.comb(len(pooled), len(small)) <= permutations
    splits = _all_splits(len(pooled), len(small)) if is_exact else _draws(len(pooled), len(small), permutations, random)
    permuted = np.concatenate([sign * (effects - 0.5) / errors for effects, errors in map(ranking.effects, splits)])
    as_great = int(np.count_nonzero(permuted >= observed - _TIE * max(abs(observed), 1)))
    p = as_great / len(permuted) if is_exact else (as_great + 1) / (len(permuted) + 1)
    effect = 0.5 + sign * (effect - 0.5)
    low, high = np.clip(effect - np.quantile(permuted, [0.975, 0.025]) * error, 0, 1).tolist()
    if effect in (0, 1) or pooled.min() == pooled.max():
        low = high = None
    return BrunnerMunzel(float(observed), p, float(effect), low, high)


class _Ranking:
    """For each place among the sorted values: how many equal it, and how many lie below it, equal ones as halves."""

    def __init__(self, values: np.ndarray) -> None:
        start, end = np.searchsorted(values, values, "left"), np.searchsorted(values, values, "right")
        self._below, self._equal = (start + end) / 2, (end - start).astype(float)

    def effects(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The relative effect of each row of rising `places` over the rest, and its standard error."""
        total, m = len(self._below), places.shape[1]
        n = total - m
        below = self._below[places]
        own_below, own_equal = _within_rows(below)
        # A placement is the number of the other sample's values below a value.
        placements = below - own_below
        sums = placements.sum(axis=1)
        squares = np.einsum("ij,ij->i", placements, placements)
        # Over all values, the squared count of chosen ones below is a sum over pairs of chosen ones: those above both.
        other_squares = np.einsum("ij,j->i", total - below, 2.0 * np.arange(m) + 1)
        other_squares -= (self._equal[places] * own_equal).sum(axis=1) / 4 + (own_below**2).sum(axis=-1)
        other_sums = m * n - sums
        variance = m * (squares - sums * (sums / m)) / (m - 1)
        variance += n * (other_squares - other_sums * (other_sums / n)) / (n - 1)
        return sums / (m * n), np.sqrt(np.maximum(variance, _LEAST_VARIANCE)) / (m * n)


def _within_rows(values: np.ndarray) -> tuple[np.ndarray, np.ndarray | int]:
    """As `_Ranking`, within each sorted row."""
    index = np.arange(values.shape[1], dtype=np.int32)
    is_new = np.ones((len(values), len(index) + 1), bool)
    np.not_equal(values[:, 1:], values[:, :-1], out=is_new[:, 1:-1])
    if is_new.all():
        return index + 0.5, 1
    start = np.maximum.accumulate(is_new[:, :-1] * index, axis=1)
    end = np.minimum.accumulate(np.where(is_new[:, 1:], index + 1, len(index))[:, ::-1], axis=1)[:, ::-1]
    return (start + end) / 2, end - start


def _all_splits(total: int, size: int) -> Iterator[np.ndarray]:
    splits = combinations(range(total), size)
    while block := list(islice(splits, _BLOCK_CELLS // size)):
        yield np.array(block)


def _draws(total: int, size: int, count: int, random: np.random.Generator) -> Iterator[np.ndarray]:
    """Blocks of rows, each `size` distinct places in rising order."""
    rows = max(_BLOCK_CELLS // size, 1)
    for done in range(0, count, rows):
        places = random.integers(total, size=(min(rows, count - done), size), dtype=np.int32)
        places.sort(axis=1)
        # Drawing a repeated place again favours no place, so every set stays equally likely.
        unsettled, block = np.arange(len(places)), places
        while (repeats := block[:, 1:] == block[:, :-1]).any():
            has_repeat = repeats.any(axis=1)
            unsettled, block, repeats = unsettled[has_repeat], block[has_repeat], repeats[has_repeat]
            block[:, 1:][repeats] = random.integers(total, size=np.count_nonzero(repeats), dtype=np.int32)
            block.sort(axis=1)
            places[unsettled] = block
        yield places
