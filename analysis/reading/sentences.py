"""A document's running text with its LVCs, and one sentence's parse."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np
import polars as pl
import pyarrow as pa
from pydantic import Field

from lightverb.analysis.answer import BATCH_ITEMS, Answer, Request, Wording
from lightverb.analysis.arrays import ranges
from lightverb.analysis.index.fields import field_levels, field_values
from lightverb.analysis.index.text import Text, TextPart, open_text
from lightverb.analysis.reading.documents import described_document, find_document
from lightverb.warehouse.errors import LightverbError, NotFound
from lightverb.warehouse.snapshot import Snapshot

_WRITTEN = ("form", "surface", "space_after")
_ANNOTATION = ("lemma", "pos", "xpos", "feats", "deprel")
_NAMING = ("verb", "noun", "category")
_SPAN = pa.struct({"start": pa.int32(), "end": pa.int32()})
_LVC = pa.struct({**dict.fromkeys(_NAMING, pa.string()), "spans": pa.list_(_SPAN)})
_SENTENCES = pa.schema({"sentence": pa.int32(), "speaker": pa.string(), "text": pa.string(), "lvcs": pa.list_(_LVC)})
_FOUND_NOW = "The detector has not run on this corpus, so this release's model has marked the LVCs just now."


class OfDocument(Request):
    document: Wording = Field(description="A document's id, as a concordance gives it; or its name or title.")


class DocumentRequest(OfDocument):
    limit: int = Field(default=BATCH_ITEMS, ge=1, le=BATCH_ITEMS, description="The most sentences.")
    offset: int = Field(default=0, ge=0, le=10**12, description="The sentences to skip.")
    around: int | None = Field(
        default=None,
        ge=1,
        le=10**9,
        description="In place of offset: give the sentences around the one of this number.",
    )
    lvcs: bool = Field(default=True, description="Mark the LVCs.")


class ParseRequest(OfDocument):
    sentence: int = Field(ge=1, le=10**9, description="The sentence's number in the document.")


def document(snapshot: Snapshot, corpus: str, request: DocumentRequest) -> Answer:
    """One row a sentence. Each of its `lvcs` has `spans`, which count the characters of its `text`."""
    if request.around and request.offset:
        raise LightverbError("Give either around or offset.")
    text = open_text(snapshot, corpus)
    number = find_document(text, request.document)
    every, offset = _sentences_of(text, number), request.offset
    if request.around:
        offset = max(0, min(_place_of(text, every, request.around) - request.limit // 2, len(every) - request.limit))
    sentences, about, notes = every[offset : offset + request.limit], described_document(text, number), []
    rows = []
    if len(sentences):
        marked = _mentions(text, sentences, about["document"], notes) if request.lvcs else pl.DataFrame()
        lvcs = marked.rows_by_key("sentence", named=True) if marked.height else {}
        written = _tokens(text, sentences, _WRITTEN).group_by("sentence", maintain_order=True).agg(_WRITTEN)
        has_speakers = field_levels(text).get("speaker") == "sentence"
        speakers = (
            field_values(text, "speaker").take(sentences).to_pylist() if has_speakers else [None] * len(sentences)
        )
        for (sentence, forms, surfaces, spaces), speaker in zip(written.iter_rows(), speakers, strict=True):
            spelt = _spelt_out(forms, surfaces, spaces, lvcs.get(sentence, ()))
            rows.append({"sentence": sentence, "speaker": speaker} | spelt)
    settings = {"corpus": corpus, **about, "listed": len(every), "offset": offset, "limit": request.limit}
    is_cut = request.limit == BATCH_ITEMS and offset + BATCH_ITEMS < len(every)
    return Answer(snapshot.id, pa.Table.from_pylist(rows, _SENTENCES), settings, is_cut, notes)


def parse(snapshot: Snapshot, corpus: str, request: ParseRequest) -> Answer:
    """One row a token of a sentence. `head` is 0 for the root, and NULL where there is no parse."""
    text = open_text(snapshot, corpus)
    number = find_document(text, request.document)
    every = _sentences_of(text, number)
    tokens = _tokens(text, every[[_place_of(text, every, request.sentence)]], ("form", *_ANNOTATION))
    rows = tokens.select("position", "form", "lemma", "pos", "xpos", "feats", "head", "deprel")
    settings = {"corpus": corpus, **described_document(text, number), "sentence": request.sentence}
    return Answer(snapshot.id, rows.to_arrow(compat_level=pl.CompatLevel.oldest()), settings)


def _sentences_of(text: Text, document: int) -> np.ndarray:
    """Their places among all the corpus's sentences, in reading order."""
    sentences = np.flatnonzero(text.document == document)
    return sentences[np.argsort(text.sentence[sentences])]


