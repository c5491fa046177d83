"""Makes the positional index of a part from its stored tokens and sentences.

A token has a type, which settles its `TYPE_COLUMNS`, and a role, which settles its `ROLE_COLUMNS` and how far on its
head is. Types are numbered from the most frequent. The index holds these arrays:

| Name | Has an entry for each | Which is |
|---|---|---|
| `type`, `role` | token | its type, or `RARE` if that is less; its role |
| `rare.tokens`, `rare.types` | token whose type is `RARE` or more | the token; its type |
| `tokens` | token, grouped by type | the token. The groups of the most frequent types are empty |
| `COLUMN.values`, `COLUMN.frequencies` | code | its text, in code point order and then null; its number of tokens |
| `COLUMN.of_type`, `COLUMN.of_role`, `heads` | type, role, role | its code; its code; how far on its head is |
| `COLUMN.first`, `COLUMN.last` | code | the `edge_bytes` of its text |
| `COLUMN.types` | type, grouped by code | the type |
| `NAME.bounds` | group of the array NAME, and one more | where the group starts |
| `starts`, `sentence`, `document` | sentence | its first token; its number in its document; that document's row |
| `start_bits`, `started` | 64 tokens | a bit for each that starts a sentence; the sentence before the first of them |
| `document.ids`, `document.last`, `document.tokens` | document | its id; its last sentence and its tokens here |
| `edges`, `edges.frequencies` | key of `TextPart.edge_counts` | the key; its count |
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from lightverb.analysis.arrays import Coded, coded, distinct, packed, pc, renumbered, with_values
from lightverb.analysis.cql.edge_letters import edge_bytes
from lightverb.warehouse.files.array_file import Arrays
from lightverb.warehouse.files.checksums import digest
from lightverb.warehouse.files.integrity import checked_path
from lightverb.warehouse.files.parquet import arrow_array, numpy_array
from lightverb.warehouse.manifest import Part, StoredFile

# Raise it when the arrays change. An index of another revision is not read, and the next sync replaces it.
REVISION = 3
TYPE_COLUMNS = ("form", "lemma", "xpos", "feats", "multiword", "surface", "truncated", "is_article")
# Roles are in the order of these, so that the roles of one part of speech are one run of numbers.
ROLE_COLUMNS = ("pos", "deprel", "space_after")
RARE = 2**16 - 1
# A type with over one token in so many is found about as quickly by looking at all, and its list would be long.
_FREQUENT = 400
# These have too many values to find a value's types by looking at every type.
_LOOKED_UP = ("form", "lemma", "word")
# Regular expressions mostly test these.
_WITH_EDGES = ("form", "lemma")

# Up to so many possible keys, a table of them all is quicker than hashing.
_COUNTED_KEYS = 2**20

_Named = dict[str, np.ndarray | pa.Array]


def index_recipe(part: Part) -> str:
    return digest(REVISION, [file.sha256 for file in _sources(part)])


def make_index(root: Path, part: Part) -> Arrays:
    tokens, sentences = (checked_path(root, file) for file in _sources(part))
    arrays = _sentence_arrays(sentences)
    columns = _read_columns(tokens, (*TYPE_COLUMNS, *ROLE_COLUMNS))
    heads = _head_offsets(tokens, np.asarray(arrays["starts"]))

    types, examples, sizes = _combinations([columns[name].codes for name in (*TYPE_COLUMNS, "pos")])
    order = np.argsort(-sizes, kind="stable")
    types, examples, sizes = _places(order).take(types), examples[order], sizes[order]
    of_type = {name: _sorted(columns[name], examples) for name in TYPE_COLUMNS}
    of_type["word"] = _words(of_type["lemma"], _sorted(columns["pos"], examples))
    arrays |= _type_arrays(types, sizes)
    for name, column in of_type.items():
        arrays |= _column_arrays(name, "type", column, sizes)
    for name in _LOOKED_UP:
        arrays |= _grouped(f"{name}.types", of_type[name].codes, len(of_type[name].values))
    for name in _WITH_EDGES:
        arrays |= {f"{name}.{edge}": own for edge, own in edge_bytes(of_type[name].values).items()}

    steps = heads.astype(np.int32) - heads.min(initial=0)
    roles, examples, sizes = _combinations([*(columns[name].codes for name in ROLE_COLUMNS), steps])
    order = np.lexsort([_sorted(columns[name], examples).codes for name in reversed(ROLE_COLUMNS)])
    roles, examples, sizes = _places(order).take(roles), examples[order], sizes[order]
    of_role = {name: _sorted(columns[name], examples) for name in ROLE_COLUMNS}
    arrays |= {"role": roles, "heads": heads[examples]}
    for name, column in of_role.items():
        arrays |= _column_arrays(name, "role", column, sizes)

    return Arrays.of(arrays | _edge_arrays(_taken(of_type["word"], types), _taken(of_role["deprel"], roles), heads))


def index_column(root: Path, part: Part, name: str) -> Arrays:
    """For a column that is too seldom searched to be stored. Each of its values is a role."""
    column = _sorted(_read_columns(checked_path(root, _sources(part)[0]), [name])[name], slice(None))
    roles = Coded(np.arange(len(column.values), dtype=column.codes.dtype), column.values)
    sizes = np.bincount(column.codes, minlength=len(column.values))
    return Arrays.of({"role": column.codes} | _column_arrays(name, "role", roles, sizes))


def _sources(part: Part) -> list[StoredFile]:
    return [part.input("stored_tokens"), part.input("stored_sentences")]


def _read_columns(path: Path, names: Sequence[str]) -> dict[str, Coded]:
    """As text. Parts in format 1 have no columns for multiword tokens."""
    footer = pq.read_metadata(path)
    stored = [name for name in names if name in footer.schema.names]
    absent = with_values(np.zeros(footer.num_rows, np.uint8), pa.nulls(0, pa.large_string()))
    with pq.ParquetFile(path, metadata=footer, read_dictionary=stored) as file:
        return {name: coded(file.read([name], use_threads=False)[name]) if name in stored else absent for name in names}


def _sentence_arrays(path: Path) -> _Named:
    with pq.ParquetFile(path, read_dictionary=["document"]) as file:
        stored = file.read(["document", "sentence", "tokens"], use_threads=False)
    documents = coded(stored["document"])
    sentence, lengths = (numpy_array(stored[name].combine_chunks()) for name in ("sentence", "tokens"))
    starts = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
    is_start = np.zeros((starts[-1] // 64 + 1) * 64, bool)
    is_start[starts[:-1]] = True
    bits = np.packbits(is_start, bitorder="little").view("<u8")
    counts = np.bitwise_count(bits).astype(np.int64)
    last = np.zeros(len(documents.values) - 1, np.int32)
    np.maximum.at(last, documents.codes, sentence)
    return {
        "starts": starts,
        "start_bits": bits,
        "started": np.cumsum(counts) - counts - 1,
        "sentence": _narrow(sentence),
        "document": documents.codes,
        "document.ids": documents.values[:-1],
        "document.last": last,
        "document.tokens": np.bincount(documents.codes, lengths, len(last)).astype(np.int64),
    }


def _combinations(columns: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Numbers the distinct rows. Gives each row's number, and for each number one of its rows and how many it has."""
    keys = packed(columns)
    if (size := int(keys.max(initial=0)) + 1) > _COUNTED_KEYS:
        encoded = arrow_array(keys).dictionary_encode()
        numbers, count = numpy_array(encoded.indices).astype(np.int64), len(encoded.dictionary)
    else:
        numbers, used = renumbered(keys, size)
        count = len(used)
    examples = np.empty(count, np.int64)
    examples[numbers] = np.arange(len(numbers))
    return numbers, examples, np.bincount(numbers, minlength=count)


