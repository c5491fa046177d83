"""The tokens around a search's hits, as collocates are counted in them."""

import re
from typing import get_args

import numpy as np

from lightverb.analysis.arrays import distinct, ranges
from lightverb.analysis.cql.query_tree import Test
from lightverb.analysis.index.text import TextPart
from lightverb.analysis.index.units import TokenUnit
from lightverb.analysis.search.hits import Hits, Search
from lightverb.warehouse.errors import LightverbError

COLLOCATE_HELP = "Give not the hits, but this item in the windows around them, as L5R5:word=walk_NOUN."
_COLLOCATE = re.compile(rf"L([0-9]{{1,5}})R([0-9]{{1,5}}):({'|'.join(get_args(TokenUnit))})=(.*)", re.DOTALL)


def window(part: TextPart, nodes: np.ndarray, left: int, right: int) -> tuple[np.ndarray, np.ndarray]:
    """The tokens in any node's window that are no node, once each, and their sentences."""
    sentences = part.sentence_of(nodes)
    after = np.minimum(nodes + 1 + right, part.starts[sentences + 1])
    after[:-1] = np.minimum(after[:-1], nodes[1:])
    before = np.maximum(nodes - left, part.starts[sentences])
    before[1:] = np.maximum(before[1:], after[:-1])
    starts, ends = np.concatenate([before, nodes + 1]), np.concatenate([nodes, after])
    return ranges(starts, ends), np.repeat(np.concatenate([sentences, sentences]), ends - starts)


def sentence_tokens(hits: Hits) -> np.ndarray:
    """All tokens of the sentences that have a hit, in order."""
    sentences = distinct(hits.sentence)[0]
    return ranges(hits.part.starts[sentences], hits.part.starts[sentences + 1])


def collocate_for(left: int, right: int, unit: TokenUnit, item: str) -> str:
    return f"L{left}R{right}:{unit}={item}"


def collocate_search(search: Search, written: str) -> Search:
    if not (parsed := _COLLOCATE.fullmatch(written)):
        raise LightverbError(f"{written!r} is no window with a unit and an item, such as L5R5:word=walk_NOUN.")

    def near(hits: Hits) -> Hits:
        nodes = search.hits_in(hits.part).tokens()
        tokens, _ = window(hits.part, nodes, int(parsed[1]), int(parsed[2]))
        return hits.take(np.flatnonzero(np.isin(hits.start, tokens)))

    item = Test(parsed[3], (parsed[4],), is_exact=True)
    return Search(search.subcorpus, search.described | {"collocate": written}, item, notes=search.notes, refine=near)
