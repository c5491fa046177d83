"""Lists what a corpus can be divided by."""

import numpy as np
import pyarrow as pa
from pydantic import Field

from lightverb.analysis.answer import BATCH_ITEMS, Answer
from lightverb.analysis.groups.cells import Cells, FieldName, Side
from lightverb.analysis.groups.divisions import by_field
from lightverb.analysis.index.fields import field_levels, field_names, field_values
from lightverb.analysis.index.subcorpus import Subcorpus, SubcorpusRequest, open_subcorpus
from lightverb.warehouse.deadline import check_time, time_limit
from lightverb.warehouse.snapshot import Snapshot

_EXAMPLES = 5


class FieldsRequest(SubcorpusRequest):
    field: FieldName | None = Field(default=None, description="List this field's values, not the fields.")


def fields(snapshot: Snapshot, corpus: str, request: FieldsRequest) -> Answer:
    """The fields that a subcorpus or a breakdown can name; or one field's values, with their sizes."""
    with time_limit(request.time_limit_ms):
        subcorpus = open_subcorpus(snapshot, corpus, request.where)
        text = subcorpus.text
        if request.field is None:
            rows = [row for name in field_names(text) if (row := _summary(subcorpus, name))["values"]]
            return Answer(snapshot.id, pa.Table.from_pylist(rows), subcorpus.described(), notes=subcorpus.notes)
        cells = Cells([Side(subcorpus, [by_field(text, request.field)])])
        sizes = {"documents": cells.groups["documents"].to_numpy(), "tokens": cells.sums(cells.tokens)}
        table, settings = pa.table(cells.labels() | sizes), subcorpus.described() | {"field": cells.names[0]}
        return Answer(snapshot.id, table.slice(0, BATCH_ITEMS), settings, table.num_rows > BATCH_ITEMS, subcorpus.notes)


def _summary(subcorpus: Subcorpus, field: str) -> dict[str, object]:
    def load() -> dict[str, object]:
        check_time()
        column = field_values(text, field)
        sizes = np.bincount(column.codes, text.length * subcorpus.has, len(column.values))[:-1]
        largest = np.argsort(-sizes, kind="stable")[: min(_EXAMPLES, np.count_nonzero(sizes))]
        return {
            "field": field,
            "level": field_levels(text).get(field, "built in"),
            "values": int(np.count_nonzero(sizes)),
            "coverage": sizes.sum() / subcorpus.tokens,
            "examples": [value[:40] for value in column.values.take(largest).to_pylist()],
        }

    text = subcorpus.text
    return text.snapshot.once(("field summary", text.corpus, field), load) if subcorpus.is_whole else load()
