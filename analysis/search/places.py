"""What stands at a place in each hit, such as a label, the second token or the first to the right."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

import numpy as np
import polars as pl
import pyarrow as pa

from lightverb.analysis.arrays import pc, ranges
from lightverb.analysis.index.units import TokenUnit
from lightverb.analysis.search.hits import Hits, Search
from lightverb.warehouse.errors import LightverbError

WHOLE = "match"
PLACE_HELP = (
    "A place is a label of the query; 1, 2, … or -1 within the hit; L1 or R1 and so on beside it; "
    "verb or noun of a pair; or match, all of its words."
)
_NUMBERED = re.compile(r"([LR-]?)([1-9][0-9]{0,3})", re.IGNORECASE)
_HAVING = re.compile(rf"([\w-]+):({'|'.join(get_args(TokenUnit))})=(.*)", re.DOTALL)
_SPACE = pa.scalar(" ", pa.large_string())


def check_place(search: Search, place: str) -> None:
    if not (place in (WHOLE, *search.labels) or _NUMBERED.fullmatch(place)):
        labels = f" This search has the labels {', '.join(search.labels)}." if search.labels else ""
        raise LightverbError(f"{place!r} is no place. {PLACE_HELP}{labels}")


def items_at(search: Search, hits: Hits, place: str, unit: TokenUnit) -> pl.Series:
    """Null where a hit has no token there, or the token no such value."""
    column = hits.part.column(unit)
    if place != WHOLE or place in search.labels:
        tokens = _tokens_at(search, hits, place)
        return pl.Series(column.take(np.maximum(tokens, 0))).set(pl.Series(tokens < 0), None)
    if hits.words is not None:
        tokens, lengths = hits.words.T.ravel(), np.full(len(hits), len(hits.words))
    else:
        tokens, lengths = ranges(hits.start, hits.end), hits.end - hits.start
    listed = pa.LargeListArray.from_arrays(np.concatenate([[0], np.cumsum(lengths)]), column.take(tokens))
    return pl.Series(pc.binary_join(listed, _SPACE))


def condition_for(place: str, unit: TokenUnit, item: str | None) -> str:
    """What `having` takes for the hits that a row counts."""
    return f"{place}:{unit}={item or ''}"


def having(search: Search, conditions: Sequence[str]) -> Search:
    """Only the hits with these items at these places, each as R1:lemma=look."""
    wanted = []
    for condition in conditions:
        if not (parsed := _HAVING.fullmatch(condition)):
            raise LightverbError(f"{condition!r} is no place with a unit and an item, such as R1:lemma=look.")
        check_place(search, parsed[1])
        wanted.append(parsed.groups())

    def chosen(hits: Hits) -> Hits:
        hits = search.refine(hits)
        for place, unit, item in wanted:
            hits = hits.take((items_at(search, hits, place, unit).fill_null("") == item).to_numpy().nonzero()[0])
        return hits

    return replace(search, described=search.described | {"having": list(conditions)}, refine=chosen)


def _tokens_at(search: Search, hits: Hits, place: str) -> np.ndarray:
    """-1 where there is none."""
    if place in search.labels or not (numbered := _NUMBERED.fullmatch(place)):
        return search.labelled(hits, place)
    side, number = numbered[1].upper(), int(numbered[2])
    if side in ("L", "R"):
        tokens = hits.start - number if side == "L" else hits.end - 1 + number
        first, end = hits.part.starts[hits.sentence], hits.part.starts[hits.sentence + 1]
    elif hits.words is not None:
        row = -number if side else number - 1
        return hits.words[row] if number <= len(hits.words) else np.full(len(hits), -1)
    else:
        tokens, first, end = hits.end - number if side else hits.start + number - 1, hits.start, hits.end
    return np.where((tokens >= first) & (tokens < end), tokens, -1)
