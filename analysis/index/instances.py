"""The verb-noun instances of a part, placed among its tokens. A column is read when a search first needs it."""

from collections.abc import Callable, Hashable, Mapping, Sequence

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from lightverb.analysis.arrays import Coded, among, coded, pc, read_coded, with_values
from lightverb.analysis.index.memory import Kept, kept
from lightverb.analysis.index.text import Text, TextPart
from lightverb.warehouse.errors import NotFound
from lightverb.warehouse.files.parquet import arrow_array, numpy_array
from lightverb.warehouse.language.profile import Measures

PATTERN = ("relation", "marker", "voice", "determiner", "number")
PATTERN_AND_SET = (*PATTERN, "pattern_set")
COLUMNS = ("verb", "noun", *PATTERN_AND_SET)
# Between a pair's verb and its noun. It sorts before any letter, and before the space of a particle.
SEPARATOR = "\x1f"

_INSTANCES, _NOUNS, _DETECTED = "verb_noun_instances", "noun_occurrences", "stored_mentions"
_SETS = ["neg", "pos"]
# In this order, the first column that is tested leaves the others few rows.
_SELECTIVE = ("noun", "verb")
_FEW_VALUES = 64


class Instances:
    """Rows are numbered as they are stored. Those of a sentence that was dropped as a duplicate have the tokens -1."""

    def __init__(self, text: Text, part: TextPart, view: str) -> None:
        self._text, self._part, self._view = text, part, view
        sources = (view, _INSTANCES, _NOUNS, "stored_sentences")
        self._key = tuple(part.files[source].sha256 for source in sources)

    @property
    def tokens(self) -> np.ndarray:
        """Two rows: the token of each one's verb, and that of its noun."""
        return self._kept("tokens", lambda: _placed(self._part, self._view, ("verb_position", "noun_position")))

    @property
    def confidence(self) -> np.ndarray:
        """Of detected LVCs."""
        return self._kept("confidence", lambda: _read(self._part, self._view, ["confidence"])["confidence"].to_numpy())

    @property
    def pairs(self) -> Coded:
        """Each one's verb and noun, with SEPARATOR between them."""

        def load() -> Coded:
            verb, noun = self.column("verb"), self.column("noun")
            seen, codes = np.unique(verb.codes.astype(np.int64) * len(noun.values) + noun.codes, return_inverse=True)
            verbs, nouns = np.divmod(seen, len(noun.values))
            between = pa.scalar(SEPARATOR, pa.large_string())
            return with_values(
                codes, pc.binary_join_element_wise(verb.values.take(verbs), noun.values.take(nouns), between)
            )

        return self._kept("pairs", load)

    def column(self, name: str) -> Coded:
        """One of COLUMNS; or, of detected LVCs, `category`."""
        if name == "pattern_set":
            return self._kept((name, self._text.profile.measures), self._pattern_sets)
        if self._view == _DETECTED and name in PATTERN:
            return self._kept(name, lambda: self._of_mentions(name))
        return self._kept(name, lambda: read_coded([self._part.path(self._view)], name))

    def take(self, name: str, rows: np.ndarray) -> pa.Array:
        """One of `line_fields`."""
        if name == "confidence":
            return pa.array(self.confidence[rows], from_pandas=True)
        return self.column(name).take(rows)

    def words(self, rows: np.ndarray) -> np.ndarray:
        """The `tokens` of some rows."""
        return self.tokens.take(rows, axis=1).astype(np.int64) if len(rows) else np.empty((2, 0), np.int64)

    def sentences(self, rows: np.ndarray) -> np.ndarray:
        return self._part.sentence_of(self.words(rows)[0])

    def has(self, name: str, values: Sequence[str | None], rows: np.ndarray | None = None) -> np.ndarray:
        """For each of `rows`, or else for all: whether its column has one of the values."""
        column = self.column(name)
        codes = column.codes if rows is None else column.codes.take(rows)
        return among(codes, _codes_of(column.values, values), len(column.values))

    def rows_having(self, wanted: Mapping[str, Sequence[str | None]]) -> np.ndarray:
        """Those that have one of the values wanted in every column named."""
        rows = None
        for name in dict.fromkeys([*(name for name in _SELECTIVE if name in wanted), *wanted]):
            passes = self.has(name, wanted[name], rows)
            if not len(rows := passes.nonzero()[0] if rows is None else rows.compress(passes)):
                return rows
        return (self.tokens[0] >= 0).nonzero()[0] if rows is None else rows.compress(self.tokens[0].take(rows) >= 0)

    def in_order(self, rows: np.ndarray) -> np.ndarray:
        """By first token, last token and relation, and then with the verb first."""
        if len(rows) < 2:
            return rows
        verb, noun = self.words(rows)
        span = np.minimum(verb, noun) * self._part.tokens + np.maximum(verb, noun)
        order = span.argsort(kind="stable")
        if not np.diff(span.take(order)).all():
            order = np.lexsort([verb > noun, _ranks(self.column("relation")).take(rows), span])
        return rows.take(order)

    def _kept(self, name: Hashable, load: Callable[[], Kept]) -> Kept:
        return kept((*self._key, name), load)

    def _pattern_sets(self) -> Coded:
        """Null where a detected LVC's pattern is not known."""
        pos = pos_patterns(self._text.profile.measures)
        is_pos = np.all([self.has(name, values) for name, values in pos.items()], axis=0)
        is_unknown = np.any([self.has(name, [None]) for name in pos], axis=0)
        return with_values(np.where(is_unknown, len(_SETS), is_pos), arrow_array(_SETS))

    def _of_mentions(self, name: str) -> Coded:
        """As in `lvc_patterns`: null where the detector's LVC is no instance, or its noun no noun."""
        part, links = self._part, Instances(self._text, self._part, _INSTANCES)

        def link_rows() -> np.ndarray:
            both, own = (np.array([part.tokens, 1]) @ found.tokens for found in (links, self))
            return _rows_of(np.lexsort([_ranks(links.column("relation")), both]), both, own)

        def noun_rows() -> np.ndarray:
            (nouns,) = _placed(part, _NOUNS, ["position"])
            return _rows_of(nouns.argsort(kind="stable"), nouns, self.tokens[1])

        if name in ("determiner", "number"):
            column, rows = read_coded([part.path(_NOUNS)], name), self._kept("noun rows", noun_rows)
        else:
            column, rows = links.column(name), self._kept("link rows", link_rows)
        return with_values(np.append(column.codes, len(column.values) - 1)[rows], column.values[:-1])


