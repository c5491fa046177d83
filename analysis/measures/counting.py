"""Counts with a request's own relations, pattern sets and basic verbs. The formulas are those of sql/measures."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import polars as pl
import pyarrow as pa
from pydantic import Field

from lightverb.analysis.answer import Request, Wording
from lightverb.analysis.pairs import Pairs, open_pairs
from lightverb.sql.definitions import shipped, shipped_query
from lightverb.warehouse.errors import NotFound, TooLarge
from lightverb.warehouse.files.integrity import checked_path
from lightverb.warehouse.language.inventory import FORMAT_1_WEIGHTS, INVENTORY, load_noun_facts, load_weights
from lightverb.warehouse.language.profile import Determiner, Measures, Number, Relation, Voice
from lightverb.warehouse.query.catalog import connect, create_view
from lightverb.warehouse.snapshot import Snapshot

if TYPE_CHECKING:
    import duckdb

# Of all corpora, the pairs that were counted in a request's own way; and of each corpus, what is made from pairs.
KEPT_COUNTINGS = 8
_MEMORY_LIMIT = "2GB"


def _some(description: str) -> Any:
    return Field(default=None, min_length=1, max_length=200, description=f"{description}; else the profile's.")


class Counting(Request):
    relations: list[Relation] | None = _some("The relations that are counted")
    basic_verbs: list[Wording] | None = _some("The verbs that ACCEPT_LVC and LVC_SIM score")
    pos_voices: list[Voice] | None = _some("The voices of pattern set pos")
    pos_numbers: list[Number] | None = _some("The numbers of pattern set pos")
    pos_determiners: list[Determiner] | None = _some("The determiners of pattern set pos")


def counted_pairs(snapshot: Snapshot, corpus: str, counting: Counting) -> Pairs:
    """The stored scores, unless the request counts otherwise than the profile."""
    stored = open_pairs(snapshot, corpus)
    own = {name: values for name in Counting.model_fields if (values := getattr(counting, name))}
    if not own:
        return stored
    if "basic_verbs" in own:
        # A misspelt verb would silently drop out of every noun's sum.
        own["basic_verbs"] = [stored.verbs.values[stored.verbs.require(verb)] for verb in own["basic_verbs"]]
    usual = stored.profile.measures
    changed = {name: tuple(dict.fromkeys(new)) for name, new in own.items() if set(new) != set(getattr(usual, name))}
    if not changed:
        return stored
    measures = usual.model_copy(update=changed)

    def recount() -> Pairs:
        return stored.recounted(measures, select(snapshot, corpus, "recounted_pairs", arguments(measures)))

    return snapshot.recent("recounted", KEPT_COUNTINGS, (corpus, measures), recount)


def arguments(measures: Measures) -> dict[str, list[str]]:
    """The settings, by the names that the macros give them."""
    names = {"counted": "relations", "voices": "pos_voices", "numbers": "pos_numbers"}
    names |= {"determiners": "pos_determiners", "verbs": "basic_verbs"}
    return {parameter: list(getattr(measures, field)) for parameter, field in names.items()}


def described(corpus: str, pairs: Pairs) -> dict[str, Any]:
    return {"corpus": corpus} | {name: getattr(pairs.profile.measures, name) for name in Counting.model_fields}


def select(
    snapshot: Snapshot,
    corpus: str,
    query_name: str,
    values: dict[str, Any] | None = None,
    asked: pl.DataFrame | None = None,
) -> pl.DataFrame:
    """A query of sql/queries, over one corpus. It takes from `values` those it names, and may read `asked`."""
    query = shipped_query(query_name)
    views = [name for name in query.reads if name in shipped()]
    named = {name: value for name, value in (values or {}).items() if f"${name}" in query.select}
    import duckdb

    try:
        with _connected(snapshot, corpus, views) as connection:
            if asked is not None:
                connection.from_arrow(asked.to_arrow()).create("asked")
            return pl.DataFrame(connection.sql(query.select, params=named or None).to_arrow_table())
    except duckdb.OutOfMemoryException:
        raise TooLarge(f"The request needs more than {_MEMORY_LIMIT} of memory. Ask for fewer pairs.") from None


def is_stored(snapshot: Snapshot, corpus: str, view: str) -> bool:
    """Whether one file holds it. The files of a subcorpus's snapshot have rows that it leaves out."""
    return type(snapshot) is Snapshot and any(file.view == view for file in snapshot.corpus(corpus).files)


def stored_table(snapshot: Snapshot, corpus: str, view: str) -> pa.Table:
    """The whole of a view or array of a corpus. If the snapshot is older than its storing, it is made now."""
    if view in snapshot.definitions and snapshot.definitions[view].scope:
        return snapshot.table(corpus, view)

    def make() -> pa.Table:
        with _connected(snapshot, corpus, [view]) as connection:
            return connection.table(view).to_arrow_table().combine_chunks()

    return snapshot.once(("not stored", corpus, view), make)


def rows_where(snapshot: Snapshot, corpus: str, view: str, condition: pl.Expr) -> pl.DataFrame:
    """Some rows of a corpus's view. Of a file in the order of the condition's column, only a few blocks are read."""
    if is_stored(snapshot, corpus, view):
        path = checked_path(snapshot.root, snapshot.corpus(corpus).file(view))
        return pl.scan_parquet(path, glob=False, hive_partitioning=False).filter(condition).collect()
    return pl.DataFrame(stored_table(snapshot, corpus, view)).filter(condition)


@contextmanager
def _connected(snapshot: Snapshot, corpus: str, views: Sequence[str]) -> Iterator["duckdb.DuckDBPyConnection"]:
    """Where the snapshot is older than one of the lexicon's `views`, this release's SQL stands in."""
    needed = shipped().needed_for(views, is_leaf=snapshot.definitions.__contains__)
    lacking = [definition for definition in needed if definition.name not in snapshot.definitions]
    inputs = _format_1_inputs(snapshot.corpus(corpus).language) if lacking else {}
    if name := next((d.name for d in lacking if d.is_input and d.name not in (*inputs, "judgements")), None):
        raise NotFound(f"The release that built this snapshot had no {name}. `lightverb sync` builds one with it.")
    own = [definition.name for definition in needed if definition not in lacking]
    with connect(snapshot.limited_to([corpus]), own, memory_limit=_MEMORY_LIMIT) as connection:
        for definition in lacking:
            if (rows := inputs.get(definition.name)) is None:
                create_view(connection, definition, shipped(), {})
            else:
                connection.register(definition.name, rows.with_columns(corpus=pl.lit(corpus)).to_arrow())
        yield connection


def _format_1_inputs(language: str) -> dict[str, pl.DataFrame]:
    """Those that give the scores of release 0.1.0, which had no inventory."""
    return {
        "inventory": pl.DataFrame(schema=INVENTORY),
        "noun_facts": load_noun_facts(language),
        "lvc_weights": load_weights(language, FORMAT_1_WEIGHTS),
    }
