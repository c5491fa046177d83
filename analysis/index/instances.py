"""The verb-noun instances of a part, placed among its tokens."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from lightverb.analysis.arrays import Coded, coded, pc, with_values
from lightverb.analysis.index.memory import kept
from lightverb.analysis.index.text import Text, TextPart
from lightverb.warehouse.errors import NotFound

PATTERN = ("relation", "marker", "voice", "determiner", "number")
PATTERN_AND_SET = (*PATTERN, "pattern_set")
COLUMNS = ("verb", "noun", *PATTERN_AND_SET)
# Between a pair's verb and its noun. It sorts before any letter, and before the space of a particle.
SEPARATOR = "\x1f"

_INSTANCES, _NOUNS, _DETECTED = "verb_noun_instances", "noun_occurrences", "stored_mentions"
_POSITIONS = ("verb_position", "noun_position")
_OF_PATTERN_SET = ("voice", "determiner", "number")


@dataclass(frozen=True)
class Instances:
    """In the order of their tokens."""

    sentence: np.ndarray
    verb_token: np.ndarray
    noun_token: np.ndarray
    # COLUMNS; and of detected LVCs, `category`.
    columns: Mapping[str, Coded]
    confidence: np.ndarray

    @property
    def nbytes(self) -> int:
        return 4 * self.sentence.nbytes + sum(column.nbytes for column in self.columns.values())

    @cached_property
    def pairs(self) -> Coded:
        """Each one's verb and noun, with SEPARATOR between them."""
        verb, noun = self.columns["verb"], self.columns["noun"]
        seen, codes = np.unique(verb.codes.astype(np.int64) * len(noun.values) + noun.codes, return_inverse=True)
        verbs, nouns = np.divmod(seen, len(noun.values))
        between = pa.scalar(SEPARATOR, pa.large_string())
        return with_values(
            codes, pc.binary_join_element_wise(verb.values.take(verbs), noun.values.take(nouns), between)
        )

    def take(self, name: str, rows: np.ndarray) -> pa.Array:
        """One of `line_fields`."""
        if name == "confidence":
            return pa.array(self.confidence[rows], from_pandas=True)
        return self.columns[name].take(rows)

    def having(self, wanted: Mapping[str, Sequence[str | None]]) -> np.ndarray:
        """A flag for each instance that has one of the values wanted in every column named."""
        flags = np.zeros(len(self.sentence), bool)
        flags[self.rows_having(wanted)] = True
        return flags

    def rows_having(self, wanted: Mapping[str, Sequence[str | None]]) -> np.ndarray:
        """Those of `having`. The column with the most values goes first, and leaves the others few rows."""
        rows = None
        for name in sorted(wanted, key=lambda name: -len(self.columns[name].values)):
            column = self.columns[name]
            is_wanted = pc.is_in(column.values, pa.array(wanted[name], pa.large_string()))
            passes = is_wanted.to_numpy(zero_copy_only=False).take(column.codes if rows is None else column.codes[rows])
            rows = passes.nonzero()[0] if rows is None else rows.compress(passes)
        return np.arange(len(self.sentence)) if rows is None else rows


def line_fields(detected: bool) -> dict[str, pa.DataType]:
    """What a concordance line says of its instance."""
    of_detector = {"category": pa.string(), "confidence": pa.float64()} if detected else {}
    return dict.fromkeys(COLUMNS, pa.string()) | of_detector


def instances_of(text: Text, part: TextPart, detected: bool = False) -> Instances:
    """Or, if `detected`, the LVCs that the detector found. One that is no instance has no relation or voice."""
    view = _DETECTED if detected else _INSTANCES
    if view not in part.files:
        raise NotFound(f"The detector has not run on {text.corpus!r}. Ingest it with `--detector default`.")
    sources = (view, _INSTANCES, _NOUNS, "stored_sentences")
    key: tuple[Any, ...] = (*(part.files[source].sha256 for source in sources), text.profile.measures)
    return kept(key, lambda: _in_order(text, part, _mentions(part) if detected else _instances(part)))


class _Rows(NamedTuple):
    """Of a stored view, with text as numbers, since Polars would spend ten times as long on it."""

    # A row for each column of positions.
    tokens: np.ndarray
    columns: dict[str, Coded]
    confidence: np.ndarray


def _instances(part: TextPart) -> _Rows:
    return _read(part, _INSTANCES, _POSITIONS, ("verb", "noun", *PATTERN))


