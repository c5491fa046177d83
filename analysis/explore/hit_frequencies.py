"""A frequency list of what stands at some places in a search's hits. It serves `hit_frequencies_with`."""

from typing import Annotated

import polars as pl
import pyarrow as pa
from pydantic import Field

from lightverb.analysis.answer import BATCH_ITEMS, Answer
from lightverb.analysis.index.subcorpus import open_subcorpus
from lightverb.analysis.index.units import TokenUnit
from lightverb.analysis.search.links import lines_column
from lightverb.analysis.search.places import PLACE_HELP, WHOLE, check_place, condition_for, items_at
from lightverb.analysis.search.request import SearchRequest, make_search
from lightverb.warehouse.deadline import time_limit
from lightverb.warehouse.snapshot import Snapshot


class HitFrequenciesRequest(SearchRequest):
    at: list[Annotated[str, Field(max_length=100)]] = Field(
        default=[], max_length=20, description=f"By default the query's labels, or else the match. {PLACE_HELP}"
    )
    unit: TokenUnit = Field(default="lemma", description="What is counted. A word is lemma_POS.")
    min_frequency: int = Field(default=1, ge=1, le=10**12, description="The fewest occurrences listed.")
    limit: int = Field(default=50, ge=1, le=BATCH_ITEMS, description="The most rows.")
    offset: int = Field(default=0, ge=0, le=10**12, description="The rows to skip.")


def hit_frequencies(snapshot: Snapshot, corpus: str, request: HitFrequenciesRequest) -> Answer:
    """What stands at some places in the hits, the most frequent first. Each hit counts once."""
    with time_limit(request.time_limit_ms):
        subcorpus = open_subcorpus(snapshot, corpus, request.where)
        search = make_search(subcorpus, request)
        places = list(dict.fromkeys(request.at or search.labels or [WHOLE]))
        for place in places:
            check_place(search, place)
        names = [f"at_{place}" for place in places] if len(places) > 1 else ["item"]
        counted = [pl.DataFrame(schema={**dict.fromkeys(names, pl.String), "document": pl.Int64, "len": pl.UInt32})]
        for hits in search.hits():
            items = {name: items_at(search, hits, at, request.unit) for name, at in zip(names, places, strict=True)}
            found = pl.DataFrame(items | {"document": hits.documents.astype("int64")})
            counted.append(found.group_by(found.columns).len())
        seen = (
            pl.concat(counted)
            .group_by(names)
            .agg(frequency=pl.col("len").cast(pl.Int64).sum(), documents=pl.col("document").n_unique().cast(pl.Int64))
        )
        total, frequency = int(seen["frequency"].sum()), pl.col("frequency")
        listed = seen.filter(frequency >= request.min_frequency)
        page = listed.sort(-frequency, *names, nulls_last=True).slice(request.offset, request.limit)
        rates = {"share": frequency / total, "per_million": 1e6 * frequency / subcorpus.tokens}
        rows = page.with_columns(**rates).select(*names, "frequency", *rates, "documents").to_arrow()
        schema = pa.schema(field.with_type(pa.string()) if field.name in names else field for field in rows.schema)
        settings = request.model_dump(include={"unit", "min_frequency", "limit", "offset"})
        settings |= {"at": places, "listed": listed.height, "below_minimum": seen.height - listed.height}
        units: list[TokenUnit] = [request.unit] * len(places)
        lines = lines_column(
            request.search_parameters() | {"having": [*request.having, *map(condition_for, places, units, items)]}
            for items in page.select(names).rows()
        )
        return search.answer(rows.cast(schema).append_column("lines", lines), total, settings)
