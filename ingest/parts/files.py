"""Writes rows as parts of about a million tokens, and reads them back."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from lightverb.ingest.parts.rows import OWN_COLUMNS, SENTENCE, Rows, joined, own_columns, with_profile
from lightverb.ingest.workers.pool import run_tasks
from lightverb.warehouse.files.integrity import checked_path
from lightverb.warehouse.files.parquet import write_parquet
from lightverb.warehouse.language.profile import Words
from lightverb.warehouse.manifest import Part, StoredFile
from lightverb.warehouse.writer import Destination

PART_TOKENS = 1_000_000
# A part is held whole while it is written, so one with hundreds of fields a sentence must end sooner.
_PART_METADATA_VALUES = 2_000_000
# Nightly additions each make a small part. Packing them every night would rewrite more than it saves.
_SMALL_PARTS = 8
# To show one sentence, its whole row group is unpacked. Smaller groups slow the queries that read all.
_SENTENCE_GROUP = 8192

# A source's name and a path in it.
FileKey = tuple[str, str]
# Whole, or in at least one frame where it may be too large to hold.
ViewRows = pl.DataFrame | pa.Table | Iterator[pl.DataFrame] | Iterator[pa.Table]


def write_parts(batches: Iterable[Rows], destination: Destination) -> list[Part]:
    parts: list[Part] = []
    held: list[Rows] = []

    def flush() -> None:
        rows = joined(held)
        parts.append(Part(tokens=rows.tokens.height, read=write_rows(rows, destination)))
        held.clear()

    for batch in batches:
        if batch.tokens.height:
            held.append(batch)
        tokens, values = sum(rows.tokens.height for rows in held), sum(rows.metadata_values for rows in held)
        if tokens >= PART_TOKENS or values >= _PART_METADATA_VALUES:
            flush()
    if held:
        flush()
    return parts


def write_rows(rows: Rows, destination: Destination, recipe: str = "") -> tuple[StoredFile, ...]:
    sizes = rows.sentences.group_by("document").agg(sentences=pl.len().cast(pl.Int32), tokens=pl.sum("tokens"))
    firsts = range(0, max(rows.sentences.height, 1), _SENTENCE_GROUP)
    tables = {
        "stored_documents": rows.documents.join(sizes, "document", maintain_order="left"),
        "stored_sentences": (rows.sentences.slice(first, _SENTENCE_GROUP) for first in firsts),
        "stored_tokens": rows.stored_tokens(),
    }
    return tuple(write_view(view, table, destination, recipe) for view, table in tables.items())


def write_view(
    view: str, rows: ViewRows, destination: Destination, recipe: str = "", space: str | None = None
) -> StoredFile:
    """`rows` lack the columns `corpus` and `space`."""
    frames = rows if isinstance(rows, Iterator) else [rows]
    tables = (frame.to_arrow() if isinstance(frame, pl.DataFrame) else frame for frame in frames)
    labels = {"corpus": destination.corpus} | ({"space": space} if space else {})
    return destination.add(view, partial(write_parquet, tables, labels), recipe=recipe, space=space)


def read_frame(root: Path, file: StoredFile, columns: list[str] | None = None) -> pl.DataFrame:
    return pl.read_parquet(checked_path(root, file), columns=columns, glob=False).drop("corpus", strict=False)


def read_rows(root: Path, part: Part) -> Rows:
    documents, sentences, tokens = (read_frame(root, file) for file in part.read)
    # Parts in format 1 have no multiword tokens.
    tokens = tokens.with_columns(pl.lit(None, pl.String).alias(name) for name in OWN_COLUMNS if name not in tokens)
    own = own_columns(tokens, np.arange(tokens.height))
    return Rows(documents.drop("sentences", "tokens"), sentences, own, tokens.drop(*SENTENCE, *OWN_COLUMNS))


def files_in(root: Path, part: Part) -> set[FileKey]:
    if part.table:
        return {part.table}
    return set(read_frame(root, part.file("stored_documents"), ["source", "path"]).unique().rows())


def repack(
    parts: Sequence[Part],
    leaving: Collection[FileKey],
    words: Words | None,
    destination: Destination,
    jobs: int,
) -> list[Part]:
    """`parts` less the rows of the files `leaving`, folded anew if there are new `words`. No source is read."""
    staying: list[Part] = []
    groups: list[list[Part]] = []
    for part in parts:
        held = files_in(destination.root, part) if leaving else set()
        gone = held.intersection(leaving)
        if gone and gone == held:
            continue
        if gone or (words and not part.table):
            groups.append([part])
        else:
            staying.append(part)
    rewrite = partial(_rewrite, leaving=leaving, words=words, destination=destination)
    return staying + [part for new in run_tasks(rewrite, groups, jobs) for part in new]


def pack_small(parts: Sequence[Part], destination: Destination) -> list[Part]:
    small = [part for part in parts if not part.table and part.tokens < PART_TOKENS // 4]
    if len(small) > _SMALL_PARTS:
        small = [part for part in small if _metadata_values(destination.root, part) < _PART_METADATA_VALUES // 4]
    if len(small) <= _SMALL_PARTS:
        return list(parts)
    return [part for part in parts if part not in small] + _rewrite(small, (), None, destination)


def _metadata_values(root: Path, part: Part) -> int:
    footers = (
        pq.read_metadata(checked_path(root, part.file(view))) for view in ("stored_documents", "stored_sentences")
    )
    groups = (footer.row_group(number) for footer in footers for number in range(footer.num_row_groups))
    columns = (group.column(number) for group in groups for number in range(group.num_columns))
    return sum(column.num_values for column in columns if column.path_in_schema.endswith(".key"))


def _rewrite(
    parts: Sequence[Part], leaving: Collection[FileKey], words: Words | None, destination: Destination
) -> list[Part]:
    gone = pl.DataFrame(list(leaving), {"source": pl.String, "path": pl.String}, orient="row")

    def revised(part: Part) -> Rows:
        rows = read_rows(destination.root, part)
        kept = rows.documents.join(gone, ["source", "path"], "anti")["document"]
        rows = rows.keeping(rows.sentences["document"].is_in(kept.implode()))
        return replace(rows, types=with_profile(rows.types, words)) if words else rows

    return write_parts(map(revised, parts), destination)
