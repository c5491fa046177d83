"""A stored vector space, mapped into memory."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
import scipy

from lightverb.analysis.answer import Answer, QuickRequest
from lightverb.analysis.words import SortedStrings, Word, corpus_words, near_spellings, suggesting
from lightverb.warehouse.errors import NotFound
from lightverb.warehouse.snapshot import Snapshot
from lightverb.warehouse.spaces import PRESETS, ImportedSpace, SpaceSettings
from lightverb.warehouse.validation import choices

# The rows of a dense matrix that are widened to 64 bits at a time.
_BLOCK_ROWS = 2048

# Of a sparse space: the values, their columns, and where each word's start.
Cells = tuple[np.ndarray, np.ndarray, np.ndarray]


class Space:
    """One row of `matrix` per word. It is sparse where the dimensions are contexts, and otherwise dense."""

    def __init__(self, snapshot: Snapshot, corpus: str, name: str) -> None:
        self.corpus, self.name = corpus, name
        self.settings = snapshot.corpus(corpus).all_spaces[name]
        self._snapshot, self._corpus_words = snapshot, corpus_words(snapshot, corpus)
        self.is_explicit = isinstance(self.settings, SpaceSettings) and not self.settings.svd
        self._listing = self._table("imported_word_array" if self.is_imported else "vocabulary_array")
        self._vocabulary = SortedStrings(self._listing["word"])
        self.words = self._vocabulary.values
        # Those that scales.py has made, by name.
        self.built_in_scales: dict[str | None, Any] = {}
        self.dimensions = self._contexts() if self.is_explicit else [f"#{n}" for n in range(self.matrix.shape[1])]

    @cached_property
    def matrix(self) -> "np.ndarray | scipy.sparse.csr_array":
        if self.is_explicit:
            return scipy.sparse.csr_array(self._cells, shape=(len(self.words), len(self.dimensions)))
        values = self._table("dense_array")["value"].to_numpy()
        return values.reshape(len(self.words), len(values) // max(len(self.words), 1))

    @cached_property
    def _cells(self) -> Cells:
        return _by_word(self._table("cell_array"), len(self.words))

    @property
    def is_imported(self) -> bool:
        return isinstance(self.settings, ImportedSpace)

    @property
    def is_tagged(self) -> bool:
        """Whether kiss_NOUN and kiss_VERB are two words."""
        return not isinstance(self.settings, ImportedSpace) or self.settings.tagged

    @property
    def spelling(self) -> pl.Expr:
        """A word of this space, from the columns lemma and pos."""
        return pl.concat_str("lemma", "pos", separator="_") if self.is_tagged else pl.col("lemma")

    @cached_property
    def frequencies(self) -> np.ndarray:
        if not self.is_imported:
            return self._listing["frequency"].to_numpy()
        known = pl.DataFrame(self._snapshot.table(self.corpus, "word_array"))
        rows = self.rows_of(known.select(self.spelling).to_series().to_list())
        return np.bincount(rows[rows >= 0], known["frequency"].to_numpy()[rows >= 0], len(self.words)).astype(np.int64)

    @cached_property
    def norms(self) -> np.ndarray:
        if isinstance(self.matrix, np.ndarray):
            return np.sqrt(np.einsum("ij,ij->i", self.matrix, self.matrix, dtype=float))
        # SciPy's own `power` would copy the indices too.
        values, columns, starts = self._cells
        return np.sqrt(scipy.sparse.csr_array((values**2, columns, starts), shape=self.matrix.shape).sum(axis=1))

    def vector(self, row: int) -> np.ndarray:
        """It does without SciPy, which would be a sixth of a command's time."""
        if not self.is_explicit:
            return self.matrix[row].astype(float)
        values, columns, starts = self._cells
        own, dense = slice(starts[row], starts[row + 1]), np.zeros(len(self.dimensions))
        dense[columns[own]] = values[own]
        return dense

    def total(self, rows: Sequence[int]) -> np.ndarray:
        """The sum of the vectors."""
        distinct, times = np.unique(rows, return_counts=True)
        return times.astype(float) @ self.matrix[distinct]

    def products(self, vector: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
        """The dot product of `vector` with each of `rows`, or with every word."""
        matrix = self.matrix if rows is None else self.matrix[rows]
        return np.einsum("ij,j->i", matrix, vector, dtype=float) if isinstance(matrix, np.ndarray) else matrix @ vector

    def products_of(self, rows: Sequence[int] | np.ndarray, others: Sequence[int] | np.ndarray) -> np.ndarray:
        """The dot product of each of `rows` with each of `others`."""
        products = self.matrix[rows].astype(float) @ self.matrix[others].astype(float).T
        return products if isinstance(products, np.ndarray) else products.toarray()

    def cosines(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Of each row with the other beside it; NaN where a vector is zero."""
        products = np.zeros(len(rows))
        for start in range(0, len(rows), _BLOCK_ROWS):
            block = slice(start, start + _BLOCK_ROWS)
            products[block] = (self.matrix[rows[block]].astype(float) * self.matrix[others[block]]).sum(axis=1)
        with np.errstate(invalid="ignore"):
            return np.clip(products / (self.norms[rows] * self.norms[others]), -1, 1)

    def find(self, typed: Sequence[str]) -> tuple[list[Word], np.ndarray]:
        """The words meant, and the row of each, or -1."""
        words = self._corpus_words.find(typed)
        if self.is_imported and self.is_tagged:
            words = [word if word.pos else self._tagged_by_space(word) for word in words]
        return words, self.rows_of([word.name if self.is_tagged else word.lemma for word in words])

    def rows_of(self, names: Sequence[str]) -> np.ndarray:
        """The row of each word as the space spells it, or -1."""
        return self._vocabulary.rows(names)

    def words_of(self, pos: str) -> tuple[np.ndarray, np.ndarray]:
        """The rows of the corpus's words of one part of speech, and their frequencies as that."""
        known = pl.DataFrame(self._snapshot.table(self.corpus, "word_array")).filter(pl.col("pos") == pos, "is_kept")
        rows = self.rows_of(known.select(self.spelling).to_series().to_list())
        return rows[rows >= 0], known["frequency"].to_numpy()[rows >= 0]

    def require(self, typed: Sequence[str]) -> list[int]:
        words, rows = self.find(typed)
        for word, row in zip(words, rows, strict=True):
            if row < 0:
                raise self.unknown(word)
        return rows.tolist()

    def why_unknown(self, word: Word) -> str:
        if isinstance(self.settings, ImportedSpace):
            return f"the imported space {self.name!r} lacks it"
        if word.is_cleansed_out:
            return "spaces leave out articles, punctuation, interjections and X"
        if word.frequency:
            return f"its frequency is {word.frequency}, and the space {self.name!r} needs {self.settings.min_count}"
        return f"its frequency in {self.corpus!r} is 0"

    def unknown(self, word: Word) -> NotFound:
        near = [self.words[row] for row in near_spellings(word.lemma, self.lemmas, self.frequencies)]
        details = {"word": word.name, "frequency": word.frequency, "suggestions": near}
        return NotFound(f"{word.name!r} has no vector: {self.why_unknown(word)}.{suggesting(near)}", details)

    def described(self) -> dict[str, Any]:
        return {"corpus": self.corpus, "space": self.name, "space_settings": self.settings.described()}

    def _table(self, view: str) -> pa.Table:
        return self._snapshot.table(self.corpus, view, self.name)

    def _contexts(self) -> list[str]:
        if isinstance(self.settings, SpaceSettings) and self.settings.has_slots:
            return self._table("context_array")["context"].to_pylist()
        return self._listing.drop_null().sort_by("dimension")["word"].to_pylist()

    def _tagged_by_space(self, word: Word) -> Word:
        """A bare lemma that the corpus lacks takes the first part of speech that the space has."""
        ((start, _),) = self._vocabulary.spans([f"{word.lemma}_"])
        lemma, _, pos = self.words[start].rpartition("_") if start < len(self.words) else ("", "", "")
        return word._replace(pos=pos) if lemma == word.lemma else word

    @cached_property
    def lemmas(self) -> list[str]:
        return [word.rpartition("_")[0] for word in self.words] if self.is_tagged else self.words.to_list()


def sparse_matrix(cells: pa.Table, words: int, dimensions: int) -> "scipy.sparse.csr_array":
    """`cells` is a cell_array."""
    return scipy.sparse.csr_array(_by_word(cells, words), shape=(words, dimensions))


def _by_word(cells: pa.Table, words: int) -> Cells:
    starts = np.searchsorted(cells["word_id"].to_numpy(), np.arange(words + 1, dtype=np.int32))
    # With indices of one width, SciPy takes the mapped arrays as they are, and workers share them.
    starts = starts.astype(np.int32) if cells.num_rows < 2**31 else starts
    return cells["ppmi"].to_numpy(), cells["dimension"].to_numpy(), starts


def open_space(snapshot: Snapshot, corpus: str, name: str) -> Space:
    found = snapshot.corpus(corpus)
    if not found.has_tokens:
        raise NotFound(
            f"{corpus!r} was loaded from counts and has no tokens, so it has no vectors. Ask for its measures."
        )
    if name not in found.all_spaces:
        build = f"`lightverb vectors build {name} --corpus {corpus}` builds it."
        raise NotFound(
            f"{corpus!r} has no space {name!r}. {build if name in PRESETS else choices(name, found.all_spaces)}"
        )
    space = snapshot.once(("space", corpus, name), lambda: Space(snapshot, corpus, name))
    if isinstance(space.settings, SpaceSettings) and space.settings.contexts == "dependency" and not space.matrix.size:
        raise NotFound(f"The space {name!r} has dependency contexts, and {corpus!r} has too few parsed sentences.")
    if isinstance(space.settings, SpaceSettings) and not space.dimensions:
        raise NotFound(
            f"{corpus!r} is too small for the space {name!r}, which skips the {space.settings.skip} commonest words "
            f"and needs more with frequency {space.settings.min_count}. Lower skip or min_count in lightverb.toml."
        )
    return space


def list_spaces(snapshot: Snapshot, corpus: str, _request: QuickRequest) -> Answer:
    """One row per vector space of a corpus, with its size and settings."""
    rows = []
    for name in snapshot.corpus(corpus).all_spaces:
        space = snapshot.once(("space", corpus, name), lambda name=name: Space(snapshot, corpus, name))
        kind = "imported" if space.is_imported else "explicit" if space.is_explicit else "svd"
        rows.append((name, kind, len(space.words), len(space.dimensions), space.settings.as_text()))
    text, number = pa.string(), pa.int64()
    schema = pa.schema({"space": text, "kind": text, "words": number, "dimensions": number, "settings": text})
    table = pa.Table.from_pylist([dict(zip(schema.names, row, strict=True)) for row in rows], schema)
    return Answer(snapshot.id, table, {"corpus": corpus})
