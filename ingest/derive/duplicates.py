"""Drops repeated documents or sentences. A part keeps its rows as read, since the copy that stays may leave."""

from functools import partial

import polars as pl

from lightverb.ingest.parts.files import read_frame, read_rows, write_rows
from lightverb.ingest.parts.rows import SENTENCE
from lightverb.ingest.workers.pool import run_tasks
from lightverb.ingest.workers.run import Run
from lightverb.sql.definitions import shipped
from lightverb.warehouse.files.checksums import digest
from lightverb.warehouse.manifest import Corpus, Part
from lightverb.warehouse.query.catalog import FilesByView, create_views, open_duckdb
from lightverb.warehouse.writer import Destination

_VIEWS = ("duplicate_documents", "duplicate_sentences")


def without_duplicates(name: str, corpus: Corpus, run: Run) -> Corpus:
    if corpus.duplicates == "keep":
        parts = tuple(part.model_copy(update={"kept": None}) for part in corpus.parts)
        return corpus.model_copy(update={"parts": parts, "dropped_documents": 0, "dropped_sentences": 0})
    destination, run = run.writer.destination(name), run.sized_for(corpus)
    files = FilesByView(destination.root, (file for part in corpus.parts for file in part.read))
    with open_duckdb(destination.scratch, threads=run.jobs, memory_limit=f"{run.sql_memory_mb}MiB") as connection:
        create_views(connection, shipped(), files, _VIEWS)
        documents, sentences = (pl.DataFrame(connection.table(view).to_arrow_table()) for view in _VIEWS)
    dropped = documents.select("document") if corpus.duplicates == "drop-documents" else sentences.select(SENTENCE)
    thinned = list(run_tasks(partial(_thinned, dropped=dropped, destination=destination), corpus.parts, run.jobs))
    return corpus.model_copy(
        update={
            "parts": tuple(part for part, _ in thinned),
            "dropped_documents": documents.height,
            "dropped_sentences": sum(count for _, count in thinned),
        }
    )


def _thinned(part: Part, dropped: pl.DataFrame, destination: Destination) -> tuple[Part, int]:
    if part.table:
        return part, 0
    sentences = read_frame(destination.root, part.file("stored_sentences"), SENTENCE)
    marked = sentences.join(dropped.with_columns(gone=True), dropped.columns, "left", maintain_order="left")
    kept = marked["gone"].is_null()
    gone = (~kept).arg_true().to_list()
    recipe = digest(gone)
    if not gone:
        return part.model_copy(update={"kept": None}), 0
    if not part.kept or part.kept[0].recipe != recipe:
        rows = read_rows(destination.root, part).keeping(kept)
        part = part.model_copy(update={"kept": write_rows(rows, destination, recipe)})
    return part, len(gone)
