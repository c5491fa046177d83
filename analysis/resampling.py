"""Seeded random draws for bootstraps and permutation tests."""

import zlib
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from lightverb.warehouse.deadline import check_time

_CELLS_AT_ONCE = 2**20
_CELLS_IN_CACHE = 2**17
_FEW_TERMS = 5


def own_generator(seed: int, name: str) -> np.random.Generator:
    """Seeded by its name too, a group's result does not depend on which other groups there are."""
    return np.random.default_rng([seed, zlib.crc32(name.encode())])


def block_sizes(rows: int, width: int) -> Iterator[int]:
    """`rows` in blocks that are small enough to hold, and to stop between."""
    step = max(_CELLS_AT_ONCE // width, 1)
    for done in range(0, rows, step):
        check_time()
        yield min(step, rows - done)


def in_cache(blocks: Iterable[np.ndarray], least: int = 1) -> Iterator[np.ndarray]:
    """Their rows in pieces that fit the processor's cache, where arithmetic is several times as quick."""
    for block in blocks:
        step = max(_CELLS_IN_CACHE // block.shape[1], least)
        yield from (block[start : start + step] for start in range(0, len(block), step))


def resamples(items: int, count: int, generator: np.random.Generator) -> Iterator[np.ndarray]:
    """Blocks of rows, `count` in all. Each row draws as many as there are items, with replacement."""
    return (generator.integers(items, size=(rows, items)) for rows in block_sizes(count, items))


def picked_sums(terms: np.ndarray, picks: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """For each row of `picks`, each stretch of it from one of `starts` and each term: the sum of what is picked."""
    if len(terms) <= _FEW_TERMS:
        return np.stack([np.add.reduceat(term.take(picks), starts, axis=1) for term in terms], axis=2)
    from scipy.sparse import csr_array

    # One product takes all terms in one pass.
    bounds = np.append(np.arange(0, picks.size, picks.shape[1])[:, np.newaxis] + starts, picks.size)
    picked = csr_array((np.ones(picks.size), picks.ravel(), bounds), (len(bounds) - 1, terms.shape[1]))
    return (picked @ terms.T).reshape(len(picks), len(starts), -1)


def as_terms(rows: Sequence[np.ndarray]) -> np.ndarray:
    """Laid out as `picked_sums` reads them."""
    return np.array(rows, np.float64, order="C" if len(rows) <= _FEW_TERMS else "F")


def resampled_sums(rows: Sequence[np.ndarray], count: int, generator: np.random.Generator) -> np.ndarray:
    """For each of `count` resamples of their columns, the sum of each of `rows`."""
    terms, draws = as_terms(rows), in_cache(resamples(len(rows[0]), count, generator))
    return np.concatenate([picked_sums(terms, drawn, np.zeros(1, np.int64))[:, 0] for drawn in draws])