def _type_arrays(types: np.ndarray, sizes: np.ndarray) -> _Named:
    rare = (types >= RARE).nonzero()[0]
    frequent = int(np.count_nonzero(sizes[:RARE] * _FREQUENT > len(types)))
    return {
        "type": np.minimum(types, RARE, dtype=np.uint32).astype(np.uint16),
        "rare.tokens": rare,
        "rare.types": types[rare],
    } | _grouped("tokens", types, len(sizes), (types >= frequent).nonzero()[0])


def _grouped(name: str, codes: np.ndarray, count: int, rows: np.ndarray | None = None) -> _Named:
    """The rows, or else all, in the order of their codes; and where each code's start."""
    rows = np.arange(len(codes)) if rows is None else rows
    keys = codes.take(rows).astype(np.int64)
    bounds = np.concatenate([[0], np.cumsum(np.bincount(keys, minlength=count))])
    # Several times as quick as a stable argsort.
    keys <<= 32
    keys |= rows
    keys.sort()
    return {name: _narrow(keys.astype(np.uint32)), f"{name}.bounds": bounds.astype(np.int32)}


def _places(order: np.ndarray) -> np.ndarray:
    """Where each number stands in `order`."""
    places = np.empty(len(order), np.int64)
    places[order] = np.arange(len(order))
    return _narrow(places)


