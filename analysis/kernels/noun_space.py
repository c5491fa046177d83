"""Counts LVC_SIM's noun space with NumPy. It stands in for sql/measures/noun_space_counts.sql, and must agree."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl
import scipy

from lightverb.analysis.index.text import TextPart
from lightverb.analysis.kernels.cleansing import is_kept

_WINDOW = 10
_CLEANSED_OUT = ["PUNCT", "INTJ", "X"]
_THREADS = 2


@dataclass(frozen=True)
class NounSpaceInputs:
    parts: Sequence[TextPart]
    nominal_pos: tuple[str, ...]
    # The matrix has a row for each of so many nouns, and a column for each context.
    nouns: int
    rows_of: Callable[[pl.Series], np.ndarray]
    contexts: pl.Series


def count_noun_space(inputs: NounSpaceInputs) -> scipy.sparse.csr_array:
    counts = scipy.sparse.csr_array((inputs.nouns, len(inputs.contexts)), dtype=np.int64)
    if inputs.contexts.is_empty():
        return counts
    dimension_of = np.full(inputs.nouns, -1, np.int32)
    dimension_of[inputs.rows_of(inputs.contexts)] = np.arange(len(inputs.contexts))
    with ThreadPoolExecutor(_THREADS) as pool:
        for more in pool.map(partial(_count_part, inputs=inputs, dimension_of=dimension_of), inputs.parts):
            counts += more
    return counts


def _count_part(part: TextPart, inputs: NounSpaceInputs, dimension_of: np.ndarray) -> scipy.sparse.csr_array:
    shape = len(dimension_of), int(dimension_of.max()) + 1
    lemma, pos = part.column("lemma").coded(), part.column("pos").coded()
    kept = is_kept(part, [tag for tag in pos.texts if tag not in _CLEANSED_OUT])
    # A window's width of blanks before each sentence saves comparing sentences.
    steps = kept.astype(np.int32)
    steps[part.starts[:-1]] += _WINDOW
    place = np.cumsum(steps, dtype=np.int32)
    nominal = np.flatnonzero(kept & pos.among(inputs.nominal_pos))
    place, noun = place[nominal], inputs.rows_of(lemma.texts).take(lemma.codes[nominal])
    dimension = np.where(pos.among(["NOUN"], nominal), dimension_of.take(noun), -1)
    targets, contexts = [], []
    for direction in (-1, 1):
        context = np.flatnonzero(dimension >= 0)
        for step in range(direction, direction * (_WINDOW + 1), direction):
            context = context[(context + step >= 0) & (context + step < len(noun))]
            context = context[np.abs(place[context + step] - place[context]) <= _WINDOW]
            counted = context[noun[context + step] != noun[context]]
            targets.append(noun[counted + step])
            contexts.append(dimension[counted])
    target, context = np.concatenate(targets), np.concatenate(contexts)
    return scipy.sparse.csr_array((np.ones(len(target), np.int64), (target, context)), shape=shape)
