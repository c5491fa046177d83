"""LVC_SIM's two spaces of nouns. Ingest counts the verb space; the dearer noun space is counted when asked for."""

from typing import Literal

import numpy as np
import polars as pl
import scipy

from lightverb.analysis.index.text import open_text
from lightverb.analysis.kernels.noun_space import NounSpaceInputs
from lightverb.analysis.kernels.ppmi import ppmi
from lightverb.analysis.kernels.table import kernel_for
from lightverb.analysis.measures.counting import select, stored_table
from lightverb.analysis.pairs import open_pairs
from lightverb.warehouse.errors import NotFound
from lightverb.warehouse.snapshot import Snapshot

SpaceName = Literal["verb", "noun"]

_COSINES_AT_ONCE = 2**21
# Cosines that differ only by rounding are a tie, which the word breaks.
_DECIMALS = 12


class NounSpace:
    """PPMI vectors of length 1 or 0, in the rows of `Pairs.nouns`."""

    def __init__(self, counts: "scipy.sparse.csr_array", contexts: list[str]) -> None:
        self.contexts = contexts
        rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))  # pyright: ignore[reportOptionalSubscript]
        row_sums, column_sums = counts.sum(axis=1).astype(float), counts.sum(axis=0).astype(float)
        weights = ppmi(counts.data, row_sums[rows], column_sums[counts.indices], row_sums.sum())
        self.norms = np.sqrt(np.bincount(rows, weights**2, len(row_sums)))
        unit = weights / np.where(self.norms, self.norms, 1)[rows]
        self.vectors = scipy.sparse.csr_array((unit, counts.indices, counts.indptr), shape=counts.shape)
        self.vectors.eliminate_zeros()

    def nearest(self, targets: np.ndarray, among: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        """For each target, the places in `among` of its `k` nearest, and their cosines; -1 and 0 where it has fewer.

        `among` is in the order of its words. A noun is not its own neighbour, nor is one that shares no dimension.
        """
        places, cosines = np.full((len(targets), k), -1), np.zeros((len(targets), k))
        if not len(among):
            return places, cosines
        others = self.vectors[among].T
        others = others.toarray("C") if len(targets) > 1 else others
        step, last = max(_COSINES_AT_ONCE // len(among), 1), min(k, len(among))
        for start in range(0, len(targets), step):
            some = targets[start : start + step]
            products = self.vectors[some] @ others
            products = (products if isinstance(products, np.ndarray) else products.toarray()).round(_DECIMALS)
            products[some[:, None] == among] = 0
            row, place = np.nonzero((products >= np.partition(products, -last)[:, [-last]]) & (products > 0))
            order = np.lexsort((place, -products[row, place], row))
            row, place = row[order], place[order]
            rank = np.arange(len(row)) - np.searchsorted(row, row)
            row, place, rank = row[rank < k], place[rank < k], rank[rank < k]
            places[start + row, rank], cosines[start + row, rank] = place, products[row, place]
        return places, cosines


def open_noun_space(snapshot: Snapshot, corpus: str, name: SpaceName) -> NounSpace:
    if name == "noun" and not snapshot.corpus(corpus).has_tokens:
        raise NotFound(f"{corpus!r} was loaded from counts, and the noun space needs tokens. Use the verb space.")
    return snapshot.once(("lvc_sim space", corpus, name), lambda: _counted(snapshot, corpus, name))


def _counted(snapshot: Snapshot, corpus: str, name: SpaceName) -> NounSpace:
    nouns = open_pairs(snapshot, corpus).nouns
    kernel = kernel_for(f"{name}_space_counts", snapshot.definitions)
    # The kernel reads the files, and a subcorpus's snapshot has views that leave some of their rows out.
    if kernel and type(snapshot) is Snapshot:
        contexts = select(snapshot, corpus, "noun_space_contexts")["context"]
        parts = list(open_text(snapshot, corpus).parts())
        tags = snapshot.corpus(corpus).profile.syntax.nominal_pos
        counts = kernel.run(NounSpaceInputs(parts, tags, len(nouns.values), nouns.rows, contexts))
    else:
        cells = (
            pl.DataFrame(stored_table(snapshot, corpus, "verb_space_counts"))
            if name == "verb"
            else select(snapshot, corpus, "noun_space_cells")
        )
        contexts = cells["context"].unique().sort()
        places = nouns.rows(cells["noun"]), contexts.search_sorted(cells["context"]).to_numpy()
        counts = scipy.sparse.csr_array(
            (cells["frequency"].to_numpy(), places), shape=(len(nouns.values), len(contexts))
        )
    return NounSpace(counts, contexts.to_list())
