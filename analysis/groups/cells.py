"""What is resampled. A cell is what one document has of one group, and a group has one value of each division."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

import numpy as np
import polars as pl
import pyarrow as pa
from pydantic import BeforeValidator, Field

from lightverb.analysis.answer import Request
from lightverb.analysis.arrays import distinct, summed
from lightverb.analysis.explore.concordance import Seed
from lightverb.analysis.groups.divisions import GROUP_HELP, Division, by_corpus, by_field, by_names, has_numbers
from lightverb.analysis.index.subcorpus import Subcorpus, open_subcorpus, within
from lightverb.analysis.resampling import own_generator
from lightverb.analysis.search.hits import Search
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.snapshot import Snapshot

FieldName = Annotated[str, Field(min_length=1, max_length=500)]
# The column of each division's values.
VALUES = ("value", "value_2")


class ResampledRequest(Request):
    resamples: int = Field(default=1000, ge=100, le=100_000, description="The draws of an interval or a test.")
    seed: Seed = 0


class GroupedRequest(ResampledRequest):
    by: Annotated[list[FieldName], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)] = Field(
        default=[], max_length=2, description="A metadata field, or document, source, path, year or decade."
    )
    group: list[Annotated[str, Field(max_length=20_000)]] = Field(default=[], max_length=200, description=GROUP_HELP)
    beside: list[FieldName] = Field(default=[], max_length=20, description="Another corpus to show beside this one.")
    bin: int | None = Field(default=None, ge=1, le=10**9, description="Group a numeric field in bins this wide.")


@dataclass(frozen=True)
class Side:
    """One corpus's cells, in the order of their keys."""

    subcorpus: Subcorpus
    divisions: Sequence[Division]

    @cached_property
    def sized_keys(self) -> tuple[np.ndarray, np.ndarray]:
        sentences = np.flatnonzero(self.subcorpus.has)
        keys = self._keys_of(sentences)
        runs = np.flatnonzero(np.diff(keys, prepend=-1))
        return summed([keys[runs]], [np.add.reduceat(self.subcorpus.text.length[sentences].astype(np.int64), runs)])

    def cells_of(self, sentences: np.ndarray) -> np.ndarray:
        return self.sized_keys[0].searchsorted(self._keys_of(sentences))

    def codes(self) -> tuple[np.ndarray, ...]:
        """Each cell's code in each division, and then its document."""
        return np.unravel_index(self.sized_keys[0], self._shape)

    @property
    def _shape(self) -> list[int]:
        return [*(len(division.ranks) for division in self.divisions), self.subcorpus.text.documents.num_rows]

    def _keys_of(self, sentences: np.ndarray) -> np.ndarray:
        codes = [division.column.codes[sentences] for division in self.divisions]
        return np.ravel_multi_index([*codes, self.subcorpus.text.document[sentences]], self._shape)


