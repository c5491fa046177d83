"""A search's rate in each group. It serves `breakdown_with`, and adds the intervals and the test."""

from typing import Any, Literal

import numpy as np
import pyarrow as pa
from pydantic import Field

from lightverb.analysis.answer import Answer
from lightverb.analysis.groups.cells import GroupedRequest, hit_sentences, open_cells, open_subcorpora
from lightverb.analysis.groups.comparison import RATE, Ratios, notes_on_tests, table_of_tests
from lightverb.analysis.groups.equal_samples import figness_columns
from lightverb.analysis.groups.searches import Searches
from lightverb.analysis.search.request import SearchRequest
from lightverb.warehouse.deadline import time_limit
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.snapshot import Snapshot


class ComparedRequest(GroupedRequest):
    test: bool = Field(default=True, description="Test whether the groups differ, by permuting documents.")
    report: Literal["groups", "tests"] = Field(default="groups", description="The table that is given as the rows.")


class BreakdownRequest(ComparedRequest, SearchRequest):
    figness: bool = Field(default=False, description="For a pair: add FIGNESS, on samples of equal size.")
    sample: int | None = Field(default=None, ge=1, le=10**9, description="The instances in each of those samples.")


def breakdown(snapshot: Snapshot, corpus: str, request: BreakdownRequest) -> Answer:
    """Each group's hits, size and rate per million, with a 95% interval over its documents, and a test."""
    is_plain_pair = request.verb and request.noun and not (request.detected or request.variant or request.collocate)
    if (request.figness and not is_plain_pair) or (request.sample and not request.figness):
        raise LightverbError("figness needs a verb and a noun, without detected; and sample needs figness.")
    if not (request.by or request.group or request.beside):
        raise LightverbError("Say what to compare: by with a field, group with your own groups, or beside a corpus.")
    with time_limit(request.time_limit_ms):
        subcorpora = open_subcorpora(snapshot, corpus, request.where, request.beside)
        searches, cells = Searches(subcorpora, request.search_parameters()), open_cells(subcorpora, request)
        counts = cells.counts(hit_sentences(searches.all))
        ratios = Ratios(cells, counts, cells.tokens, RATE, request)
        columns = cells.labels() | {"frequency": cells.sums(counts), "tokens": cells.sums(cells.tokens)}
        columns |= ratios.columns() | {"hit_documents": cells.sums(np.sign(counts))}
        settings: dict[str, Any] = {"analysis": "breakdown", "report": request.report}
        if request.figness:
            scores, settings["sample"] = figness_columns(searches.all, cells, request.sample, request.seed)
            columns |= scores
        columns |= {"why_null": columns.pop("why_null"), "lines": searches.lines(cells)}
        tests = table_of_tests(ratios.tests()[0] if request.test else [])
        tables = {"groups": pa.table(columns), "tests": tests}
        return searches.answer(cells, counts, request, tables, settings, notes_on_tests(tests, RATE))
