"""Writes hits out as concordance lines."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

import numpy as np
import pyarrow as pa

from lightverb.analysis.arrays import pc, ranges
from lightverb.analysis.cql.query_tree import Tree
from lightverb.analysis.index.fields import document_metadata, field_values
from lightverb.analysis.index.instances import instances_of, line_fields
from lightverb.analysis.index.text import Text
from lightverb.analysis.search.hits import Hits, Search
from lightverb.analysis.search.multiwords import token_edge
from lightverb.analysis.search.ordering import by_part
from lightverb.warehouse.deadline import check_time
from lightverb.warehouse.files.parquet import arrow_array

_TEXT = pa.large_string()
_NO_GAP = pa.scalar("", _TEXT)
_GAPS = pa.array([" ", ""], _TEXT)
_METADATA = pa.map_(pa.string(), pa.string())
# The tokens and lines written out at a time.
_BATCH_TOKENS = 2**19
_BATCH_LINES = 2**13


def line_schema(search: Search, fields: Sequence[str]) -> pa.Schema:
    columns = [("name", pa.string()), ("sentence", pa.int32()), ("position", pa.int32())]
    columns += [(side, pa.string()) for side in ("left", "match", "right")]
    if search.query is None:
        columns += line_fields(search.detected).items()
        columns += [("verb_position", pa.int32()), ("noun_position", pa.int32())]
    elif isinstance(search.query, Tree):
        columns.append(("positions", pa.list_(pa.int32())))
    columns += [("tokens", pa.int32()), ("document", pa.string())]
    return pa.schema(columns + ([(field, pa.string()) for field in fields] or [("metadata", _METADATA)]))


def lines(search: Search, chosen: pa.Table, context: int, fields: Sequence[str]) -> Iterator[pa.RecordBatch]:
    """With `context` tokens on either side, within the sentence. Without `fields`, all metadata is one column."""
    widths = chosen["end"].to_numpy() - chosen["start"].to_numpy() + 2 * context
    batch = np.maximum(widths, _BATCH_TOKENS // _BATCH_LINES).cumsum() // _BATCH_TOKENS
    bounds = [0, *((batch[1:] != batch[:-1]).nonzero()[0] + 1).tolist(), chosen.num_rows] if chosen.num_rows else []
    for start, end in pairwise(bounds):
        check_time()
        yield _batch(search, chosen.slice(start, end - start), context, fields)


def _batch(search: Search, chosen: pa.Table, context: int, fields: Sequence[str]) -> pa.RecordBatch:
    text = search.subcorpus.text
    rows, found = zip(*by_part(text, chosen), strict=True)
    sentences = np.concatenate([hits.in_corpus for hits in found])
    documents = np.concatenate([hits.documents for hits in found])
    numbers = np.concatenate([hits.part.numbers_of(hits.sentence) for hits in found])
    before = np.concatenate([hits.part.starts[hits.sentence] for hits in found]) - 1
    start, end = (np.concatenate([getattr(hits, name) for hits in found]) for name in ("start", "end"))
    columns = [text.document_names.take(arrow_array(documents)), numbers, start - before, *_sides(found, context)]
    if search.query is None:
        placed = [
            (instances_of(text, hits.part, search.detected), hits.instance)
            for hits in found
            if hits.instance is not None
        ]
        for name in line_fields(search.detected):
            columns.append(pa.concat_arrays([own.take(name, rows) for own, rows in placed]))
    if words := [hits.words for hits in found if hits.words is not None]:
        positions = np.concatenate(words, axis=1) - before
        columns += list(positions) if search.query is None else [positions.T.tolist()]
    columns += [end - start, text.documents["document"].chunk(0).take(arrow_array(documents))]
    columns += [field_values(text, field).take(sentences) for field in fields] or [_metadata(text, found, documents)]
    schema = line_schema(search, fields)
    arrays = [_typed(column, field.type) for column, field in zip(columns, schema, strict=True)]
    batch = pa.RecordBatch.from_arrays(arrays, schema=schema)
    return batch.take(arrow_array(np.argsort(np.concatenate(rows)))) if len(rows) > 1 else batch


def _typed(column: pa.Array | np.ndarray | list[list[int]], kind: pa.DataType) -> pa.Array:
    if isinstance(column, np.ndarray):
        return arrow_array(column.astype(np.int32))
    if isinstance(column, list):
        return pa.array(column, kind)
    return column if column.type == kind else column.cast(kind)


def _sides(found: Sequence[Hits], context: int) -> list[pa.Array]:
    """The left context, the match and the right context, spaced as the text is."""
    forms, is_glued, lengths = [], [], []
    for hits in found:
        part = hits.part
        starts, spacing = part.starts, part.column("space_after")
        start, end = token_edge(part, hits.start, -1), token_edge(part, hits.end, 1)
        first = token_edge(part, np.maximum(start - context, starts[hits.sentence]), 1)
        last = token_edge(part, np.minimum(end + context, starts[hits.sentence + 1]), 1)
        tokens = ranges(first, last)
        surface, written = part.column("surface"), part.column("form").take(tokens)
        forms.append(pc.coalesce(surface.take(tokens), written) if len(surface.values) > 1 else written)
        is_glued.append(spacing.having(spacing.codes_of(["false"]), tokens))
        lengths.append(np.array([start - first, end - start, last - end]).T.ravel())
    offsets = np.concatenate([[0], np.cumsum(np.concatenate(lengths))])
    glued = np.concatenate(is_glued)
    glued[offsets[offsets > 0] - 1] = True
    spaced = pc.binary_join_element_wise(
        pa.concat_arrays(forms), _GAPS.take(arrow_array(glued.view(np.uint8))), _NO_GAP
    )
    sides = pc.binary_join(pa.LargeListArray.from_arrays(arrow_array(offsets), spaced), _NO_GAP)
    return [sides.take(arrow_array(np.arange(side, len(sides), 3))) for side in range(3)]


def _metadata(text: Text, found: Sequence[Hits], documents: np.ndarray) -> pa.Array:
    """A sentence's own value of a key stands in place of its document's."""
    inherited = document_metadata(text).take(arrow_array(documents))
    of_parts = [hits.part.sentence_metadata() for hits in found]
    if not any(len(entries.values) for entries in of_parts):
        # A document with no metadata gets an empty map, not a null.
        offsets = np.frombuffer(inherited.buffers()[1], np.int32, len(inherited) + 1)
        return pa.MapArray.from_arrays(arrow_array(offsets), *inherited.values.flatten())
    own = (entries.take(hits.sentence).to_pylist() for entries, hits in zip(of_parts, found, strict=True))
    merged = (
        {entry["key"]: entry["value"] for entry in (*(of_document or ()), *(of_sentence or ()))}
        for of_document, of_sentence in zip(inherited.to_pylist(), chain.from_iterable(own), strict=True)
    )
    return pa.array([list(entries.items()) for entries in merged], _METADATA)
