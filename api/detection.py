"""The LVCs of texts or CoNLL-U that come in a request."""

import hashlib
import json
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import polars as pl
import pyarrow as pa
from pydantic import BaseModel, Field, StrictInt, field_validator, model_validator

from lightverb.analysis.answer import BATCH_ITEMS, Answer, Request
from lightverb.analysis.detector.choice import Choice, choose_model, model_beside_list
from lightverb.analysis.detector.model import Model
from lightverb.analysis.tables.given_table import GivenTable
from lightverb.ingest.detection.marking import choose_tagger, listing, mark
from lightverb.ingest.judgements.for_text import TextJudgements, text_judgements
from lightverb.ingest.readers.conllu import reader as conllu
from lightverb.ingest.readers.pieces import Piece
from lightverb.warehouse.deadline import check_time
from lightverb.warehouse.errors import LightverbError, TooLarge
from lightverb.warehouse.files.integrity import checked_path
from lightverb.warehouse.manifest import JUDGEMENTS_VIEW
from lightverb.warehouse.read_options import ReadOptions
from lightverb.warehouse.snapshot import Snapshot

TEXT_CHARACTERS = 200_000
BATCH_CHARACTERS = 2_000_000
CONLLU_CHARACTERS = 16_000_000


class NamedText(BaseModel):
    """Other fields are passed over, so that a table's rows can be sent as they are."""

    id: Annotated[StrictInt, Field(ge=-(2**63), lt=2**63)] | str | None = None
    text: str | None


class DetectRequest(Request):
    text: str | None = Field(default=None, description="Raw text. CoNLL-U here is recognised and read as such.")
    texts: list[NamedText | str] | None = Field(
        default=None,
        max_length=BATCH_ITEMS,
        description="Raw texts, each an object with `id` and `text`. Those with no id are numbered from 1.",
    )
    conllu: str | None = Field(default=None, description="CoNLL-U or .cupt, parsed or only tagged.")
    language: str | None = Field(default=None, description="Use the model that ships for it; by default English.")
    corpus: str | None = Field(default=None, description="Use this corpus's model and judged pairs.")
    judgements: GivenTable | None = Field(
        default=None, description="A table of your accepted and refused pairs; by default those of `corpus`."
    )
    threshold: float | None = Field(
        default=None, ge=0, le=1, description="The least confidence to report; by default the model's own."
    )
    tagger: Literal["best", "built-in"] = Field(
        default="best", description="For raw text: spaCy where it is installed, or always the built-in tagger."
    )

    @field_validator("texts", mode="before")
    @classmethod
    def _by_id(cls, texts: Any) -> Any:
        return [{"id": name, "text": text} for name, text in texts.items()] if isinstance(texts, Mapping) else texts

    @model_validator(mode="after")
    def _one_input(self) -> Self:
        if sum(given is not None for given in (self.text, self.texts, self.conllu)) != 1:
            raise ValueError("Give either text or conllu, or a batch as texts")
        return self


def detect(snapshot: Snapshot, request: DetectRequest, model_file: Path | None = None) -> Answer:
    """Find the light verb constructions in text or CoNLL-U: one row each, with its type and confidence."""
    texts = [NamedText(text=own) if isinstance(own, str) else own for own in request.texts or ()]
    ids = _ids(texts)
    model, packed = _choice(snapshot, request, model_file)
    with tempfile.TemporaryDirectory(prefix="lightverb-") as folder:
        is_batch = request.texts is not None
        form, piece = _batch_piece(texts, Path(folder)) if is_batch else _single_piece(request, Path(folder))
        tagger = None if form == "conllu" else choose_tagger(model, None if request.tagger == "best" else "built-in")
        marked, notes = [], []
        judged = _judged(snapshot, request, model, notes)
        for batch in mark(form, piece, model, ReadOptions.model_validate({"pipeline": tagger}), notes.append, judged):
            check_time()
            marked.append(batch)
    settings = {
        "language": model.language,
        "method": model.detector.method,
        "model_sha256": hashlib.sha256(packed).hexdigest(),
        "threshold": getattr(model.detector, "threshold", None),
        "tagger": tagger,
        "sentences": [text for batch in marked for text in batch.sentences()["sentence_text"]],
    }
    rows = listing(marked)
    return Answer(snapshot.id, _with_ids(rows, ids) if is_batch else rows, settings, notes=notes)


def pasted_piece(content: bytes, folder: Path, label: str) -> Piece:
    """Text with no file name has no extension to say that it is .cupt, so its first token row does."""
    first_row = next((line for line in content.splitlines() if line[:2] == b"1\t"), b"")
    path = folder / ("input.cupt" if first_row.count(b"\t") == 10 else "input.txt")
    path.write_bytes(content)
    return Piece("", path.name, path, label)


def _single_piece(request: DetectRequest, folder: Path) -> tuple[str, Piece]:
    content = request.text or request.conllu or ""
    head = content[: 2**16].removeprefix("\ufeff").replace("\r\n", "\n")
    form = "conllu" if request.conllu is not None or conllu.recognises(head) else "text"
    _check_size(len(content), CONLLU_CHARACTERS if form == "conllu" else TEXT_CHARACTERS)
    return form, pasted_piece(content.encode(), folder, form)


def _batch_piece(texts: Sequence[NamedText], folder: Path) -> tuple[str, Piece]:
    """JSON Lines, whose documents the reader numbers from 1."""
    _check_size(sum(len(own.text or "") for own in texts), BATCH_CHARACTERS)
    path = folder / "input.jsonl"
    path.write_text("".join(json.dumps({"text": own.text}) + "\n" for own in texts))
    return "text", Piece("", path.name, path, "texts")


def _check_size(characters: int, limit: int) -> None:
    if characters > limit:
        raise TooLarge(
            f"The text is over the limit of {limit:,} characters. Send it in parts, or use `lightverb detect`."
        )


def _ids(texts: Sequence[NamedText]) -> pl.Series:
    """Whole numbers if all are, else text."""
    ids = [number if own.id is None else own.id for number, own in enumerate(texts, 1)]
    for name, count in Counter(map(str, ids)).most_common(1):
        if count > 1:
            raise LightverbError(f"{count} texts have the id {name!r}. Give each its own.")
    return pl.Series(ids, dtype=pl.Int64) if all(isinstance(own, int) for own in ids) else pl.Series(map(str, ids))


def _with_ids(rows: pa.Table, ids: pl.Series) -> pa.Table:
    own = ids.gather(pl.Series(rows["id"]).cast(pl.Int64) - 1).to_arrow(compat_level=pl.CompatLevel.oldest())
    return rows.set_column(rows.column_names.index("id"), "id", own)


def _choice(snapshot: Snapshot, request: DetectRequest, model_file: Path | None) -> Choice:
    language = request.language
    if request.corpus is not None:
        corpus = snapshot.corpus(request.corpus)
        if language not in (None, corpus.language):
            raise LightverbError(f"The corpus is {corpus.language!r}, not {language!r}. Name one of the two.")
        language = corpus.language
        model_file = checked_path(snapshot.root, corpus.detector.model) if corpus.detector else None
    return choose_model(language, model_beside_list(language, model_file, bool(request.judgements)), request.threshold)


def _judged(snapshot: Snapshot, request: DetectRequest, model: Model, notes: list[str]) -> TextJudgements | None:
    if request.judgements is not None:
        return text_judgements([request.judgements], model, notes.append)
    if request.corpus is None or not (corpus := snapshot.corpus(request.corpus)).judgements:
        return None
    return TextJudgements(pl.DataFrame(snapshot.table(request.corpus, JUDGEMENTS_VIEW)), corpus.profile)
