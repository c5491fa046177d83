"""Counts window co-occurrences with NumPy. It stands in for sql/counts/window_cells.sql, and must agree."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeAlias

import numpy as np
import polars as pl
import pyarrow.parquet as pq
import scipy

from lightverb.analysis.arrays import run_starts
from lightverb.analysis.index.text import TextPart
from lightverb.analysis.kernels.cleansing import UNLISTED, Cleansed, Cleanser
from lightverb.warehouse.files.parquet import numpy_array
from lightverb.warehouse.manifest import Part
from lightverb.warehouse.spaces import SpaceSettings

# One row, with the cell word_id * dimensions + dimension as its column. SciPy adds two in one pass over both.
Counts: TypeAlias = "scipy.sparse.csr_array"
# The values of `_COLUMNS`.
Cells = tuple[np.ndarray, np.ndarray, np.ndarray]
CountParts = Callable[[Sequence[Part]], Counts]

_COLUMNS = ["word_id", "dimension", "frequency"]
# A cell takes 12 bytes, and is held about three times while counts are added and written.
_CELLS_A_MB = 2**20 // 40
_LEAST_GROUPS = 16
_MB_A_GROUPED_PART = 128


@dataclass(frozen=True)
class EarlierCounts:
    """The space's cells in an earlier snapshot, counted in the same way from `parts`."""

    cells: Path
    parts: Sequence[Part]
    # Runs sql/queries/space_words.sql on that snapshot.
    words: Callable[[], pl.DataFrame]


@dataclass(frozen=True)
class SpaceInputs:
    """What the kernels of one space work with. `files` and `select` see the views that are stored by then."""

    settings: SpaceSettings
    root: Path
    parts: Sequence[Part]
    files: Callable[[], Mapping[str, Sequence[Path]]]
    # Runs a query of sql/queries.
    select: Callable[[str], pl.DataFrame]
    map_parts: Callable[[CountParts, Sequence[Sequence[Part]]], Iterable[Counts]]
    earlier: Callable[[], EarlierCounts | None]
    # Counts go to `spill_folder` when they pass `memory_mb`.
    spill_folder: Path
    memory_mb: int

    def has_windows(self) -> bool:
        return self.settings.contexts != "dependency"


class _Counter:
    """Counts parts by one vocabulary. Workers get a copy."""

    def __init__(self, root: Path, words: pl.DataFrame, space: SpaceSettings) -> None:
        """`words` are the rows of sql/queries/space_words.sql."""
        self.root, self.space, self.listed = root, space, words.drop_nulls("word_id")
        self._cleanser = Cleanser(words)
        word_ids = self.listed["word_id"].to_numpy()
        self.dimension_of = np.full(word_ids.max(initial=0) + 2, -1, np.int32)
        self.dimension_of[word_ids] = self.listed["dimension"].fill_null(-1).to_numpy()
        self.dimensions = max(int(self.dimension_of.max()) + 1, 1) * _slots(space)
        self.size = len(self.dimension_of) * self.dimensions

    def count_parts(self, parts: Sequence[Part], words: pl.Series | None = None) -> Counts:
        """With `words`, only the sentences that have one of them."""
        stack: list[Counts] = []
        for part in parts:
            cleansed = self._cleanser.cleansed(TextPart(self.root, part), words)
            _push(stack, _count_part(cleansed, self.dimension_of, self.dimensions, self.space))
        return _sum(stack)

    def cells(self, counts: Counts) -> Cells:
        word_id, dimension = (column.astype(np.int32) for column in np.divmod(counts.indices, self.dimensions))
        return word_id, dimension, counts.data


