"""What a warehouse holds: its corpora and its runs."""

from functools import partial

import pyarrow as pa
import pyarrow.compute as pc
from pydantic import Field

from lightverb.analysis.answer import BATCH_ITEMS, Answer, QuickRequest
from lightverb.warehouse.errors import Damaged
from lightverb.warehouse.runs import read_runs
from lightverb.warehouse.snapshot import Snapshot
from lightverb.warehouse.store import Warehouse

_SNAPSHOTS = pa.schema(
    {
        "snapshot": pa.string(),
        "published": pa.string(),
        "superseded": pa.string(),
        "current": pa.bool_(),
        "pins": pa.list_(pa.string()),
    }
)


class RunsRequest(QuickRequest):
    corpus: str | None = Field(default=None, description="Only the runs on this corpus.")
    limit: int = Field(default=100, ge=1, le=BATCH_ITEMS, description="How many of the latest.")


def corpora(snapshot: Snapshot, _request: QuickRequest) -> Answer:
    """One row per corpus, with its size and spaces. A damaged one has only its name, and a note."""

    def load(name: str) -> pa.Table:
        spaces = pa.array([list(snapshot.corpus(name).all_spaces)], pa.list_(pa.string()))
        return snapshot.table(name, "corpora").append_column("spaces", spaces)

    tables, notes = [], []
    for name in snapshot.corpus_names:
        try:
            tables.append(snapshot.once(("listing", name), partial(load, name)))
        except Damaged as error:
            tables.append(pa.table({"corpus": [name]}))
            notes.append(str(error))
    tables = tables or [pa.table({"corpus": pa.array([], pa.string())})]
    return Answer(snapshot.id, pa.concat_tables(tables, promote_options="permissive"), notes=notes)


def sources(snapshot: Snapshot, corpus: str, _request: QuickRequest) -> Answer:
    """One row per source of a corpus, with the hash of its files."""
    rows = [
        {
            "source": name,
            "location": source.location,
            "sha256": source.sha256,
            "options": source.options.described(),
        }
        for name, source in snapshot.corpus(corpus).sources.items()
    ]
    # A guest need not know the server's folders.
    shown = ["source", "sha256"] if snapshot.is_for_guest else ["source", "location", "sha256", "options"]
    return Answer(snapshot.id, pa.Table.from_pylist(rows).select(shown), {"corpus": corpus})


def runs(snapshot: Snapshot, request: RunsRequest) -> Answer:
    """The outcome of each ingest, sync and drop, newest first."""
    rows = read_runs(snapshot.root, snapshot.allowed)
    if request.corpus is not None:
        rows = rows.filter(pc.field("corpus") == request.corpus)
        if not rows.num_rows:
            snapshot.corpus(request.corpus)
    return Answer(snapshot.id, rows.slice(0, request.limit), {"total": rows.num_rows})


def snapshots(snapshot: Snapshot, _request: QuickRequest) -> Answer:
    """One row per snapshot, newest first."""
    warehouse = Warehouse(snapshot.root)
    state = warehouse.state()
    published = {entry.snapshot: entry.at for entry in reversed(state.history)}
    rows = [
        {
            "snapshot": name,
            "published": published[name],
            "superseded": at,
            "current": at is None,
            "pins": state.pins_of(name, snapshot.is_for_guest),
        }
        for name, at in reversed(state.superseded.items())
    ]
    return Answer(snapshot.id, pa.Table.from_pylist(rows, _SNAPSHOTS), notes=warehouse.notes())
