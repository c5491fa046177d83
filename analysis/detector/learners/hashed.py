"""Features as hashes, so that a whole column of candidates is described and scored at once."""

import base64
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from hashlib import blake2b
from typing import Self

import numpy as np
import scipy.sparse
from pydantic import BaseModel, field_validator

from lightverb.analysis.detector.learners.linear import fit_logistic

# The value of a feature that a row does not have.
ABSENT = np.uint64(0)
_SLOT_BITS = 22
_CACHED_TEXTS = 2**18
_ODD = np.uint64(0x9E3779B97F4A7C15)
_STORED = np.dtype([("slot", "<u4"), ("thousandths", "<i2")])


@cache
def text_hash(text: str) -> int:
    """The same in every process and release, as Python's and Polars' hashes are not."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "little")


def text_hashes(texts: Iterable[str]) -> np.ndarray:
    # Keeping the cache in order of use would double the cost of a look-up.
    if text_hash.cache_info().currsize > _CACHED_TEXTS:
        text_hash.cache_clear()
    return np.fromiter(map(text_hash, texts), np.uint64)


def mixed(name: str, *columns: np.ndarray) -> np.ndarray:
    """A hash for each row's combination of values, which are hashes, flags or small numbers."""
    hashes = np.full(len(columns[0]), text_hash(name), np.uint64)
    for column in columns:
        hashes ^= column.astype(np.uint64, copy=False)
        hashes *= _ODD
        hashes ^= hashes >> np.uint64(29)
    return hashes


def only(where: np.ndarray, feature: np.ndarray) -> np.ndarray:
    return feature * where


def slots_of(features: Sequence[np.ndarray]) -> np.ndarray:
    """A row for each feature and a column for each candidate, holding places in a table of weights."""
    slots = np.empty((len(features), len(features[0])), np.int32)
    for row, feature in zip(slots, features, strict=True):
        row[:] = feature >> np.uint64(64 - _SLOT_BITS)
    return slots


class HashedWeights(BaseModel):
    # The slots that have a weight, each with it, in Base64.
    packed: str = ""

    @field_validator("packed")
    @classmethod
    def _fits_the_table(cls, packed: str) -> str:
        if (_unpacked(packed)["slot"] >> _SLOT_BITS).any():
            raise ValueError("a weight is outside the table")
        return packed

    @classmethod
    def of(cls, slots: np.ndarray, weights: np.ndarray) -> Self:
        """Less those too small to matter."""
        kept = abs(weights) >= 0.01
        stored = np.empty(kept.sum(), _STORED)
        stored["slot"], stored["thousandths"] = slots[kept], (1000 * weights[kept].clip(-32, 32)).round()
        return cls(packed=base64.b64encode(stored.tobytes()).decode())

    def scores(self, slots: np.ndarray) -> np.ndarray:
        thousandths = np.zeros(slots.shape[1], np.int32)
        for feature in slots:
            thousandths += self._table.take(feature)
        return thousandths / 1000

    def plus(self, other: "HashedWeights") -> Self:
        total = self._table.astype(np.int32) + other._table
        return self.of(np.flatnonzero(total), total[total != 0] / 1000)

    @cached_property
    def _table(self) -> np.ndarray:
        stored, table = _unpacked(self.packed), np.zeros(2**_SLOT_BITS, np.int16)
        table[stored["slot"]] = stored["thousandths"]
        return table


class HashedDesign:
    """Candidates to learn from, with a column for each slot that at least `least` of them have."""

    def __init__(self, slots: np.ndarray, least: int = 2) -> None:
        counts = np.bincount(slots.ravel(), minlength=1)
        counts[int(ABSENT)] = 0
        self._slots, cells = np.flatnonzero(counts >= least), slots.T
        is_kept, column_of = (counts >= least)[cells], np.cumsum(counts >= least, dtype=np.int32) - 1
        ends = np.append(0, np.cumsum(is_kept.sum(axis=1))).astype(np.int32)
        self._matrix = scipy.sparse.csr_array(
            (np.ones(ends[-1]), column_of[cells[is_kept]], ends), (len(cells), len(self._slots))
        )

    def fit(
        self, labels: np.ndarray, counted: np.ndarray, penalty: float, offsets: np.ndarray | float = 0
    ) -> HashedWeights:
        """`counted` is how much each row counts, and `offsets` are scores that the weights only correct."""
        rows = np.flatnonzero(counted)
        matrix = self._matrix[rows]
        offsets = np.broadcast_to(offsets, labels.shape)[rows]
        weights = fit_logistic(
            matrix.dot, matrix.T.dot, len(self._slots), labels[rows], counted[rows], penalty, offsets
        )
        return HashedWeights.of(self._slots, weights)


def _unpacked(packed: str) -> np.ndarray:
    return np.frombuffer(base64.b64decode(packed, validate=True), _STORED)
