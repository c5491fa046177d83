"""Turns the lines of files with one token a line into batches."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np
import polars as pl

from lightverb.ingest.readers import limits
from lightverb.ingest.readers.batch import (
    PLACES,
    SENTENCES,
    Batch,
    Types,
    conform,
    documents_frame,
    metadata_column,
    numbered_within,
)
from lightverb.ingest.readers.lines import Lines, Run
from lightverb.ingest.readers.spacing import with_usual_spacing
from lightverb.ingest.readers.vertical.columns import HEAD_NUMBER, Layout, split_fields
from lightverb.ingest.readers.vertical.markup import Document, Entries, Tag, name_and_metadata
from lightverb.ingest.readers.vertical.sentences import LONGEST_UNMARKED, with_positions
from lightverb.ingest.readers.vertical.spans import OpenSpan, SpanFinder, Spans, markup_of

BATCH_BYTES = 48 * 2**20

Value = TypeVar("Value", Document, Entries)


def batches(runs: Iterable[tuple[Run, Layout]]) -> Iterator[Batch]:
    """`runs` are whole lines in file order, and may end in the middle of a sentence."""
    walker, waiting, size, layout = _Walker(), list[Run](), 0, None
    for run, own_layout in runs:
        if layout and (own_layout != layout or size >= BATCH_BYTES):
            yield from walker.take(waiting, layout, goes_on=run.piece is waiting[-1].piece)
            waiting, size = [], 0
        waiting.append(run)
        size, layout = size + run.weight, own_layout
    if layout:
        yield from walker.take(waiting, layout, goes_on=False)


class _Held(NamedTuple):
    """What a batch leaves for the next of the span that it ends in."""

    span: OpenSpan
    is_long: bool
    tokens: pl.DataFrame
    # One for each of those tokens.
    types: pl.DataFrame


class _Walker:
    """Goes from run to run, and holds back a sentence that goes on in the next."""

    def __init__(self) -> None:
        self._finder: SpanFinder | None = None
        self._held: _Held | None = None
        self._glues = 0

    def take(self, runs: list[Run], layout: Layout, goes_on: bool) -> Iterator[Batch]:
        lines = Lines(runs)
        markup = markup_of(lines)
        # A token is glued to the one before if the count of <g/> has risen between them.
        glues = np.cumsum(markup.is_glue, dtype=np.int32) + self._glues
        self._glues = int(glues[-1])
        rows = np.flatnonzero(markup.is_token)
        tokens, types = split_fields(lines, rows, layout)
        tokens = tokens.with_columns(glues=glues.take(rows))
        earlier, self._held = self._held, None
        self._finder = self._finder or SpanFinder(runs[0].piece)
        spans = self._finder.spans(markup, runs[0].piece, earlier and earlier.span)
        is_long = spans.lengths > LONGEST_UNMARKED
        if earlier:
            is_long[0] |= earlier.is_long
            own_types = pl.int_range(pl.len(), dtype=pl.Int32) + types.height
            tokens = pl.concat([earlier.tokens.with_columns(type=own_types), tokens], rechunk=True)
            types = pl.concat([types, earlier.types], rechunk=True)
        # A closing tag alone marks a sentence too, unless it comes so late that it closes something else.
        # Heads count within a sentence, so a parsed one is never split.
        unmarked = ~spans.opened & (is_long | ~spans.closed) & ("head" not in layout.roles)
        placed = _placed(tokens, types, spans.lengths, unmarked, layout)
        _refuse_long(placed, spans)
        if goes_on and spans.ends_open:
            held = placed["position"][-1] if is_long[-1] and unmarked[-1] else int(spans.lengths[-1])
            last = tokens.tail(held)
            self._held = _Held(spans.left_open(held), is_long[-1], last, types[last["type"]])
            placed = placed.head(placed.height - held)
        if placed.height:
            yield replace(_batch(placed, types, spans, layout), unmarked=int(placed["unmarked"].sum()))


def _placed(
    tokens: pl.DataFrame, types: pl.DataFrame, lengths: np.ndarray, unmarked: np.ndarray, layout: Layout
) -> pl.DataFrame:
    """The tokens with their `span` and their `position` in the sentence."""
    glues = tokens["glues"].to_numpy()
    tokens = tokens.with_columns(
        span=np.repeat(np.arange(len(lengths), dtype=np.int32), lengths),
        position=numbered_within(lengths),
        unmarked=np.repeat(unmarked, lengths),
        glued=np.diff(glues, prepend=glues[:1]) != 0,
    )
    if not unmarked.any():
        return tokens
    tokens = tokens.with_columns(types["form"].gather(tokens["type"]), first=pl.col("position") == 1)
    return with_positions(tokens, layout.openers)


def _refuse_long(placed: pl.DataFrame, spans: Spans) -> None:
    cause = f"the sentence is over the limit of {limits.SENTENCE_TOKENS:,} tokens; mark each with <s>"
    _refuse(placed, spans, placed["position"] > limits.SENTENCE_TOKENS, cause)


def _refuse(placed: pl.DataFrame, spans: Spans, is_wrong: pl.Series, cause: str) -> None:
    """`cause` may name the columns of the first wrong token in braces."""
    if is_wrong.any():
        token = placed.filter(is_wrong).row(0, named=True)
        raise spans.around(token["span"]).document.piece.error(token["line"], cause.format_map(token))


def _batch(placed: pl.DataFrame, types: pl.DataFrame, spans: Spans, layout: Layout) -> Batch:
    is_first = placed["position"].to_numpy() == 1
    documents, sentences = _sentences(spans, placed["span"].to_numpy()[is_first])
    if layout.has_own_ids:
        placed = _with_numbered_heads(placed)
        deprel = pl.col("deprel").cast(pl.String)
        placed = placed.with_columns(pl.when(deprel != "-").then(deprel.str.replace("_", ":", literal=True)))
    if "head" in placed:
        _check_heads(placed, spans, np.diff(np.flatnonzero(is_first), append=len(is_first)))
        placed = placed.with_columns(head="head_number")
    space_after = np.append((~placed["glued"].to_numpy() | is_first)[1:], True)
    table = documents_frame([(d.id, d.piece, d.name, d.metadata) for d in documents])
    pieces = list({id(document.piece): document.piece for document in documents}.values())
    places = conform(placed.with_columns(space_after=space_after), PLACES)
    shared = Types(types, placed["type"].to_numpy())
    return with_usual_spacing(Batch(table, sentences, places, pieces, layout.tagset, shared_types=shared))


def _sentences(spans: Spans, own_spans: np.ndarray) -> tuple[list[Document], pl.DataFrame]:
    """The documents and rows of the sentences, from the span of each."""
    used, around = np.unique(spans.surroundings_numbers[own_spans], return_inverse=True)
    surroundings = [spans.surroundings[number] for number in used.tolist()]
    documents, document = _numbered([each.document for each in surroundings])
    document = document[around]
    counts = np.bincount(document)
    numbers = np.array([each.sentences for each in documents])[document] + numbered_within(counts)
    for each, count in zip(documents, counts.tolist(), strict=True):
        each.sentences += count

    used, opener = np.unique(np.where(spans.opened, spans.mark_numbers, -1)[own_spans], return_inverse=True)
    marks = (spans.marks[number] if number >= 0 else None for number in used.tolist())
    described = [name_and_metadata(mark) if isinstance(mark, Tag) else (None, ()) for mark in marks]
    outer, outer_number = _numbered([each.metadata for each in surroundings])
    own, own_number = _numbered([metadata for _, metadata in described])
    pairs, pair = np.unique(outer_number[around] * len(own) + own_number[opener], return_inverse=True)
    metadata = ((dict(outer[both // len(own)]) | dict(own[both % len(own)])).items() for both in pairs.tolist())
    sentences = {
        "document": pl.Series([each.id for each in documents]).gather(document),
        "sentence": numbers,
        "name": spans.names[own_spans].fill_null(pl.Series([name for name, _ in described], dtype=pl.String)[opener]),
        "metadata": metadata_column(metadata).gather(pair),
    }
    return documents, conform(pl.DataFrame(sentences), SENTENCES)


def _numbered(values: list[Value]) -> tuple[list[Value], np.ndarray]:
    """The distinct values in the order met, and each value's place among them."""
    places: dict[Value, int] = {}
    numbers = np.array([places.setdefault(value, len(places)) for value in values])
    return list(places), numbers


def _with_numbered_heads(tokens: pl.DataFrame) -> pl.DataFrame:
    """An id that no token has is left, to be refused."""
    tokens = tokens.with_columns(index=(pl.col("position") == 1).cum_sum())
    heads = tokens.select("index", head="id", number=pl.col("position").cast(pl.String)).unique(["index", "head"])
    numbered = tokens.join(heads, ["index", "head"], "left", maintain_order="left")
    return numbered.with_columns(head=pl.coalesce("number", "head")).with_columns(HEAD_NUMBER).drop("id")


def _check_heads(placed: pl.DataFrame, spans: Spans, lengths: np.ndarray) -> None:
    position, head = placed["position"], placed["head_number"]
    if "id" in placed:
        cause = "the id is {id} where {position} is due; a token line or a sentence mark is missing"
        _refuse(placed, spans, placed["id"] != position.cast(pl.String), cause)
    is_wrong = (head < 0) | (head > pl.Series(np.repeat(lengths.astype(np.int32), lengths))) | (head == position)
    _refuse(placed, spans, is_wrong, "the head {head!r} is not 0 or the position of another token of the sentence")
