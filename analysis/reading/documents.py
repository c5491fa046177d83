"""A corpus's documents, by the names that a reader knows them by."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl
from pydantic import Field

from lightverb.analysis.answer import BATCH_ITEMS, Answer
from lightverb.analysis.index.subcorpus import SubcorpusRequest, open_subcorpus
from lightverb.analysis.index.text import Text
from lightverb.warehouse.errors import NotFound
from lightverb.warehouse.snapshot import Snapshot

_COLUMNS = ("title", "name", "year", "tokens", "document")


class DocumentsRequest(SubcorpusRequest):
    limit: int = Field(default=50, ge=1, le=BATCH_ITEMS, description="The most rows.")
    offset: int = Field(default=0, ge=0, le=10**12, description="The rows to skip.")


def documents(snapshot: Snapshot, corpus: str, request: DocumentsRequest) -> Answer:
    """The documents of a corpus or subcorpus, in corpus order, each with its title and the tokens that it has there."""
    subcorpus = open_subcorpus(snapshot, corpus, request.where)
    numbers = np.flatnonzero(subcorpus.sizes)[request.offset : request.offset + request.limit]
    rows = _titled(subcorpus.text)[numbers].with_columns(tokens=subcorpus.sizes[numbers]).select(_COLUMNS)
    settings = subcorpus.described() | {"listed": subcorpus.documents, "limit": request.limit, "offset": request.offset}
    return Answer(snapshot.id, rows.to_arrow(compat_level=pl.CompatLevel.oldest()), settings, notes=subcorpus.notes)


def title_of(metadata: Mapping[str, str | None], name: str) -> str:
    return next((value for key, value in metadata.items() if key.lower() == "title" and value), name)


def find_document(text: Text, typed: str) -> int:
    """The number of the document with this id, or else this name or title."""
    titled = _titled(text)
    for column in ("document", "name", "title"):
        numbers = (titled[column] == typed).arg_true()
        if len(numbers) == 1:
            return numbers.item()
        if len(numbers):
            ids = titled["document"].gather(numbers.head(10)).to_list()
            message = f"{len(numbers):,} documents have the {column} {typed!r}. Give an id, such as {ids[0]}."
            raise NotFound(message, {"suggestions": ids})
    raise NotFound(f"{text.corpus!r} has no document with the id, name or title {typed!r}.")


def described_document(text: Text, number: int) -> dict[str, Any]:
    metadata = _metadata(text.documents["metadata"][number].as_py())
    return _titled(text).row(number, named=True) | {"metadata": metadata}


def _titled(text: Text) -> pl.DataFrame:
    def load() -> pl.DataFrame:
        names, metadata = text.document_names.to_pylist(), text.documents["metadata"].to_pylist()
        titles = [title_of(_metadata(own), name) for own, name in zip(metadata, names, strict=True)]
        columns = {"document": text.documents["document"], "year": text.document_years, "tokens": text.sizes}
        return pl.DataFrame(columns | {"name": names, "title": titles})

    return text.snapshot.once(("titled documents", text.corpus), load)


def _metadata(entries: list[dict[str, Any]] | None) -> dict[str, str | None]:
    return {entry["key"]: entry["value"] for entry in entries or ()}