def pos_patterns(measures: Measures) -> dict[str, Sequence[str]]:
    """The values of each column that an instance in pattern set pos has, as in `pattern_sets`."""
    return {"voice": measures.pos_voices, "determiner": measures.pos_determiners, "number": measures.pos_numbers}


def line_fields(detected: bool) -> dict[str, pa.DataType]:
    """What a concordance line says of its instance."""
    of_detector = {"category": pa.string(), "confidence": pa.float64()} if detected else {}
    return dict.fromkeys(COLUMNS, pa.string()) | of_detector


def instances_of(text: Text, part: TextPart, detected: bool = False) -> Instances:
    """Or, if `detected`, the LVCs that the detector found. One that is no instance has no relation or voice."""
    view = _DETECTED if detected else _INSTANCES
    if view not in part.files:
        raise NotFound(f"The detector has not run on {text.corpus!r}. Ingest it with `--detector default`.")
    return Instances(text, part, view)


def _codes_of(values: pa.Array, wanted: Sequence[str | None]) -> np.ndarray:
    """A call into Arrow costs as much as listing a few dozen values."""
    if len(values) <= _FEW_VALUES:
        return np.array([code for code, value in enumerate(values.to_pylist()) if value in wanted], np.int64)
    if len(wanted) == 1 and wanted[0] is not None:
        code = pc.index(values, wanted[0]).as_py()
        return np.array([code] if code >= 0 else [], np.int64)
    return pc.indices_nonzero(pc.is_in(values, pa.array(wanted, values.type))).to_numpy()


def _read(part: TextPart, view: str, names: Sequence[str]) -> pa.Table:
    with pq.ParquetFile(part.path(view), read_dictionary=["document"]) as file:
        return file.read(list(names), use_threads=False)


def _placed(part: TextPart, view: str, positions: Sequence[str]) -> np.ndarray:
    """A row of tokens for each column of positions."""
    table = _read(part, view, ["document", "sentence", *positions])
    ids = coded(table["document"])
    sentence, *numbers = (numpy_array(own.combine_chunks()) for own in table.columns[1:])
    documents = pl.Series(pc.index_in(ids.values, part.index.arrow("document.ids"))).fill_null(-1).to_numpy()
    wanted = (documents.astype(np.int64)[ids.codes] << 32) + sentence
    stored = (part.index.numbers("document").astype(np.int64) << 32) + part.index.numbers("sentence")
    sentences = _rows_of(np.argsort(stored, kind="stable"), stored, wanted)
    return np.where(sentences >= 0, part.starts[sentences] - 1 + np.stack(numbers), -1).astype(np.int32)


def _rows_of(order: np.ndarray, keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The first row, in the `order` that sorts `keys`, with each key that is wanted; or -1."""
    found = np.append(order, -1)[keys[order].searchsorted(wanted)]
    return np.where(np.append(keys, -1)[found] == wanted, found, -1)


def _ranks(column: Coded) -> np.ndarray:
    return np.argsort(pc.sort_indices(column.values).to_numpy())[column.codes]
