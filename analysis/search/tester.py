"""Applies a query's conditions to the tokens of one part. A test looks at each distinct value once at most."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import chain
from operator import attrgetter

import numpy as np
import polars as pl
import pyarrow as pa

from lightverb.analysis.arrays import distinct
from lightverb.analysis.cql.patterns import matching
from lightverb.analysis.cql.query_tree import AllOf, AnyOf, Condition, Not, Test
from lightverb.analysis.index.columns import Column
from lightverb.analysis.index.text import Text, TextPart
from lightverb.analysis.index.units import TokenUnit, items_of
from lightverb.warehouse.deadline import check_time
from lightverb.warehouse.files.parquet import arrow_array

# Where over one token in so many may pass, looking at all is quicker than joining lists of them.
_DENSE = 16
_BATCH_VALUES = 2**13
# So many parts have about as many words between them as a large corpus has distinct ones.
_FEW_PARTS = 3


class Patterns:
    """The values that match a search's regular expressions. Several parts' go in one call, which is itself costly."""

    def __init__(self, parts: Iterable[TextPart], text: Text | None = None) -> None:
        self._parts, self._text = list(parts), text
        self._matched: dict[tuple[Test, int], np.ndarray] = {}
        self._begun: set[Test] = set()

    def codes(self, test: Test, part: TextPart) -> np.ndarray:
        if test not in self._begun:
            self._begun.add(test)
            self._match_in_corpus(test, part)
        if (test, part.number) not in self._matched:
            later = self._parts[bisect_right(self._parts, part.number, key=attrgetter("number")) :]
            self._match(test, chain([part], (other for other in later if (test, other.number) not in self._matched)))
        return self._matched[test, part.number]

    def _match_in_corpus(self, test: Test, part: TextPart) -> None:
        """Where it must see every word, a corpus's list spares it those that parts share.

        Making that list costs about three such searches, so a process makes it for its second.
        """
        column = part.column(test.column)
        if not self._text or test.column not in ("form", "lemma", "word") or len(self._parts) <= _FEW_PARTS:
            return
        if len(column.candidates(test)) < len(column.values) - 1:
            return
        self._text.scans[test.column] += 1
        if self._text.scans[test.column] > 1:
            items = items_of(self._text, test.column)
            flags = _passing(test, items.values)
            for own in self._parts:
                self._matched[test, own.number] = flags.take(items.numbers[own.number][:-1]).nonzero()[0]

    def _match(self, test: Test, parts: Iterable[TextPart]) -> None:
        """In the first of `parts`, and in as many more as make a batch."""
        candidates, texts, size = {}, [], 0
        for part in parts:
            column = part.column(test.column)
            candidates[part.number] = column.candidates(test)
            texts.append(column.values.take(arrow_array(candidates[part.number])))
            if (size := size + len(texts[-1])) > _BATCH_VALUES:
                break
        flags, start = _passing(test, pa.concat_arrays(texts)), 0
        for number, codes in candidates.items():
            self._matched[test, number] = codes.compress(flags[start : (start := start + len(codes))])


def _passing(test: Test, values: pa.Array) -> np.ndarray:
    return matching(test.respelling.of_values(pl.Series(values)), test.pattern or "", test.ignore_case)


class Tester:
    def __init__(self, part: TextPart, patterns: Patterns | None = None) -> None:
        self.part, self._patterns = part, patterns or Patterns([part])
        self._resolved: dict[Test, tuple[Column, np.ndarray]] = {}

    def codes(self, test: Test) -> np.ndarray:
        """Of the values that pass."""
        return self._resolve(test)[1]

    def passes(self, condition: Condition, tokens: np.ndarray | None = None) -> np.ndarray:
        """A flag for each of `tokens`, or else for every token."""
        if isinstance(condition, Test):
            check_time()
            column, codes = self._resolve(condition)
            return column.all_having(codes) if tokens is None else column.having(codes, tokens)
        if isinstance(condition, Not):
            return ~self.passes(condition.inner, tokens)
        if not condition.parts:
            return np.ones(self.part.tokens if tokens is None else len(tokens), bool)
        flags = (self.passes(part, tokens) for part in condition.parts)
        return reduce(np.logical_and if isinstance(condition, AllOf) else np.logical_or, flags)

    def tokens(self, condition: Condition) -> np.ndarray:
        """All that pass, in order."""
        if isinstance(condition, Test):
            column, codes = self._resolve(condition)
            return column.tokens_with(codes)
        if isinstance(condition, Not) or not condition.parts or self.most(condition) * _DENSE > self.part.tokens:
            return self.passes(condition).nonzero()[0]
        if isinstance(condition, AnyOf):
            return distinct(np.concatenate([self.tokens(part) for part in condition.parts]))[0]
        rarest, *others = sorted(condition.parts, key=self.most)
        tokens = self.tokens(rarest)
        return tokens.compress(self.passes(AllOf(tuple(others)), tokens))

    def most(self, condition: Condition) -> int:
        """No more tokens than this pass."""
        if isinstance(condition, Test):
            column, codes = self._resolve(condition)
            return int(column.frequencies.take(codes).sum())
        if isinstance(condition, Not):
            return self.part.tokens - (self.most(condition.inner) if isinstance(condition.inner, Test) else 0)
        counts = map(self.most, condition.parts)
        return sum(counts) if isinstance(condition, AnyOf) else min(counts, default=self.part.tokens)

    def _resolve(self, test: Test) -> tuple[Column, np.ndarray]:
        if not (resolved := self._resolved.get(test)):
            column = self.part.column(test.column)
            codes = column.codes_of(test.literals) if test.pattern is None else self._patterns.codes(test, self.part)
            resolved = self._resolved[test] = column, codes
        return resolved


def list_values(text: Text, column: TokenUnit) -> None:
    """Makes now the corpus's list that regular expressions would else get at their second scan of a column."""
    if len(list(text.parts())) > _FEW_PARTS:
        items_of(text, column)
        text.scans[column] += 1


def testers(text: Text) -> Iterator[Tester]:
    """One for each part."""
    patterns = Patterns(text.parts(), text)
    return (Tester(part, patterns) for part in text.parts())


def occurs(text: Text, test: Test) -> bool:
    return any(len(tester.codes(test)) for tester in testers(text))
