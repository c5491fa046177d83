"""Words' vectors, their nearest neighbours and the cosines between them."""

from itertools import combinations

import numpy as np
import pyarrow as pa
from pydantic import Field

from lightverb.analysis.answer import Answer, QuickRequest, Request, Wording
from lightverb.analysis.vectors.space import open_space
from lightverb.analysis.words import WORD_HELP
from lightverb.warehouse.errors import NotFound, TooLarge
from lightverb.warehouse.snapshot import Snapshot
from lightverb.warehouse.spaces import DEFAULT_SPACE

_MAX_CELLS = 500_000


class SpaceRequest(Request):
    space: str = Field(default=DEFAULT_SPACE, description="The vector space.")


class VectorsRequest(SpaceRequest, QuickRequest):
    word: list[Wording] = Field(min_length=1, max_length=200, description=WORD_HELP)
    zeros: bool = Field(default=False, description="Give every dimension, in the basis's order.")


class NeighboursRequest(SpaceRequest, QuickRequest):
    word: Wording = Field(description=WORD_HELP)
    limit: int = Field(default=10, ge=1, le=100_000, description="How many neighbours.")


class SimilarityRequest(SpaceRequest, QuickRequest):
    word: list[Wording] = Field(min_length=2, max_length=200, description=f"Two or more. {WORD_HELP}")


def vectors(snapshot: Snapshot, corpus: str, request: VectorsRequest) -> Answer:
    """One row per word and dimension above zero, the strongest first. A dense vector is given whole and in order."""
    space = open_space(snapshot, corpus, request.space)
    rows = space.require(request.word)
    contexts, tables, cells = pa.array(space.dimensions), [], 0
    for row in dict.fromkeys(rows):
        vector = space.vector(row)
        shown = np.arange(len(vector))
        if space.is_explicit and not request.zeros:
            shown = np.flatnonzero(vector)
            shown = shown[np.argsort(-vector[shown], kind="stable")]
        if (cells := cells + len(shown)) > _MAX_CELLS:
            raise TooLarge(f"These vectors have over {_MAX_CELLS:,} values. Ask for fewer words, or export the space.")
        columns = {"word": pa.repeat(space.words[row], len(shown)), "context": contexts.take(shown), "dimension": shown}
        tables.append(pa.table(columns | {"ppmi" if space.is_explicit else "value": vector[shown]}))
    used = {"words": [space.words[row] for row in rows], "dimensions": len(space.dimensions)}
    return Answer(snapshot.id, pa.concat_tables(tables), space.described() | used)


def neighbours(snapshot: Snapshot, corpus: str, request: NeighboursRequest) -> Answer:
    """The words nearest by cosine. A word that shares no dimension is no neighbour."""
    space = open_space(snapshot, corpus, request.space)
    (row,) = space.require([request.word])
    if not space.norms[row]:
        raise NotFound(f"{space.words[row]!r} is never near a basis word, so its vector is zero and has no neighbours.")
    products = space.products(space.vector(row))
    products[row] = 0
    near = np.flatnonzero(products)
    cosines = np.clip(products[near] / (space.norms[near] * space.norms[row]), -1, 1)
    if len(near) > request.limit:
        best = cosines >= np.partition(cosines, -request.limit)[-request.limit]
        near, cosines = near[best], cosines[best]
    order = np.argsort(-cosines, kind="stable")[: request.limit]
    near = near[order]
    rows = {
        "word": space.words.gather(near).to_arrow(),
        "similarity": cosines[order],
        "frequency": space.frequencies[near],
    }
    return Answer(snapshot.id, pa.table(rows), space.described() | {"word": space.words[row], "limit": request.limit})


def similarity(snapshot: Snapshot, corpus: str, request: SimilarityRequest) -> Answer:
    """The cosine of each pair of the words; null where a vector is zero."""
    space = open_space(snapshot, corpus, request.space)
    rows = space.require(request.word)
    first, second = np.array(list(combinations(rows, 2))).T
    # One product of few rows: row by row, 200 frequent words would be copied 40,000 times.
    products = space.products_of(rows, rows)
    norms = np.sqrt(products.diagonal())
    with np.errstate(invalid="ignore"):
        cosines = np.clip(products / np.outer(norms, norms), -1, 1)[np.triu_indices(len(rows), 1)]
    table = {
        "word": space.words.gather(first).to_arrow().cast(pa.string()),
        "other": space.words.gather(second).to_arrow().cast(pa.string()),
        "similarity": pa.array(cosines, mask=np.isnan(cosines)),
    }
    return Answer(snapshot.id, pa.table(table), space.described())
