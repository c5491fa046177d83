"""How a pair, a verb or the detected LVCs are used, in each group. It serves `profile_with`."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
import polars as pl
import pyarrow as pa
from pydantic import Field

from lightverb.analysis.answer import Answer
from lightverb.analysis.groups.breakdown import ComparedRequest
from lightverb.analysis.groups.cells import Cells, open_cells, open_subcorpora
from lightverb.analysis.groups.comparison import SHARE, Ratios, notes_on_tests, table_of_tests
from lightverb.analysis.groups.searches import Searches
from lightverb.analysis.search.request import PatternRequest
from lightverb.analysis.search.usage import FEATURES, WIDEST_GAP, Feature, usage_of
from lightverb.warehouse.deadline import time_limit
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.snapshot import Snapshot

# These have an open list of values, of which the most frequent are given.
_WORDS = ("modifier", "preposition")
_ITEMS_AT_ONCE = 32

_Item = tuple[Feature, str]


class ProfileRequest(ComparedRequest, PatternRequest):
    feature: list[Feature] = Field(default=[], description="What is described; by default all.")
    limit: int = Field(default=5, ge=1, le=1000, description="The most modifiers, and the most prepositions.")


def profile(snapshot: Snapshot, corpus: str, request: ProfileRequest) -> Answer:
    """The shares of each determiner, number, voice, modifier, preposition and gap, with 95% intervals and tests."""
    if not (request.verb or request.noun or request.basic or request.detected):
        raise LightverbError("Say what to describe: a verb, a noun or both; basic; or detected.")
    features = list(dict.fromkeys(request.feature or FEATURES))
    with time_limit(request.time_limit_ms):
        subcorpora = open_subcorpora(snapshot, corpus, request.where, request.beside)
        searches, cells = Searches(subcorpora, request.search_parameters()), open_cells(subcorpora, request)
        uses = _uses(searches, cells, features)
        items: list[_Item] = [(feature, item) for feature in features for item in _listed(uses, feature, request.limit)]
        blocks, tested = [], []
        # With no hits, one block gives the columns.
        for known, own in _sharing_draws(uses, items or [(features[0], "")]):
            cases = _counts(known, cells)
            counts = np.array([_counts(known.filter(pl.col(feature) == item), cells) for feature, item in own])
            ratios = Ratios(cells, counts, cases, SHARE, request)
            names = [{"feature": feature, "item": item} for feature, item in own]
            for place, named in enumerate(names):
                columns = {name: pa.array([text] * cells.groups.height) for name, text in named.items()}
                columns |= cells.labels() | {"frequency": cells.sums(counts[place]), "cases": cells.sums(cases)}
                lines = searches.lines(cells, dict([own[place]]))
                blocks.append(pa.table(columns | ratios.columns(place) | {"lines": lines}))
            if request.test and items:
                of_items = zip(names, ratios.tests(len(items)), strict=True)
                tested += [named | row for named, rows in of_items for row in rows]
        tests, rows = table_of_tests(tested), pa.concat_tables(blocks).combine_chunks()
        notes = notes_on_tests(tests, SHARE)
        if "voice" in features and (unknown := uses["voice"].null_count()):
            notes.append(f"{unknown:,} detected LVCs are no verb-noun instance, so their voice is not known.")
        tables = {"groups": rows if items else rows.slice(0, 0), "tests": tests}
        settings = {"analysis": "profile", "report": request.report, "feature": features, "widest_gap": WIDEST_GAP}
        return searches.answer(cells, _counts(uses, cells), request, tables, settings, notes)


def _uses(searches: Searches, cells: Cells, features: list[Feature]) -> pl.DataFrame:
    """One row a hit, with its cell and its features."""
    found = [pl.DataFrame(schema={"cell": pl.Int64, **dict.fromkeys(features, pl.String)})]
    for side, search in enumerate(searches.all):
        for hits in search.hits():
            usage = {feature: usage_of(search, hits, feature) for feature in features}
            found.append(pl.DataFrame({"cell": cells.cells_of(side, hits.in_corpus), **usage}))
    return pl.concat(found)


def _sharing_draws(uses: pl.DataFrame, items: list[_Item]) -> Iterator[tuple[pl.DataFrame, list[_Item]]]:
    """Runs of items that are known in the same uses, each with those uses."""
    for partly_known, run in groupby(items, lambda item: item[0] if uses[item[0]].has_nulls() else None):
        known, own = uses.drop_nulls(partly_known) if partly_known else uses, list(run)
        yield from ((known, own[start : start + _ITEMS_AT_ONCE]) for start in range(0, len(own), _ITEMS_AT_ONCE))


def _listed(uses: pl.DataFrame, feature: Feature, limit: int) -> list[str]:
    counted = uses.drop_nulls(feature).group_by(feature).len()
    ordered = counted.sort(feature) if feature == "gap" else counted.sort("len", feature, descending=[True, False])
    return ordered[feature].to_list()[: limit if feature in _WORDS else None]


def _counts(uses: pl.DataFrame, cells: Cells) -> np.ndarray:
    return np.bincount(uses["cell"].to_numpy(), minlength=len(cells))
