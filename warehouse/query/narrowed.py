"""A snapshot as if one corpus had been ingested from only some of its sentences.

The views that parts store by sentence are filtered. Every other stored view is made again from them by its own SQL,
so a subcorpus needs no second definition of any measure.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from lightverb.warehouse.errors import TooLarge
from lightverb.warehouse.files.integrity import checked_path
from lightverb.warehouse.query.catalog import SnapshotWithOwnViews, connect, create_view
from lightverb.warehouse.query.checked_files import served_parquet
from lightverb.warehouse.query.statements import create_filtered
from lightverb.warehouse.snapshot import Snapshot

if TYPE_CHECKING:
    import duckdb

_MEMORY_LIMIT = "2GB"
_CHOSEN = "FROM every_row SEMI JOIN chosen_sentences USING (document, sentence)"
_NAMES = {"verb_array": "verb", "noun_array": "noun"}
_DOCUMENTS = """
    SELECT corpus, document, source, path, name, metadata, sizes.sentences, sizes.tokens
    FROM (SELECT DISTINCT ON (document) * FROM every_row)
    JOIN (
        SELECT document, count(*)::INTEGER AS sentences, sum(tokens)::INTEGER AS tokens
        FROM chosen_sentences
        GROUP BY document
    ) AS sizes USING (document)
"""


class NarrowedSnapshot(SnapshotWithOwnViews):
    """The snapshot of a subcorpus."""

    def __init__(self, whole: Snapshot, corpus: str, sentences: pa.Table) -> None:
        """`sentences` has the document, sentence and tokens of each that is kept."""
        # Counts made elsewhere belong to no document.
        found = whole.corpus(corpus)
        found = found.model_copy(update={"parts": found.text_parts})
        manifest = whole.manifest.model_copy(update={"corpora": {corpus: found}, "unreadable": {}})
        super().__init__(whole.root, manifest, whole.allowed)
        self._whole, self._corpus = whole, corpus
        self._sentences, self._files = sentences, served_parquet(self)
        self._by_sentence = {
            view
            for view, files in self._files.items()
            if {"document", "sentence"} <= set(pq.read_schema(checked_path(self.root, files[0])).names)
        }

    def limited_to(self, corpora: Collection[str]) -> Snapshot:
        return self if set(self.corpora) <= set(corpora) else super().limited_to(corpora)

    def table(self, corpus: str, view: str, space: str | None = None) -> pa.Table:
        self.corpus(corpus).file(view, space)
        return self._made_again(view)

    def create_views(self, connection: duckdb.DuckDBPyConnection, names: Iterable[str]) -> None:
        names = list(names)
        connection.register("chosen_sentences", self._sentences)
        needed = self.definitions.needed_for(names, lambda name: self._is_read(name) or self._is_remade(name, names))
        for definition in needed:
            name = definition.name
            if name in self._by_sentence or name == "stored_documents":
                select = _DOCUMENTS if name == "stored_documents" else _CHOSEN
                connection.execute(create_filtered(definition, self._paths(name), select))
            elif self._is_remade(name, names):
                connection.register(name, self._made_again(name))
            else:
                create_view(
                    connection, definition, self.definitions, {name: self._paths(name)} if self._is_read(name) else {}
                )

    def _paths(self, view: str) -> list[Path]:
        return [checked_path(self.root, file) for file in self._files.get(view, ())]

    def _is_read(self, name: str) -> bool:
        return self.definitions[name].is_input or name in self._by_sentence

    def _is_remade(self, name: str, asked: Collection[str]) -> bool:
        return self.definitions[name].scope is not None and not self._is_read(name) and name not in asked

    def _made_again(self, view: str) -> pa.Table:
        def make() -> pa.Table:
            import duckdb

            try:
                with connect(self, [view], memory_limit=_MEMORY_LIMIT) as connection:
                    return self._with_all_names(view, connection.table(view).to_arrow_table()).combine_chunks()
            except duckdb.OutOfMemoryException:
                raise TooLarge(f"The subcorpus needs over {_MEMORY_LIMIT} of memory. Ingest it with --where.") from None

        return self.once(("made again", view), make)

    def _with_all_names(self, view: str, own: pa.Table) -> pa.Table:
        """A word that only the subcorpus lacks has frequency 0 in it, and is not unknown."""
        if not (role := _NAMES.get(view)):
            return own
        known, kept = pl.DataFrame(self._whole.table(self._corpus, view)), pl.DataFrame(own)
        lacking = known.join(kept, role, "anti").select(role, pl.col(pl.Boolean), frequency=pl.lit(0, pl.Int64))
        return pl.concat([kept, lacking], how="diagonal").sort(role).to_arrow().cast(own.schema)
