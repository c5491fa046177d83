"""The metadata of sentences. A sentence has its own value of a field, or else its document's."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import pyarrow as pa

from lightverb.analysis.arrays import Coded, coded, pc, sorted_union, with_values
from lightverb.analysis.index.memory import kept
from lightverb.analysis.index.text import Text
from lightverb.warehouse.errors import NotFound
from lightverb.warehouse.validation import choices

# These come from the view `documents`, unless the corpus has metadata of the same name.
BUILT_IN = ("document", "source", "path", "year", "decade")
# A sentence's own year is in the first of these that has one, as in `sentence_fields`.
_DATED = ("year", "dateCreated", "date")
_YEAR = r"\b([12][0-9]{3})(\b|[01][0-9][0-3][0-9])"


@dataclass(frozen=True)
class _Entries:
    """The keys and values of a column of metadata, with the row that each belongs to."""

    rows: np.ndarray
    keys: pa.Array
    values: pa.Array

    def of(self, field: str) -> tuple[np.ndarray, pa.Array]:
        wanted = pc.and_(pc.equal(self.keys, field), pc.not_equal(self.values, "")).fill_null(False)
        return self.rows[wanted.to_numpy(zero_copy_only=False)], self.values.filter(wanted).cast(pa.large_string())


def field_levels(text: Text) -> dict[str, str]:
    """Each field, and whether a `document` or a `sentence` has it."""

    def load() -> dict[str, str]:
        levels = dict.fromkeys(pc.unique(_entries(document_metadata(text)).keys).to_pylist(), "document")
        for part in text.parts():
            levels |= dict.fromkeys(pc.unique(_entries(part.sentence_metadata()).keys).to_pylist(), "sentence")
        return dict(sorted(levels.items()))

    return text.snapshot.once(("fields", text.corpus), load)


def field_names(text: Text) -> list[str]:
    return list(dict.fromkeys([*field_levels(text), *BUILT_IN]))


def find_field(text: Text, typed: str) -> str:
    names, typed = field_names(text), typed.strip()
    found = [typed] if typed in names else [name for name in names if name.lower() == typed.lower()]
    if len(found) != 1:
        raise NotFound(f"{text.corpus!r} has no field {typed!r}. {choices(typed, names)}", {"fields": names})
    return found[0]


def field_values(text: Text, field: str) -> Coded:
    """Each sentence's value. Spellings that differ only in case are one value, written as the first in order."""
    return kept((text.key, "field", field), lambda: _without_case(_spellings(text, field)))


def document_metadata(text: Text) -> pa.Array:
    return text.documents["metadata"].chunk(0)


def _spellings(text: Text, field: str) -> Coded:
    level = field_levels(text).get(field)
    rows, inherited = _entries(document_metadata(text)).of(field) if level else _built_in(text, field)
    own = [(part, *_entries(part.sentence_metadata()).of(field)) for part in text.parts() if level == "sentence"]
    if not level and field in ("year", "decade") and "sentence" in map(field_levels(text).get, _DATED):
        own = [(part, *_dated(_entries(part.sentence_metadata()), field)) for part in text.parts()]
    values, (of_document, *of_sentences) = sorted_union([inherited, *(values for _, _, values in own)])
    codes = np.full(text.documents.num_rows, len(values) - 1, np.int32)
    codes[rows] = of_document
    codes = codes[text.document]
    for (part, sentences, _), places in zip(own, of_sentences, strict=True):
        codes[part.sentences.start + sentences] = places
    return Coded(codes, values)


def _built_in(text: Text, field: str) -> tuple[np.ndarray, pa.Array]:
    if field == "document":
        name, ids = pl.col("name"), pl.col("id")
        named = pl.DataFrame({"name": text.document_names, "id": text.documents["document"]})
        # Two files may each have a document 1.
        told_apart = pl.when(name.str.to_lowercase().is_duplicated()).then(name + " (" + ids + ")").otherwise(name)
        values = named.select(told_apart).to_series().to_arrow()
    elif field == "decade":
        values = pc.multiply(pc.divide(text.document_years, 10), 10)
    elif field == "year":
        values = text.document_years
    else:
        values = text.documents[field].combine_chunks()
    return np.arange(len(values)), values.cast(pa.large_string())


def _dated(entries: _Entries, field: str) -> tuple[np.ndarray, pa.Array]:
    rows, dates = zip(*map(entries.of, _DATED), strict=True)
    year = pl.Series(pa.concat_arrays(dates)).str.extract(_YEAR).cast(pl.Int32)
    found = pl.DataFrame({"row": np.concatenate(rows), "value": year // 10 * 10 if field == "decade" else year})
    found = found.drop_nulls().unique("row", keep="first")
    return found["row"].to_numpy(), found["value"].cast(pl.String).to_arrow().cast(pa.large_string())


def _without_case(spelt: Coded) -> Coded:
    folded = coded(pl.Series(spelt.values).str.to_lowercase().to_arrow().cast(pa.large_string()))
    _, firsts = np.unique(folded.codes, return_index=True)
    return with_values(folded.codes[spelt.codes], spelt.values.take(firsts[:-1]))


def _entries(metadata: pa.Array) -> _Entries:
    flat = metadata.flatten()
    return _Entries(pc.list_parent_indices(metadata).to_numpy(), flat.field("key"), flat.field("value"))
