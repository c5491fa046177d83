"""Puts hits in order, holding only as many as are asked for."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Literal

import numpy as np
import polars as pl
import pyarrow as pa

from lightverb.analysis.arrays import distinct, sorted_union, summed
from lightverb.analysis.index.memory import kept
from lightverb.analysis.index.text import Text
from lightverb.analysis.search.hits import Hits, Search
from lightverb.warehouse.files.parquet import arrow_array

Sort = Literal["corpus", "left", "right", "match", "random"]
SORT_TOKENS = 3
# No sentence has this many tokens, or instances.
_POSITION_BITS = 20
# An export is cut between blocks of 2**12 sentences, into stretches of about this many hits.
_BLOCK_BITS = 12
_STRETCH_HITS = 200_000
_FIELDS = ("part", "start", "end", "sentence", "instance")


@dataclass(frozen=True)
class _FormRanks:
    """For each part, the rank in the corpus of each of its forms, in lower case. The null form is first."""

    of_part: Sequence[np.ndarray]

    @property
    def nbytes(self) -> int:
        return sum(ranks.nbytes for ranks in self.of_part)


def first_hits(text: Text, found: Iterable[Hits], sort: Sort, seed: int, count: int) -> pa.Table:
    """The first `count` hits, as _FIELDS and then their `words`. Ties fall in corpus order."""
    ranks = _form_ranks(text) if sort in ("left", "right", "match") else None
    # Each has a column for each of some hits: its keys, its _FIELDS and its words.
    held: list[np.ndarray] = []
    size, key_count, worst = 0, 0, np.iinfo(np.int64).max
    for hits in found:
        if sort == "corpus" and text.least_order[hits.part.number] << _POSITION_BITS > worst:
            continue
        # Only the hits that their first key leaves in the running need the others.
        leading = next(_keys(text, hits, sort, seed, ranks))
        running = (leading <= worst).nonzero()[0]
        if len(running) > count:
            worst = np.partition(leading[running], count - 1)[count - 1]
            running = running[leading[running] <= worst]
        if len(running):
            hits = hits.take(running)
            instance = np.full(len(hits), -1) if hits.instance is None else hits.instance
            fields = (np.full(len(hits), hits.part.number), hits.start, hits.end, hits.sentence, instance)
            keys = list(_keys(text, hits, sort, seed, ranks))
            held.append(np.array([*keys, *fields, *(() if hits.words is None else hits.words)]))
            key_count = len(keys)
            size += len(hits)
        if size > (count if sort == "corpus" else 2 * count):
            held, size = [_first(held, count)], count
            worst = held[0][0, -1]
    best = _first(held, count)[key_count:] if held else np.empty((len(_FIELDS), 0), np.int64)
    words = (f"word {number}" for number in range(len(best) - len(_FIELDS)))
    return pa.table(dict(zip((*_FIELDS, *words), map(arrow_array, best), strict=True)))


def by_part(text: Text, chosen: pa.Table) -> Iterator[tuple[np.ndarray, Hits]]:
    """The rows of `chosen` that lie in each part, and those hits."""
    part, start, end, sentence, instance, *words = (column.to_numpy() for column in chosen.columns)
    for number in distinct(part)[0].tolist():
        rows = (part == number).nonzero()[0]
        instances = instance[rows] if instance[0] >= 0 else None
        own_words = np.array([word[rows] for word in words]) if words else None
        yield rows, Hits(text.part(number), start[rows], end[rows], sentence[rows], instances, own_words)


def stretches(search: Search) -> tuple[int, Iterator[pa.Table]]:
    """The number of hits, and all of them in corpus order. Parts are searched again as their turn comes."""
    text = search.subcorpus.text
    counted = {hits.part: distinct(text.order(hits.part, hits.sentence) >> _BLOCK_BITS) for hits in search.hits()}
    blocks, sizes = summed([blocks for blocks, _ in counted.values()], [sizes for _, sizes in counted.values()])
    cuts = np.flatnonzero(np.diff(np.cumsum(sizes) // _STRETCH_HITS)) + 1

    def stretch(own: np.ndarray) -> pa.Table:
        found = (search.hits_in(part) for part, (held, _) in counted.items() if np.isin(held, own).any())
        within = (
            hits.take(np.isin(text.order(hits.part, hits.sentence) >> _BLOCK_BITS, own).nonzero()[0]) for hits in found
        )
        return first_hits(text, within, "corpus", 0, int(sizes.sum()))

    return int(sizes.sum()), map(stretch, np.split(blocks, cuts))


def _first(held: Sequence[np.ndarray], count: int) -> np.ndarray:
    columns = np.concatenate(held, axis=1)
    return columns.take(np.lexsort(columns[::-1])[:count], axis=1)


def _keys(text: Text, hits: Hits, sort: Sort, seed: int, ranks: _FormRanks | None) -> Iterator[np.ndarray]:
    starts = hits.part.starts
    if ranks:
        # The forms nearest first. Past the end of the sentence, or of the match, there is none.
        forms, rank_of = hits.part.column("form"), ranks.of_part[hits.part.number]
        if sort == "left":
            nearest, way, room = hits.start - 1, -1, hits.start - starts.take(hits.sentence)
        elif sort == "right":
            nearest, way, room = hits.end, 1, starts[1:].take(hits.sentence) - hits.end
        else:
            nearest, way, room = hits.start, 1, hits.end - hits.start
        for step in range(SORT_TOKENS):
            yield rank_of.take(forms.codes_at((nearest + way * step).clip(0, hits.part.tokens - 1))) * (room > step)
    position = hits.start - starts.take(hits.sentence)
    if sort == "random":
        # A hash of where the hit stands, so that a sample outlives changes to other documents.
        lot = _document_hashes(text)[hits.documents] ^ np.uint64(seed)
        for number in (hits.part.numbers_of(hits.sentence), position, hits.end - hits.start):
            lot = _mixed(lot) + number.astype(np.uint64)
        yield _mixed(lot).view(np.int64)
    yield (text.order(hits.part, hits.sentence) << _POSITION_BITS) + position


def _form_ranks(text: Text) -> _FormRanks:
    def load() -> _FormRanks:
        lower = (pl.Series(part.column("form").values).str.to_lowercase().to_arrow() for part in text.parts())
        forms, places = sorted_union([own.cast(pa.large_string()) for own in lower])
        return _FormRanks([(own + 1) % len(forms) for own in places])

    return kept((text.key, "form ranks"), load)


def _document_hashes(text: Text) -> np.ndarray:
    def load() -> np.ndarray:
        ids = text.documents["document"].to_pylist()
        return np.frombuffer(b"".join(blake2b(name.encode(), digest_size=8).digest() for name in ids), "<u8")

    return kept((text.key, "document hashes"), load)


def _mixed(number: np.ndarray) -> np.ndarray:
    """SplitMix64's finaliser."""
    number = (number ^ (number >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    number = (number ^ (number >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return number ^ (number >> np.uint64(31))
