"""A column of a part's tokens, read from its index: from a token to its text, and from a text to its tokens."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl
import pyarrow as pa

from lightverb.analysis.arrays import Coded, among, ranges
from lightverb.analysis.cql.edge_letters import may_match
from lightverb.analysis.cql.query_tree import Test
from lightverb.analysis.index.indexing import RARE
from lightverb.warehouse.files.array_file import Arrays
from lightverb.warehouse.files.parquet import arrow_array

# Up to so many, taking each in turn is quicker than an operation on all.
_FEW_RUNS = 8
_FEW_GROUPS = 16
_FEW_TEXTS = 200


class Column(ABC):
    """Each text has a code, which is its place in `values`. `indexing.py` describes the arrays."""

    def __init__(self, index: Arrays, name: str) -> None:
        self._index, self._name = index, name

    @cached_property
    def values(self) -> pa.Array:
        """In code point order, and then null."""
        return self._index.arrow(f"{self._name}.values")

    @cached_property
    def frequencies(self) -> np.ndarray:
        """The number of tokens that have each code."""
        return self._index.numbers(f"{self._name}.frequencies")

    @property
    @abstractmethod
    def codes(self) -> np.ndarray:
        """Of every token. They are worked out each time, so `codes_at` is far quicker for some."""

    @abstractmethod
    def codes_at(self, tokens: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def all_having(self, codes: np.ndarray) -> np.ndarray:
        """A flag for every token: whether it has one of `codes`."""

    def coded(self) -> Coded:
        return Coded(self.codes, self.values)

    def tokens_with(self, codes: np.ndarray) -> np.ndarray:
        """In order."""
        return self.all_having(codes).nonzero()[0] if len(codes) else np.empty(0, np.int64)

    def having(self, codes: np.ndarray, tokens: np.ndarray) -> np.ndarray:
        return among(self.codes_at(tokens), codes, len(self.values))

    def take(self, tokens: np.ndarray) -> pa.Array:
        return self.values.take(arrow_array(self.codes_at(tokens)))

    def codes_of(self, texts: Sequence[str]) -> np.ndarray:
        """Of those that it has, in order."""
        if len(texts) > _FEW_TEXTS:
            return pl.Series(self.values).is_in(list(texts)).arg_true().to_numpy().astype(np.int64)
        offsets, data = self._buffers
        codes, found = range(len(offsets) - 2), set()

        def encoded(code: int) -> bytes:
            return data[offsets[code] : offsets[code + 1]].tobytes()

        for text in map(str.encode, texts):
            code = bisect_left(codes, text, key=encoded)
            if code in codes and encoded(code) == text:
                found.add(code)
        return np.array(sorted(found), np.int64)

    def candidates(self, test: Test) -> np.ndarray:
        """Codes in order, among which are all that match the test's pattern."""
        has_edges = f"{self._name}.first" in self._index.names
        codes = may_match(test, lambda edge: self._index.numbers(f"{self._name}.{edge}")) if has_edges else None
        return np.arange(len(self.values) - 1) if codes is None else codes

    @cached_property
    def _buffers(self) -> tuple[memoryview, memoryview]:
        _, offsets, data = self.values.buffers()
        return memoryview(offsets).cast("q")[: len(self.values) + 1], memoryview(data or b"")


class _RoleColumn(Column):
    @cached_property
    def _of_role(self) -> np.ndarray:
        return self._index.numbers(f"{self._name}.of_role")

    @property
    def codes(self) -> np.ndarray:
        return self._of_role.take(self._index.numbers("role"))

    def codes_at(self, tokens: np.ndarray) -> np.ndarray:
        return self._of_role.take(self._index.numbers("role").take(tokens))

    def having(self, codes: np.ndarray, tokens: np.ndarray) -> np.ndarray:
        return among(self._of_role, codes, len(self.values)).take(self._index.numbers("role").take(tokens))

    def all_having(self, codes: np.ndarray) -> np.ndarray:
        return _looked_up(among(self._of_role, codes, len(self.values)), self._index.numbers("role"))


class _TypeColumn(Column):
    @cached_property
    def _of_type(self) -> np.ndarray:
        return self._index.numbers(f"{self._name}.of_type")

    @cached_property
    def _frequent(self) -> int:
        """The types below this have no list of their tokens."""
        return bisect_left(self._index.numbers("tokens.bounds"), 1) - 1

    @property
    def codes(self) -> np.ndarray:
        codes = self._of_type.take(self._index.numbers("type"))
        codes[self._index.numbers("rare.tokens")] = self._of_type.take(self._index.numbers("rare.types"))
        return codes

    def codes_at(self, tokens: np.ndarray) -> np.ndarray:
        types = self._index.numbers("type").take(tokens)
        codes = self._of_type.take(types)
        if len(self._of_type) > RARE and (is_rare := types == RARE).any():
            rows = self._index.numbers("rare.tokens").searchsorted(tokens[is_rare])
            codes[is_rare] = self._of_type.take(self._index.numbers("rare.types").take(rows))
        return codes

    def all_having(self, codes: np.ndarray) -> np.ndarray:
        return self._all_of(self._types_with(codes))

    def tokens_with(self, codes: np.ndarray) -> np.ndarray:
        types = self._types_with(codes)
        if len(types) and min(types.tolist()) < self._frequent:
            return self._all_of(types).nonzero()[0]
        tokens = self._in_groups("tokens", types).astype(np.int64)
        tokens.sort()
        return tokens

    def _all_of(self, types: np.ndarray) -> np.ndarray:
        is_wanted = np.zeros(RARE + 1, bool)
        is_wanted[types[types < self._frequent]] = True
        flags = _looked_up(is_wanted, self._index.numbers("type"))
        flags[self._in_groups("tokens", types)] = True
        return flags

    def _types_with(self, codes: np.ndarray) -> np.ndarray:
        if f"{self._name}.types" in self._index.names:
            return self._in_groups(f"{self._name}.types", codes)
        return among(self._of_type, codes, len(self.values)).nonzero()[0]

    def _in_groups(self, name: str, groups: np.ndarray) -> np.ndarray:
        if not len(groups):
            return np.empty(0, np.int64)
        bounds = self._index.numbers(f"{name}.bounds")
        if len(groups) > _FEW_GROUPS:
            return self._index.numbers(name).take(ranges(bounds.take(groups), bounds[1:].take(groups)))
        found = [self._index.stretch(name, bounds.item(group), bounds.item(group + 1)) for group in groups.tolist()]
        return found[0] if len(found) == 1 else np.concatenate(found)


def open_column(index: Arrays, name: str) -> Column:
    return (_RoleColumn if f"{name}.of_role" in index.names else _TypeColumn)(index, name)


def _looked_up(is_wanted: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """`is_wanted[numbers]`. For many numbers, comparing them with a run's ends takes a tenth of the time."""
    edges = np.diff(is_wanted, prepend=False, append=False).nonzero()[0].tolist()
    if len(edges) > 2 * _FEW_RUNS:
        return is_wanted.take(numbers)
    flags = np.zeros(len(numbers), bool)
    for first, end in zip(edges[::2], edges[1::2], strict=True):
        # Unsigned numbers wrap round, so those below the run end up above it.
        flags |= numbers == first if end == first + 1 else numbers - first <= end - 1 - first
    return flags