def _taken(column: Coded, rows: np.ndarray) -> Coded:
    return Coded(column.codes.take(rows), column.values)


def _sorted(column: Coded, rows: np.ndarray | slice) -> Coded:
    """Those rows, with the values in order."""
    order = pc.sort_indices(column.values)
    return Coded(_places(numpy_array(order)).take(column.codes[rows]), column.values.take(order))


def _words(lemma: Coded, pos: Coded) -> Coded:
    """Both are sorted, so the words come nearly in order, and are sorted in a quarter of the time."""
    pairs, numbers = np.unique(lemma.codes * np.intp(len(pos.values)) + pos.codes, return_inverse=True)
    lemmas, tags = np.divmod(pairs, len(pos.values))
    texts = pl.Series(lemma.values).gather(lemmas) + "_" + pl.Series(pos.values).gather(tags)
    return _sorted(coded(texts.to_arrow()), numbers)


def _column_arrays(name: str, layer: str, column: Coded, sizes: np.ndarray) -> _Named:
    frequencies = np.bincount(column.codes, sizes, len(column.values)).astype(np.int32)
    return {f"{name}.values": column.values, f"{name}.frequencies": frequencies, f"{name}.of_{layer}": column.codes}


def _head_offsets(tokens: Path, starts: np.ndarray) -> np.ndarray:
    heads = pl.read_parquet(tokens, columns=["head"], glob=False)["head"].fill_null(0).to_numpy()
    positions = np.arange(1, starts[-1] + 1, dtype=np.int32) - np.repeat(starts[:-1].astype(np.int32), np.diff(starts))
    offsets = (heads - positions) * (heads > 0)
    return offsets.astype(np.min_scalar_type(-1 - int(np.abs(offsets).max(initial=0))))


def _edge_arrays(words: Coded, relations: Coded, heads: np.ndarray) -> _Named:
    dependents = ((heads != 0) & (relations.codes != len(relations.values) - 1)).nonzero()[0]
    size = len(words.values)
    slots = relations.codes.take(dependents).astype(np.min_scalar_type(2 * size * len(relations.values))) * (2 * size)
    ends = words.codes.take(dependents), words.codes.take(dependents + heads.take(dependents))
    keys, counts = distinct(np.concatenate([slots + ends[0], slots + size + ends[1]]))
    return {"edges": keys, "edges.frequencies": _narrow(counts)}


def _narrow(numbers: np.ndarray) -> np.ndarray:
    """None may be negative."""
    return numbers.astype(np.min_scalar_type(int(numbers.max(initial=0))), copy=False)
