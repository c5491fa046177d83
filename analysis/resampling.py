"""Seeded random draws for bootstraps and permutation tests."""

import zlib
from collections.abc import Iterable, Iterator

import numpy as np

from lightverb.warehouse.deadline import check_time

_CELLS_AT_ONCE = 2**20
_CELLS_IN_CACHE = 2**16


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


def resampled_sums(values: np.ndarray, count: int, generator: np.random.Generator) -> np.ndarray:
    """For each of `count` resamples of the rows of `values`, the sums of its columns."""
    size, values, sums = len(values), values.astype(np.float64), []
    for drawn in in_cache(resamples(size, count, generator)):
        drawn += np.arange(0, drawn.size, size)[:, np.newaxis]
        sums.append(np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape) @ values)
    return np.concatenate(sums)