class Cells:
    """Of all corpora, one after another. The groups are numbered as they are listed: by `value_2`, then by `value`."""

    def __init__(self, sides: Sequence[Side], notes: Sequence[str] = ()) -> None:
        self.sides, self.notes = sides, list(notes)
        self.names = [division.name for division in sides[0].divisions]
        self.tokens = np.concatenate([side.sized_keys[1] for side in sides])
        self._first = np.cumsum([0, *(len(side.sized_keys[0]) for side in sides)])
        groups, documents = [], []
        for number, side in enumerate(sides):
            *codes, document = side.codes()
            documents.append(document + sum(before.subcorpus.text.documents.num_rows for before in sides[:number]))
            starts = np.flatnonzero(np.diff(side.sized_keys[0] - document, prepend=-1))
            lengths = np.diff(starts, append=len(document))
            own = {"side": np.full(len(starts), number), "start": starts + self._first[number], "documents": lengths}
            for place, (division, code) in enumerate(zip(side.divisions, codes, strict=True)):
                own |= {VALUES[place]: division.column.values.take(code[starts])}
                own |= {f"rank_{place}": division.ranks[code[starts]]}
            groups.append(pl.DataFrame(own))
        self.document = np.concatenate(documents)
        ranks = [f"rank_{place}" for place in reversed(range(len(self.names)))]
        self.groups = pl.concat(groups).sort("side", *ranks)

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def values(self) -> list[tuple[str | None, ...]]:
        """Each group's."""
        return self.groups.select(VALUES[: len(self.names)]).rows()

    def generator(self, group: int, seed: int) -> np.random.Generator:
        return own_generator(seed, "\n".join(value or "" for value in self.values[group]).lower())

    def members(self) -> Iterator[np.ndarray]:
        """Each group's cells."""
        return (np.arange(start, start + size) for start, size in self.groups.select("start", "documents").rows())

    def sums(self, of_cell: np.ndarray) -> np.ndarray:
        """For each group."""
        running, start = np.concatenate([[0], np.cumsum(of_cell)]), self.groups["start"].to_numpy()
        return running[start + self.groups["documents"].to_numpy()] - running[start]

    def totals(self, of_cell: np.ndarray) -> list[int]:
        """For each corpus."""
        return np.add.reduceat(of_cell, self._first[:-1]).tolist()

    def cells_of(self, side: int, sentences: np.ndarray) -> np.ndarray:
        return self._first[side] + self.sides[side].cells_of(sentences)

    def counts(self, found: Iterable[tuple[int, np.ndarray, np.ndarray]]) -> np.ndarray:
        """For each cell, from `hit_sentences`."""
        counts = np.zeros(len(self), np.int64)
        for side, sentences, hits in found:
            np.add.at(counts, self.cells_of(side, sentences), hits)
        return counts

    def labels(self) -> dict[str, pa.Array]:
        """The columns that name each group."""
        columns = {name: self.groups[name].to_arrow().cast(pa.string()) for name in VALUES[: len(self.names)]}
        if len(self.sides) > 1:
            corpora = pa.array([side.subcorpus.text.corpus for side in self.sides])
            columns["corpus"] = corpora.take(self.groups["side"].to_numpy())
        return columns

    def described(self) -> dict[str, Any]:
        binned = [name for name, division in zip(VALUES, self.sides[0].divisions, strict=False) if division.is_binned]
        return dict(zip(("by", "by_2"), self.names, strict=False)) | {"binned": binned}

    @cached_property
    def conditions(self) -> list[tuple[int, list[str]]]:
        """For each group, the number of its corpus, and the `where` that gives its sentences."""
        found = []
        for side, values in zip(self.groups["side"], self.values, strict=True):
            where = list(self.sides[side].subcorpus.where)
            for division, value in zip(self.sides[side].divisions, values, strict=True):
                where = within(where, division.conditions(value))
            found.append((side, where))
        return found


def open_subcorpora(snapshot: Snapshot, corpus: str, where: Sequence[str], beside: Sequence[str]) -> list[Subcorpus]:
    return [open_subcorpus(snapshot, name, where) for name in dict.fromkeys([corpus, *beside])]


def open_cells(subcorpora: Sequence[Subcorpus], request: GroupedRequest) -> Cells:
    """Named groups come first, then fields, then corpora. With none of them, the corpus is the one group."""
    binned = [field for field in request.by if request.bin and has_numbers(subcorpora[0].text, field)]
    if request.bin and not binned:
        fields = " or ".join(map(repr, request.by)) or "the groups"
        raise LightverbError(f"No value of {fields} is a number, so it has no bins. Leave out bin.")
    sides, notes = [], []
    for subcorpus in subcorpora:
        divisions = chosen_divisions(subcorpus, request, notes, binned) or [by_corpus(subcorpus.text)]
        if len(divisions) > len(VALUES):
            raise LightverbError("Up to two groupings go together: of group, each by, and beside.")
        sides.append(Side(subcorpus, divisions))
    return Cells(sides, notes)


def chosen_divisions(
    subcorpus: Subcorpus, request: GroupedRequest, notes: list[str], binned: Sequence[str] = ()
) -> list[Division]:
    text = subcorpus.text
    named = [by_names(subcorpus, request.group, notes)] if request.group else []
    fields = [by_field(text, field, request.bin if field in binned else None) for field in request.by]
    return [*named, *fields, *([by_corpus(text)] if request.beside else [])]


def hit_sentences(searches: Sequence[Search]) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """The number of a search, some sentences, and its hits in each."""
    return ((side, *distinct(hits.in_corpus)) for side, search in enumerate(searches) for hits in search.hits())
