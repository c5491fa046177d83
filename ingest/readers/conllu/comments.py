"""CoNLL-U's comments: where documents start, and the ids and metadata of documents and sentences."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from lightverb.ingest.readers.batch import (
    PLACES,
    SENTENCES,
    Batch,
    Types,
    conform,
    documents_frame,
    listed,
    numbered_within,
)
from lightverb.ingest.readers.lines import Lines
from lightverb.ingest.readers.pieces import DocumentIds, Piece

NEWDOC = re.compile(r"#[ \t]*newdoc(?:(?:[ _]+id)?[ \t]*=(.*)|[ \t]*)")


@dataclass
class _Document:
    id: str
    name: str | None
    metadata: dict[str, str] = field(default_factory=dict)
    sentences: int = 0


class OpenFile:
    """What carries over from one run of a file to the next."""

    def __init__(self, piece: Piece) -> None:
        self.piece = piece
        self._ids = DocumentIds(piece)
        self.document = _Document(self._ids.next(None), None, sentences=piece.sentences_before)

    def start_document(self, name: str, in_preamble: bool) -> None:
        sentences = self.piece.sentences_before if in_preamble else 0
        self.document = _Document(self._ids.next(name), name or None, sentences=sentences)


def describe(lines: Lines, files: Sequence[OpenFile], rows: np.ndarray, tokens: pl.DataFrame, types: Types) -> Batch:
    """`files` has the file of each run of `lines`, and `rows` are those of the comments."""
    token_rows = tokens["row"].to_numpy()
    first_rows = token_rows[tokens["position"].to_numpy() == 1]
    comments = _keyed(lines, rows, first_rows)
    about_documents = pl.col("key").str.starts_with("newdoc") | pl.col("key").str.starts_with("meta::")
    documents, sentences, used = _documents(lines, files, comments.filter(about_documents), first_rows)
    is_left = ~np.isin(rows, used) & comments["in_sentence"].to_numpy()
    sentences = _with_comments(sentences, comments["index", "key", "value"].filter(is_left))
    places = conform(tokens.with_columns(line=lines.numbers(token_rows)), PLACES)
    pieces = [run.piece for run in lines.runs]
    return Batch(documents, conform(sentences, SENTENCES), places, pieces, shared_types=types)


def _keyed(lines: Lines, rows: np.ndarray, first_rows: np.ndarray) -> pl.DataFrame:
    """Each comment as a key and value, with the `index` of the sentence that it stands before."""
    index, run = np.searchsorted(first_rows, rows), lines.run_of(rows)
    texts = lines.texts(rows)
    key, value = texts.str.splitn("=", 2).struct.unnest()
    return pl.DataFrame(
        {
            "row": rows,
            "text": texts,
            "key": key.str.strip_prefix("#").str.strip_chars(),
            "value": value.str.strip_chars(),
            "index": index,
            "run": run,
            "in_sentence": np.append(lines.run_of(first_rows), -1)[index] == run,
        }
    )


def _documents(
    lines: Lines, files: Sequence[OpenFile], comments: pl.DataFrame, first_rows: np.ndarray
) -> tuple[pl.DataFrame, pl.DataFrame, list[int]]:
    """The documents, each sentence's document and number, and the rows of the comments that were used up."""
    spans: list[tuple[Piece, _Document, int, int]] = []
    used: list[int] = []
    placed = 0

    def place_up_to(index: int, file: OpenFile) -> None:
        nonlocal placed
        if index > placed:
            spans.append((file.piece, file.document, file.document.sentences, index - placed))
            file.document.sentences += index - placed
            placed = index

    run_ends = [*np.searchsorted(first_rows, lines.first_rows[1:]).tolist(), len(first_rows)]
    comments = comments.with_columns(line=lines.numbers(comments["row"].to_numpy()))
    by_run = comments.select("run", "row", "line", "index", "text", "key", "value").rows_by_key("run")
    for run, (file, run_end) in enumerate(zip(files, run_ends, strict=True)):
        for row, line, index, text, key, value in by_run.get(run, []):
            place_up_to(index, file)
            in_preamble = line < file.piece.first_line
            if newdoc := NEWDOC.fullmatch(text.removesuffix("\n")):
                file.start_document((newdoc[1] or "").strip(), in_preamble)
            elif value is not None and (in_preamble or file.document.sentences == 0):
                file.document.metadata[key.removeprefix("meta::").removeprefix("newdoc ")] = value
            else:
                continue
            used.append(row)
        place_up_to(run_end, file)

    rows = {
        document.id: (document.id, piece, document.name, document.metadata.items()) for piece, document, _, _ in spans
    }
    ids = pl.Series([document.id for _, document, _, _ in spans], dtype=pl.String)
    before, lengths = np.array([span[2:] for span in spans], np.int32).reshape(-1, 2).T
    sentences = {
        "document": ids.gather(np.repeat(np.arange(len(ids)), lengths)),
        "sentence": np.repeat(before, lengths) + numbered_within(lengths),
    }
    return documents_frame(list(rows.values())), pl.DataFrame(sentences), used


def _with_comments(sentences: pl.DataFrame, comments: pl.DataFrame) -> pl.DataFrame:
    """Of two comments with one key, the later counts."""
    key, comments = pl.col("key"), comments.drop_nulls("value")

    def last(wanted: str) -> pl.Series:
        rows = (comments["key"] == wanted).arg_true().to_numpy()
        chosen = np.full(sentences.height, -1)
        chosen[comments["index"].to_numpy()[rows]] = rows
        return comments["value"].extend_constant(None, 1).gather(chosen)

    entries = (
        comments.filter(key != "sent_id", key != "text", ~key.str.starts_with("global."))
        .with_columns(key.str.strip_prefix("meta::"))
        .unique(["index", "key"], keep="last", maintain_order=True)
    )
    metadata = listed(entries["key", "value"], np.bincount(entries["index"], minlength=sentences.height))
    return sentences.with_columns(name=last("sent_id"), text=last("text"), metadata=metadata)
