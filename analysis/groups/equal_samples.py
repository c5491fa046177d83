"""FIGNESS grows with the size of a corpus, so groups are compared on samples of equally many instances."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from lightverb.analysis.groups.cells import Cells
from lightverb.analysis.index.instances import instances_of
from lightverb.analysis.search.hits import Search
from lightverb.sql.definitions import shipped_query
from lightverb.warehouse.deadline import check_time
from lightverb.warehouse.errors import TooLarge
from lightverb.warehouse.query.catalog import connect

DRAWS = 101
# A smaller group would pull every sample down to a size at which few pairs are seen at all.
SMALLEST_SAMPLE = 200
_MOST_GROUPS = 1000
# FIGNESS only asks of an instance whether it has the verb, the noun, and a pattern in set pos.
_KINDS = (2, 2, 2)


def figness_columns(
    searches: Sequence[Search], cells: Cells, size: int | None, seed: int
) -> tuple[dict[str, pa.Array], int]:
    """For each group: its instances, and the median FIGNESS of DRAWS samples. And the samples' size.

    A sample in which the pair has no score ranks lowest, so the median is null where most samples have none.
    """
    kinds = _kinds(searches, cells)
    instances = kinds.sum(axis=1)
    large = instances[instances >= SMALLEST_SAMPLE]
    size = size or int(large.min() if len(large) else max(instances.max(), 1))
    # The last kind is the pair in pattern set pos, without which there is no score.
    sampled = np.flatnonzero((instances >= size) & (kinds[:, -1] > 0))
    if len(sampled) > _MOST_GROUPS:
        raise TooLarge(f"FIGNESS is compared between up to {_MOST_GROUPS:,} groups. Use bins, or a larger sample.")
    draws = np.empty((len(sampled), DRAWS, kinds.shape[1]), np.int64)
    for row, group in enumerate(sampled.tolist()):
        check_time()
        draws[row] = cells.generator(group, seed).multivariate_hypergeometric(kinds[group], size, DRAWS)
    medians = np.full(len(kinds), -np.inf)
    medians[sampled] = np.sort(_scores(searches[0], draws).reshape(-1, DRAWS), axis=1)[:, DRAWS // 2]
    return {"instances": pa.array(instances), "figness": pa.array(medians, mask=np.isinf(medians))}, size


def _kinds(searches: Sequence[Search], cells: Cells) -> np.ndarray:
    counts = np.zeros((len(cells), *_KINDS), np.int64)
    for side, search in enumerate(searches):
        subcorpus = search.subcorpus
        facts = {"verb": search.wanted["verb"], "noun": search.wanted["noun"], "pattern_set": ["pos"]}
        for part in subcorpus.parts():
            found = instances_of(subcorpus.text, part)
            rows = found.rows_having({"relation": search.wanted["relation"]})
            sentences = found.sentences(rows) + part.sentences.start
            counted = subcorpus.has[sentences]
            kind = (found.has(name, values, rows[counted]).astype(np.int64) for name, values in facts.items())
            np.add.at(counts, (cells.cells_of(side, sentences[counted]), *kind), 1)
    return np.stack([cells.sums(kind) for kind in counts.reshape(len(counts), -1).T], axis=1)


def _scores(search: Search, draws: np.ndarray) -> np.ndarray:
    """The view `figness`, with each draw as a corpus of two verbs and two nouns."""
    counts = draws.reshape(-1, *_KINDS)
    draw, verb, noun = (axis.ravel() for axis in np.indices(counts.shape[:3]))
    neg, pos = counts.reshape(-1, 2).T.copy()
    drawn = pa.table({"corpus": draw, "verb": verb, "noun": noun, "frequency_pos": pos, "frequency_neg": neg})
    text = search.subcorpus.text
    with connect(text.snapshot.limited_to([text.corpus]), ["figness"], threads=1) as connection:
        connection.register("drawn", drawn)
        connection.execute(shipped_query("counts_from_draws").select)
        scored = connection.execute(shipped_query("figness_of_draws").select).fetchnumpy()
    scores = np.full(len(counts), -np.inf)
    scores[scored["corpus"]] = scored["figness"]
    return scores
