"""The risers and fallers of a corpus: a trend's test for every item, corrected for their number."""

from typing import Literal

import numpy as np
import pyarrow as pa
from pydantic import Field
from scipy.sparse import csr_array

from lightverb.analysis.answer import Answer
from lightverb.analysis.arrays import distinct
from lightverb.analysis.explore.ranking import Ranked
from lightverb.analysis.groups.cells import Cells, Side
from lightverb.analysis.groups.comparison import CONFIDENCE, RATE
from lightverb.analysis.groups.divisions import by_field
from lightverb.analysis.groups.permutations import ALPHA, adjusted, permutation_test
from lightverb.analysis.groups.slopes import SLOPE_COLUMNS, SPAN, fit_line, leaning
from lightverb.analysis.groups.trend import TEST_COLUMNS, OverRequest, slope_columns, times_of
from lightverb.analysis.index.subcorpus import Subcorpus, SubcorpusRequest, open_subcorpus
from lightverb.analysis.index.units import UNIT_HELP, Items, Unit, having_pos, item_columns, items_of, occurrences
from lightverb.analysis.resampling import own_generator
from lightverb.analysis.search.links import item_lines
from lightverb.warehouse.deadline import check_time, time_limit
from lightverb.warehouse.snapshot import Snapshot


class TrendsRequest(OverRequest, SubcorpusRequest, Ranked):
    unit: Unit = Field(default="word", description=UNIT_HELP)
    direction: Literal["rising", "falling", "both"] = Field(default="both", description="Which to list.")
    max_p_adjusted: float = Field(default=ALPHA, gt=0, le=1, description="The false discovery rate. 1 lists all.")
    limit: int = Field(default=20, ge=1, le=10_000, description="The most rows in each direction.")


def trends(snapshot: Snapshot, corpus: str, request: TrendsRequest) -> Answer:
    """The words or pairs that rise and fall most clearly, each with its slope, corrected for the number tested."""
    with time_limit(request.time_limit_ms):
        subcorpus, notes = open_subcorpus(snapshot, corpus, request.where), []
        cells = Cells([Side(subcorpus, [by_field(subcorpus.text, request.over)])])
        items = items_of(subcorpus.text, request.unit)
        times = times_of(cells, notes)
        timed = np.flatnonzero(~np.isnan(times))
        counts = _counts(subcorpus, items, cells)
        counts, sizes, times, documents = counts[:, timed], cells.tokens[timed], times[timed], cells.document[timed]
        to_documents = csr_array((np.ones(len(timed)), (np.arange(len(timed)), documents)))
        frequency, spread = counts.sum(axis=1), (counts @ to_documents > 0).sum(axis=1)
        seen = np.flatnonzero((frequency > 0) & (frequency != sizes.sum()))
        seen = seen[having_pos(request.unit, items.values.take(seen), request.pos)]
        all_documents = len(np.unique(documents))
        tested = seen[request.admits(frequency[seen], spread[seen], all_documents)]

        statistic, generator = leaning(counts[tested], sizes, times), own_generator(request.seed, "trend ")
        draws, tests = request.resamples, len(tested)
        z, p_values = permutation_test(statistic, tests, documents, draws, generator, tests, is_z=True)
        corrected = adjusted(p_values)
        passes = corrected <= request.max_p_adjusted
        passing = {"rising": np.flatnonzero(passes & (z > 0)), "falling": np.flatnonzero(passes & (z < 0))}
        wanted = passing if request.direction == "both" else {request.direction: passing[request.direction]}
        page = np.concatenate([own[request.page(np.abs(z[own]))] for own in wanted.values()])
        rows = []
        for place, item in zip(page.tolist(), tested[page].tolist(), strict=True):
            check_time()
            line = fit_line(counts[[item]].toarray()[0], sizes, times, documents, RATE)
            row = {"direction": "rising" if z[place] > 0 else "falling", "frequency": frequency[item]}
            row |= {"documents": spread[item], "statistic": z[place]} | slope_columns(line)
            rows.append(row | {"p_value": p_values[place], "p_adjusted": corrected[place]})

        schema = {"direction": pa.string(), "frequency": pa.int64(), "documents": pa.int64()}
        table = pa.Table.from_pylist(rows, pa.schema(schema | SLOPE_COLUMNS | TEST_COLUMNS))
        values, field = items.values.take(tested[page]), cells.names[0]
        # What has no time is not counted.
        where = request.where if len(timed) == len(cells) else [*request.where, f"{field}>={float(times.min())}"]
        columns = item_columns(request.unit, values) | dict(zip(table.column_names, table.columns, strict=True))
        columns["lines"] = item_lines(request.unit, values, where)
        found = {name: len(own) for name, own in passing.items()}
        settings = request.described(all_documents, sum(map(len, wanted.values())), len(seen) - len(tested))
        settings |= request.model_dump(include={"direction", "max_p_adjusted", "resamples", "seed"})
        settings |= {"analysis": "trends", "by": field, "span": SPAN, "confidence": CONFIDENCE, "tested": len(tested)}
        notes.append(
            f"Of {len(tested):,} items tested, {found['rising']:,} rise and {found['falling']:,} fall, "
            f"at a false discovery rate of {request.max_p_adjusted:g}."
        )
        settings = subcorpus.described() | settings | found
        return Answer(snapshot.id, pa.table(columns), settings, notes=[*subcorpus.notes, *notes])


def _counts(subcorpus: Subcorpus, items: Items, cells: Cells) -> csr_array:
    """A row for each item, and a column for each cell."""
    found = occurrences(subcorpus, items, cells.cells_of(0, np.arange(len(subcorpus.has))))
    keys, counts = zip(*(distinct(item.astype(np.int64) * len(cells) + cell) for item, cell in found), strict=True)
    return csr_array((np.concatenate(counts), np.divmod(np.concatenate(keys), len(cells))), (len(items), len(cells)))