class _Renumbering:
    """From an earlier vocabulary and basis to the present ones."""

    def __init__(self, earlier: _Counter, present: _Counter) -> None:
        self._present = present
        both = present.listed.join(earlier.listed.unique("word"), "word", "left", suffix="_then")
        kept = both.drop_nulls("word_id_then")
        self._word_ids = np.full(len(earlier.dimension_of), -1, np.int32)
        self._word_ids[kept["word_id_then"].to_numpy()] = kept["word_id"].to_numpy()
        basis, slots = kept.drop_nulls(["dimension", "dimension_then"]), _slots(present.space)
        dimensions = np.full((earlier.dimensions // slots, slots), -1, np.int32)
        dimensions[basis["dimension_then"].to_numpy()] = basis["dimension"].to_numpy()[:, None] * slots + range(slots)
        self._dimensions = dimensions.ravel()
        is_new_context = pl.col("dimension").is_not_null() & pl.col("dimension_then").is_null()
        # Those whose cells the earlier counts lack.
        self.new_words = both.filter(pl.col("word_id_then").is_null() | is_new_context)["token_word"]

    def renumbered(self, cells: Cells) -> Counts:
        word_id, dimension = self._word_ids.take(cells[0]), self._dimensions.take(cells[1])
        kept, size = (word_id >= 0) & (dimension >= 0), self._present.size
        packed = _packing(size)
        places = (word_id.astype(packed) * packed(self._present.dimensions) + dimension).compress(kept)
        # They are nearly in order, which this sort is quick with.
        order = places.argsort(kind="stable")
        return _row(cells[2].compress(kept).take(order), places.take(order), size)

    def only_new(self, counts: Counts) -> Counts:
        word_id, dimension, frequency = self._present.cells(counts)
        is_new = ~(np.isin(word_id, self._word_ids) & np.isin(dimension, self._dimensions))
        return _row(frequency[is_new], counts.indices[is_new], self._present.size)


def count_cells(inputs: SpaceInputs) -> Iterator[pl.DataFrame]:
    """The cells in order."""
    counter, parts = _Counter(inputs.root, inputs.select("space_words"), inputs.settings), inputs.parts
    most_cells = inputs.memory_mb * _CELLS_A_MB
    earlier = inputs.earlier()
    if earlier and 2 * len(_by_tokens(parts).keys() ^ _by_tokens(earlier.parts).keys()) <= len(parts):
        terms = _changes_since(earlier, counter, parts, inputs, most_cells)
    else:
        terms = _in_groups(counter.count_parts, parts, inputs)
    with TemporaryDirectory(dir=inputs.spill_folder) as folder:
        for counts in _totals(terms, counter.size, Path(folder), most_cells):
            yield pl.DataFrame(counter.cells(counts), _COLUMNS, orient="col")


def _changes_since(
    earlier: EarlierCounts, counter: _Counter, parts: Sequence[Part], inputs: SpaceInputs, most_cells: int
) -> Iterator[Counts]:
    """The earlier counts, less the parts that went, with the words that are new and the parts that came."""
    then = _Counter(counter.root, earlier.words(), counter.space)
    before, now = _by_tokens(earlier.parts), _by_tokens(parts)
    numbers = _Renumbering(then, counter)
    with pq.ParquetFile(earlier.cells) as file:
        for batch in file.iter_batches(most_cells // 2, columns=_COLUMNS):
            word_id, dimension, frequency = map(numpy_array, batch.columns)
            yield numbers.renumbered((word_id, dimension, frequency))
    for counts in _in_groups(then.count_parts, [part for key, part in before.items() if key not in now], inputs):
        yield -numbers.renumbered(then.cells(counts))
    staying = partial(counter.count_parts, words=numbers.new_words)
    yield from map(numbers.only_new, _in_groups(staying, [part for key, part in now.items() if key in before], inputs))
    yield from _in_groups(counter.count_parts, [part for key, part in now.items() if key not in before], inputs)


def _by_tokens(parts: Sequence[Part]) -> dict[str, Part]:
    """A part's other files may change while its tokens stay."""
    return {part.input("stored_tokens").path: part for part in parts}


def _in_groups(count: CountParts, parts: Sequence[Part], inputs: SpaceInputs) -> Iterable[Counts]:
    """Each worker adds up a group of parts, which leaves this process a small share of the adding."""
    size = max(min(len(parts) // _LEAST_GROUPS, inputs.memory_mb // _MB_A_GROUPED_PART), 1)
    return inputs.map_parts(count, [parts[first : first + size] for first in range(0, len(parts), size)])


def _totals(all_counts: Iterable[Counts], size: int, folder: Path, most_cells: int) -> Iterator[Counts]:
    """The sum, in ranges of the `size` cells. What outgrows `most_cells` goes to `folder` as a sorted run."""
    stack: list[Counts] = []
    runs: list[Path] = []

    def save() -> None:
        total = _sum(stack)
        runs.append(folder / str(len(runs)))
        np.save(f"{runs[-1]}-cells", total.indices)
        np.save(f"{runs[-1]}-counts", total.data)

    for counts in all_counts:
        _push(stack, counts)
        if sum(held.nnz for held in stack) > most_cells:
            save()
    if not runs:
        yield _sum(stack)
        return
    if stack:
        save()
    step = max(most_cells // (4 * len(runs)), 1)
    # Every step-th cell of each run is a mark, so no range between marks holds much more than `most_cells`.
    marks = np.sort(np.concatenate([np.load(f"{run}-cells.npy")[::step].copy() for run in runs]))[:: 2 * len(runs)]
    for bounds in pairwise(np.unique([0, *marks, size])):
        for run in runs:
            cells, counts = (np.load(f"{run}-{name}.npy", "r") for name in ("cells", "counts"))
            own = slice(*np.searchsorted(cells, np.array(bounds, cells.dtype)))
            _push(stack, _row(np.array(counts[own]), np.array(cells[own]), size))
        yield _sum(stack)


def _count_part(cleansed: Cleansed, dimension_of: np.ndarray, dimensions: int, space: SpaceSettings) -> Counts:
    word, lengths = cleansed
    # A window's width of blanks around each sentence saves comparing sentences.
    places = np.arange(len(word)) + np.repeat(np.arange(1, len(lengths) + 1) * space.window, lengths)
    word[np.repeat(lengths < space.min_sentence_length, lengths)] = UNLISTED
    line = np.full(len(word) + (len(lengths) + 1) * space.window, UNLISTED, np.int32)
    line[places] = word
    # Here and below, indexing with a mask would take three times as long.
    in_basis = np.flatnonzero(dimension_of.take(word) >= 0)
    places, context = places.take(in_basis) - space.window, word.take(in_basis)
    size = len(dimension_of) * dimensions
    packed = _packing(size)
    first_slot = dimension_of.take(context).astype(packed) * packed(_slots(space))
    counts: list[Counts] = []
    for weight, steps in _steps_by_weight(space).items():
        pairs = []
        for step, slot in steps:
            target = line[space.window - step :].take(places)
            cells = target.astype(packed) * packed(dimensions) + (first_slot + packed(slot) if slot else first_slot)
            pairs.append(cells.compress((target >= 0) & (target != context)))
        cells = np.concatenate(pairs)
        cells.sort()
        starts = run_starts(cells)
        _push(counts, _row(np.diff(starts, append=len(cells)) * weight, cells.take(starts), size))
    return _sum(counts)


def _packing(size: int) -> type[np.int32 | np.int64]:
    return np.int32 if size < 2**31 else np.int64


def _slots(space: SpaceSettings) -> int:
    return {"window": 1, "directional": 2, "positional": 2 * space.window}[space.contexts]


def _steps_by_weight(space: SpaceSettings) -> dict[int, list[tuple[int, int]]]:
    """Each step from a word to its context, with its slot."""
    steps: dict[int, list[tuple[int, int]]] = {}
    for index, step in enumerate((*range(-space.window, 0), *range(1, space.window + 1))):
        slot = {"window": 0, "directional": int(step > 0), "positional": index}[space.contexts]
        weight = {"flat": 1, "linear": space.window + 1 - abs(step), "harmonic": 720720 // abs(step)}[space.weighting]
        steps.setdefault(weight, []).append((step, slot))
    return steps


def _row(counts: np.ndarray, cells: np.ndarray, size: int) -> Counts:
    return scipy.sparse.csr_array((counts, cells, np.array([0, len(cells)], cells.dtype)), shape=(1, size))


def _push(stack: list[Counts], counts: Counts) -> None:
    # Adding only those of like size keeps the work in proportion to the corpus.
    while stack and stack[-1].nnz <= 1.5 * counts.nnz:
        counts = stack.pop() + counts
    stack.append(counts)


def _sum(stack: list[Counts]) -> Counts:
    """Empties `stack`."""
    total = stack.pop()
    while stack:
        total = total + stack.pop()
    return total
