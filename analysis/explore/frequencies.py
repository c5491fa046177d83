"""Frequency lists with dispersion. It serves `frequency_list_with`."""

from typing import Literal

import numpy as np
import pyarrow as pa
from pydantic import Field

from lightverb.analysis.answer import Answer
from lightverb.analysis.arrays import pc
from lightverb.analysis.cql.patterns import folded, matching, pattern_fault
from lightverb.analysis.explore.ranking import Ranked
from lightverb.analysis.index.memory import kept
from lightverb.analysis.index.subcorpus import Subcorpus, SubcorpusRequest, open_subcorpus
from lightverb.analysis.index.units import (
    UNIT_HELP,
    Items,
    Unit,
    by_document,
    frequencies_of,
    having_pos,
    item_columns,
    items_of,
    occurrences,
)
from lightverb.analysis.search.links import item_lines
from lightverb.warehouse.deadline import time_limit
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.language.folding import Words
from lightverb.warehouse.snapshot import Snapshot


class FrequenciesRequest(SubcorpusRequest, Ranked):
    unit: Unit = Field(default="word", description=UNIT_HELP)
    pattern: str | None = Field(
        default=None, max_length=10_000, description="List only items that match it wholly; without _, a word's lemma."
    )
    sort: Literal["frequency", "documents", "dp"] = Field(default="frequency", description="Highest first.")
    min_frequency: int = Field(default=1, ge=1, le=10**12, description="The fewest occurrences listed.")
    min_documents: int | None = Field(default=0, ge=0, le=10**12, description="The fewest documents listed.")


def frequencies(snapshot: Snapshot, corpus: str, request: FrequenciesRequest) -> Answer:
    """Words, forms, tags or pairs by frequency, with their documents and Gries's DP (0 is even, 1 is bunched)."""
    with time_limit(request.time_limit_ms):
        subcorpus = open_subcorpus(snapshot, corpus, request.where)
        items = items_of(subcorpus.text, request.unit)
        frequency = frequencies_of(subcorpus, items)
        documents, dp = dispersion(subcorpus, items)
        seen = np.flatnonzero(frequency)
        seen = seen[having_pos(request.unit, items.values.take(seen), request.pos)]
        if request.pattern:
            seen = seen[_matching(request.unit, items.values.take(seen), request.pattern, subcorpus.text.profile.words)]
        listed = seen[request.admits(frequency[seen], documents[seen], subcorpus.documents)]
        rows = listed[request.page({"frequency": frequency, "documents": documents, "dp": dp}[request.sort][listed])]
        columns = item_columns(request.unit, items.values.take(rows)) | {
            "frequency": frequency[rows],
            "per_million": 1e6 * frequency[rows] / subcorpus.tokens,
            "documents": documents[rows].astype(np.int64),
            "dp": pa.array(dp[rows], from_pandas=True),
            "lines": item_lines(request.unit, items.values.take(rows), subcorpus.where),
        }
        described = request.described(subcorpus.documents, len(listed), len(seen) - len(listed))
        return Answer(
            snapshot.id,
            pa.table(columns),
            subcorpus.described() | described | {"pattern": request.pattern},
            notes=subcorpus.notes,
        )


def _matching(unit: Unit, values: pa.Array, typed: str, folding: Words) -> np.ndarray:
    pattern, as_verb = (typed, typed) if unit in ("form", "pos", "xpos", "deprel") else folded(typed, folding)
    if fault := pattern_fault(pattern) or pattern_fault(as_verb):
        raise LightverbError(f"{typed!r} is no regular expression: {fault}.")
    names = item_columns(unit, values)["item"]
    if unit == "word" and "_" not in typed:
        # Or .*on would list every pronoun, by its tag, and no word that ends so.
        names = pc.replace_substring_regex(names, "_[A-Z]+$", "")
    flags = matching(names, pattern, ignore_case=unit != "form")
    if as_verb == pattern:
        return flags
    may_be_verb = having_pos(unit, values, ["VERB"] if unit == "word" else [])
    return flags | (may_be_verb & matching(names, as_verb, ignore_case=True))


def dispersion(subcorpus: Subcorpus, items: Items) -> np.ndarray:
    """Two rows: each item's documents, and its DP over them, which is NaN in a single document."""

    def load() -> np.ndarray:
        frequency = frequencies_of(subcorpus, items)
        # DP is 1 - sum(min(count / frequency, size / tokens)). Summing each side's integers makes it exact.
        documents, counted, sized = np.zeros((3, len(items)), np.int64)
        for numbers, held, counts in by_document(subcorpus.text, occurrences(subcorpus, items)):
            sizes = subcorpus.sizes[held]
            is_under = counts / frequency[numbers] < sizes / subcorpus.tokens
            np.add.at(documents, numbers, 1)
            np.add.at(counted, numbers, counts * is_under)
            np.add.at(sized, numbers, sizes * ~is_under)
        dp = np.maximum(1 - counted / np.maximum(frequency, 1) - sized / subcorpus.tokens, 0)
        return np.stack([documents, dp if subcorpus.documents > 1 else np.full(len(dp), np.nan)])

    return kept((subcorpus.text.key, "dispersion", subcorpus.where, items.unit), load)