def _place_of(text: Text, sentences: np.ndarray, number: int) -> int:
    numbers = text.sentence[sentences]
    if number not in numbers:
        raise NotFound(f"The document has no sentence {number:,}. Its last is {numbers[-1]:,}.")
    return int(numbers.searchsorted(number))


def _by_part(text: Text, sentences: np.ndarray) -> Iterator[tuple[TextPart, np.ndarray]]:
    for part in text.parts():
        own = sentences[(sentences >= part.sentences.start) & (sentences < part.sentences.stop)]
        if len(own):
            yield part, own - part.sentences.start


def _tokens(text: Text, sentences: np.ndarray, columns: Sequence[str]) -> pl.DataFrame:
    """With `sentence` and `position`; and with `head`, where `deprel` is asked for."""
    frames = []
    for part, own in _by_part(text, sentences):
        starts, ends = part.starts[own], part.starts[own + 1]
        tokens = ranges(starts, ends)
        frame = pl.DataFrame({name: part.column(name).take(tokens) for name in columns}).with_columns(
            sentence=np.repeat(text.sentence[part.sentences][own], ends - starts),
            position=(tokens - np.repeat(starts, ends - starts) + 1).astype(np.int32),
        )
        if "deprel" in columns:
            further = pl.lit(pl.Series(part.heads()[tokens], dtype=pl.Int32))
            is_root = pl.col("deprel").is_not_null()
            head = pl.when(further != 0).then(further + pl.col("position")).when(is_root).then(0)
            frame = frame.with_columns(head=head)
        frames.append(frame)
    return pl.concat(frames).sort("sentence", "position")


def _mentions(text: Text, sentences: np.ndarray, document: str, notes: list[str]) -> pl.DataFrame:
    """The stored ones, or else those that the shipped model finds."""
    corpus = text.snapshot.corpus(text.corpus)
    if corpus.detector:
        paths = [part.path("stored_mentions") for part, _ in _by_part(text, sentences)]
        return pl.scan_parquet(paths, glob=False).filter(document=document).sort("sentence", "mention").collect()
    # Few requests need the detector, and it is slow to import.
    from lightverb.analysis.detector.choice import choose_model
    from lightverb.analysis.detector.mentions import find_mentions

    try:
        model = text.snapshot.once(
            ("shipped model", corpus.language), lambda: choose_model(corpus.language, None).model
        )
    except LightverbError as error:
        notes.append(f"No LVC is marked. {error}")
        return pl.DataFrame()
    notes.append(_FOUND_NOW)
    tokens = _tokens(text, sentences, ("form", "source_lemma", *_ANNOTATION)).with_columns(document=pl.lit(document))
    return pl.DataFrame(find_mentions(tokens, model, corpus.profile.words))


def _spelt_out(forms: list[str], surfaces: list[str | None], spaces: list[str], lvcs: Sequence[dict]) -> dict:
    """A sentence's text, and where its LVCs are in it."""
    written = [form if surface is None else surface for form, surface in zip(forms, surfaces, strict=True)]
    spaced = [word if space == "false" else f"{word} " for word, space in zip(written, spaces, strict=True)]
    starts = [0, *accumulate(map(len, spaced))]

    def span(position: int) -> dict[str, int]:
        # A later word of a multiword token, as dem in zum, is written with the first.
        shown = next((token for token in reversed(range(position)) if written[token]), 0)
        return {"start": starts[shown], "end": starts[shown] + len(written[shown])}

    marks = [{name: lvc[name] for name in _NAMING} | {"spans": [*map(span, lvc["positions"])]} for lvc in lvcs]
    return {"text": "".join(spaced).removesuffix(" "), "lvcs": marks}
