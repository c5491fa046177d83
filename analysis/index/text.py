"""A corpus's running text, read from the positional indexes of its parts."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from lightverb.analysis.arrays import pc
from lightverb.analysis.index.columns import Column, open_column
from lightverb.analysis.index.indexing import index_column, index_recipe, make_index
from lightverb.analysis.index.memory import forget_closed, kept
from lightverb.warehouse.deadline import check_time
from lightverb.warehouse.errors import NotFound
from lightverb.warehouse.files.array_file import Arrays, MappedArrays
from lightverb.warehouse.files.integrity import checked_path
from lightverb.warehouse.files.parquet import arrow_array, numpy_array
from lightverb.warehouse.manifest import Part
from lightverb.warehouse.query.catalog import connect
from lightverb.warehouse.snapshot import Snapshot

_DOCUMENTS = pa.schema(
    dict.fromkeys(("document", "source", "path", "name"), pa.string())
    | {"metadata": pa.list_(pa.struct({"key": pa.string(), "value": pa.string()}))}
)


class TextPart:
    """Within a part, tokens and sentences are numbered from 0 in the order in which they are stored."""

    # For each of its documents, that document's number in the corpus. `Text` sets it.
    documents: np.ndarray

    def __init__(self, root: Path, part: Part, number: int = 0, first_sentence: int = 0) -> None:
        self._root, self._part, self.number = root, part, number
        self.files = {file.view: file for file in (*part.inputs, *part.derived, part.mentions) if file}
        self._mapped = MappedArrays(root, part.index) if part.index and _is_indexed(part) else None
        self.tokens = int(self.starts[-1])
        self._columns: dict[str, Column] = {}
        # Its stretch of the arrays that have an entry for every sentence of the corpus.
        self.sentences = slice(first_sentence, first_sentence + self.index.length("sentence"))

    @property
    def index(self) -> Arrays:
        """For a part that was stored with none, each process makes its own."""
        if self._mapped:
            return self._mapped
        return kept((self.files["stored_tokens"].sha256, "index"), lambda: make_index(self._root, self._part))

    @property
    def starts(self) -> np.ndarray:
        """Each sentence's first token, and then the number of tokens."""
        return self.index.numbers("starts")

    def is_stale(self) -> bool:
        return bool(self._mapped and self._mapped.is_stale())

    def path(self, view: str) -> Path:
        return checked_path(self._root, self.files[view])

    def column(self, name: str) -> Column:
        """A column of the view `tokens`, as text."""
        if name in self._columns:
            return self._columns[name]
        if f"{name}.values" not in self.index.names:
            key = (self.files["stored_tokens"].sha256, name)
            return open_column(kept(key, lambda: index_column(self._root, self._part, name)), name)
        column = open_column(self.index, name)
        return self._columns.setdefault(name, column) if self._mapped else column

    def sentence_of(self, tokens: np.ndarray) -> np.ndarray:
        """By counting the bits of the sentences that have started, which is five times as quick as a search."""
        index, blocks = self.index, tokens >> 6
        bits = index.numbers("start_bits").take(blocks) << (~tokens & 63).view(np.uint64)
        return index.numbers("started").take(blocks) + np.bitwise_count(bits)

    def documents_of(self, sentences: np.ndarray) -> np.ndarray:
        return self.documents.take(self.index.numbers("document").take(sentences))

    def numbers_of(self, sentences: np.ndarray) -> np.ndarray:
        """Within their documents."""
        return self.index.numbers("sentence").take(sentences).astype(np.int32)

    def for_each_token(self, of_sentence: np.ndarray) -> np.ndarray:
        """`of_sentence` has an entry for every sentence of the corpus."""
        return np.repeat(of_sentence[self.sentences], np.diff(self.starts))

    def heads_at(self, tokens: np.ndarray) -> np.ndarray:
        """How many tokens further on each one's head is; 0 for one with none."""
        return self.index.numbers("heads").take(self.index.numbers("role").take(tokens))

    def heads(self) -> np.ndarray:
        """`heads_at` every token."""
        return self.index.numbers("heads").take(self.index.numbers("role"))

    def edge_counts(self) -> tuple[np.ndarray, np.ndarray]:
        """Keys in order, and how many edges have each. An edge has one key for each end.

        A key is (2 * deprel + end) * len(words) + word, in codes, where end is 0 for the dependent and 1 for the head.
        """
        return self.index.numbers("edges"), self.index.numbers("edges.frequencies")

    def sentence_metadata(self) -> pa.Array:
        def load() -> pa.Array:
            with pq.ParquetFile(self.path("stored_sentences")) as file:
                return file.read(["metadata"], use_threads=False)["metadata"].combine_chunks()

        return kept((self.files["stored_sentences"].sha256, "metadata"), load)