def _mentions(part: TextPart) -> _Rows:
    """As in `lvc_patterns`."""
    mentions = _read(part, _DETECTED, _POSITIONS, ("verb", "noun", "category"))
    links = _read(part, _INSTANCES, _POSITIONS, ("relation", "marker", "voice"))
    nouns = _read(part, _NOUNS, ("position",), ("determiner", "number"))
    by_relation = np.argsort(_ranks(links.columns["relation"]), kind="stable")
    both, own = ([part.tokens, 1] @ rows.tokens for rows in (links, mentions))
    found = _looked_up(links, by_relation[np.argsort(both[by_relation], kind="stable")], both, own)
    found |= _looked_up(nouns, np.argsort(nouns.tokens[0], kind="stable"), nouns.tokens[0], mentions.tokens[1])
    return mentions._replace(columns=mentions.columns | found)


def _in_order(text: Text, part: TextPart, rows: _Rows) -> Instances:
    """By first token, last token and relation, and then with the verb first."""
    (verb, noun), relation = rows.tokens, rows.columns["relation"]
    span = np.minimum(verb, noun) * part.tokens + np.maximum(verb, noun)
    order = np.argsort((span * len(relation.values) + _ranks(relation)) * 2 + (verb > noun), kind="stable")
    columns = {name: Coded(column.codes[order], column.values) for name, column in rows.columns.items()}
    columns["pattern_set"] = _pattern_sets(text, [columns[name] for name in _OF_PATTERN_SET])
    confidence = rows.confidence[order] if len(rows.confidence) else rows.confidence
    return Instances(part.sentence_of(verb[order]).astype(np.int64), verb[order], noun[order], columns, confidence)


def _pattern_sets(text: Text, pattern: Sequence[Coded]) -> Coded:
    sets = {tuple(own): name for *own, name in text.pattern_sets.select(*_OF_PATTERN_SET, "pattern_set").rows()}
    every = [sets.get(own) for own in product(*(column.values.to_pylist() for column in pattern))]
    named = coded(pa.array(every, pa.large_string()))
    places = np.ravel_multi_index([column.codes for column in pattern], [len(column.values) for column in pattern])
    return Coded(named.codes[places], named.values)


def _read(part: TextPart, view: str, positions: Sequence[str], texts: Sequence[str]) -> _Rows:
    """Less the rows of sentences that were dropped as duplicates."""
    numbers = [*positions, *(["confidence"] if view == _DETECTED else [])]
    with pq.ParquetFile(part.path(view), read_dictionary=["document", *texts]) as file:
        table = file.read(["document", "sentence", *numbers, *texts], use_threads=False)
    ids = coded(table["document"])
    documents = pl.Series(pc.index_in(ids.values, part.index.arrow("document.ids"))).fill_null(-1).to_numpy()
    wanted = (documents.astype(np.int64)[ids.codes] << 32) + table["sentence"].to_numpy()
    stored = (part.index.numbers("document").astype(np.int64) << 32) + part.index.numbers("sentence")
    sentences = _rows_of(np.argsort(stored, kind="stable"), stored, wanted)
    rows = np.flatnonzero(sentences >= 0)
    before = part.starts[sentences[rows]].astype(np.int64) - 1
    columns = {name: coded(table[name]) for name in texts}
    return _Rows(
        np.stack([before + table[name].to_numpy()[rows] for name in positions]),
        {name: Coded(column.codes[rows], column.values) for name, column in columns.items()},
        table["confidence"].to_numpy()[rows] if view == _DETECTED else np.empty(0),
    )


def _looked_up(rows: _Rows, order: np.ndarray, keys: np.ndarray, wanted: np.ndarray) -> dict[str, Coded]:
    """The columns at the keys that are wanted, with null for one that is not there."""
    found = _rows_of(order, keys, wanted)
    return {
        name: Coded(np.append(column.codes, len(column.values) - 1)[found], column.values)
        for name, column in rows.columns.items()
    }


def _rows_of(order: np.ndarray, keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The first row, in the `order` that sorts `keys`, with each key that is wanted; or -1."""
    found = np.append(order, -1)[keys[order].searchsorted(wanted)]
    return np.where(np.append(keys, -1)[found] == wanted, found, -1)


def _ranks(column: Coded) -> np.ndarray:
    return np.argsort(pc.sort_indices(column.values).to_numpy())[column.codes]