class Text:
    """Documents are numbered in corpus order, by source, path and name, so that no result depends on the parts."""

    def __init__(self, snapshot: Snapshot, corpus: str) -> None:
        self.snapshot, self.corpus, self.profile = snapshot, corpus, snapshot.corpus(corpus).profile
        # Tells what is kept in memory for this text from what is kept for any other.
        self.key = (snapshot.root, snapshot.id, corpus)
        # How often a regular expression had to look at all values of each column.
        self.scans = Counter[str]()
        forget_closed()
        self.documents = _read_documents(snapshot, corpus)
        self._parts: list[TextPart] = []
        for part in snapshot.corpus(corpus).text_parts:
            first = self._parts[-1].sentences.stop if self._parts else 0
            self._parts.append(TextPart(snapshot.root, part, len(self._parts), first))
        self.sentence_count = self._parts[-1].sentences.stop

        ids = [part.index.arrow("document.ids") for part in self._parts]
        held = numpy_array(pc.index_in(pa.concat_arrays(ids), self.documents["document"].cast(pa.large_string())))
        for part, own in zip(self._parts, np.split(held, np.cumsum([len(own) for own in ids])), strict=False):
            part.documents = own
        last = np.zeros(self.documents.num_rows, np.int64)
        np.maximum.at(last, held, self._joined("document.last").astype(np.int64))
        self._before = np.cumsum(last) - last
        # Each document's tokens, and whether it lies in more than one part.
        self.sizes = np.bincount(held, self._joined("document.tokens"), len(last)).astype(np.int64)
        self.is_split = np.bincount(held, minlength=len(last)) > 1
        # For each part, a number below the `order` of all its sentences.
        self.least_order = [int(self._before[part.documents].min(initial=last.sum())) for part in self._parts]

    # These three have an entry for every sentence. A search needs none of them.

    @cached_property
    def document(self) -> np.ndarray:
        return np.concatenate([part.documents.take(part.index.numbers("document")) for part in self._parts])

    @cached_property
    def sentence(self) -> np.ndarray:
        return self._joined("sentence").astype(np.int32)

    @cached_property
    def length(self) -> np.ndarray:
        return np.concatenate([np.diff(part.starts) for part in self._parts], dtype=np.int32)

    def parts(self) -> Iterator[TextPart]:
        for part in self._parts:
            check_time()
            yield part

    def part(self, number: int) -> TextPart:
        return self._parts[number]

    def order(self, part: TextPart, sentences: np.ndarray) -> np.ndarray:
        """Numbers that rise in corpus order."""
        return self._before.take(part.documents_of(sentences)) + part.numbers_of(sentences)

    def is_stale(self) -> bool:
        """Whether a file that it has mapped may have changed since it was checked."""
        return any(part.is_stale() for part in self._parts)

    @cached_property
    def document_years(self) -> pa.Array:
        """As the view `documents` has them."""
        with connect(self.snapshot.limited_to([self.corpus]), ["documents"], threads=1) as connection:
            dated = connection.table("documents").select("document", "year").to_arrow_table()
        return dated["year"].take(pc.index_in(self.documents["document"], dated["document"])).combine_chunks()

    @cached_property
    def document_names(self) -> pa.Array:
        """What a reader calls each document: its id in its file, or else the file."""
        return pc.coalesce(self.documents["name"], self.documents["path"]).combine_chunks()

    def _joined(self, array: str) -> np.ndarray:
        return np.concatenate([part.index.numbers(array) for part in self._parts])


def _read_documents(snapshot: Snapshot, corpus: str) -> pa.Table:
    """Each once, in corpus order. Asking SQL would take a fifth of a command's time."""
    files = (part.input("stored_documents") for part in snapshot.corpus(corpus).text_parts)
    paths = (checked_path(snapshot.root, file) for file in files)
    tables = (pq.ParquetFile(path).read(_DOCUMENTS.names, use_threads=False).cast(_DOCUMENTS) for path in paths)
    held = pa.concat_tables(tables).combine_chunks()
    keys = pl.DataFrame(held.drop_columns("metadata")).with_row_index()
    keys = keys.sort("source", "path", "name", "document", nulls_last=True, maintain_order=True)
    return held.take(arrow_array(keys["index"].filter(keys["document"].is_first_distinct()).to_numpy()))


def has_index(snapshot: Snapshot, corpus: str) -> bool:
    """Whether it has text, and all of that has a stored index that this release reads."""
    parts = snapshot.corpus(corpus).text_parts
    return snapshot.once(("has index", corpus), lambda: bool(parts) and all(map(_is_indexed, parts)))


def _is_indexed(part: Part) -> bool:
    return bool(part.index and part.index.recipe == index_recipe(part))


def open_text(snapshot: Snapshot, corpus: str) -> Text:
    if not snapshot.corpus(corpus).has_tokens:
        raise NotFound(f"{corpus!r} was loaded from counts and has no sentences to explore. Ask for its measures.")
    opened: dict[str, Text] = snapshot.once("texts", dict)
    if corpus not in opened or opened[corpus].is_stale():
        opened[corpus] = Text(snapshot, corpus)
    return opened[corpus]
