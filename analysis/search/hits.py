"""Runs a search over the parts of a subcorpus, and says why it finds nothing where it does."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, get_args

import numpy as np
import pyarrow as pa

from lightverb.analysis.answer import Answer
from lightverb.analysis.arrays import distinct, ranges
from lightverb.analysis.cql.query_tree import Query, Test, Tree, labels_of, tests_of
from lightverb.analysis.index.instances import instances_of
from lightverb.analysis.index.subcorpus import Subcorpus
from lightverb.analysis.index.text import TextPart
from lightverb.analysis.search.matcher import Automaton, find_matches, labelled_tokens
from lightverb.analysis.search.tester import Patterns, Tester, occurs
from lightverb.analysis.search.trees import find_trees
from lightverb.warehouse.language.profile import Relation


@dataclass(frozen=True)
class Hits:
    """Of one part, in the order of their tokens. `end` is the token after the last."""

    part: TextPart
    start: np.ndarray
    end: np.ndarray
    sentence: np.ndarray
    # Their rows among the part's instances, if they are instances.
    instance: np.ndarray | None = None
    # Where not all tokens from start to end are matched: a row for each word of a tree, or for the verb and the noun.
    words: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.start)

    def take(self, rows: np.ndarray) -> "Hits":
        instance = None if self.instance is None else self.instance[rows]
        words = None if self.words is None else self.words[:, rows]
        return Hits(self.part, self.start[rows], self.end[rows], self.sentence[rows], instance, words)

    @cached_property
    def in_corpus(self) -> np.ndarray:
        """Their sentences among those of the whole corpus."""
        return self.sentence + self.part.sentences.start

    @property
    def documents(self) -> np.ndarray:
        return self.part.documents_of(self.sentence)

    def tokens(self) -> np.ndarray:
        """All that are matched, once each."""
        if self.words is not None:
            return distinct(self.words.ravel())[0]
        # A hit may overlap an earlier one, or lie within it.
        reach = np.maximum.accumulate(self.end)
        return ranges(np.maximum(self.start, np.concatenate([[0], reach[:-1]])), reach)


@dataclass
class Search:
    subcorpus: Subcorpus
    # What was made of the request.
    described: dict[str, Any]
    query: Query | Tree | None = None
    longest: bool = False
    # For instances: the values that each column may have.
    wanted: dict[str, Sequence[str | None]] = field(default_factory=dict)
    detected: bool = False
    notes: list[str] = field(default_factory=list)
    # Makes of a part's hits those that are reported.
    refine: Callable[[Hits], Hits] = lambda hits: hits

    def __post_init__(self) -> None:
        self._automaton = Automaton(self.query) if isinstance(self.query, Query) else None
        self._patterns = Patterns(self.subcorpus.parts(), self.subcorpus.text)
        self.labels = list(dict.fromkeys(labels_of(self.query))) if self.query else ["verb", "noun"]

    def hits(self) -> Iterator[Hits]:
        return (hits for hits in map(self.hits_in, self.subcorpus.parts()) if len(hits))

    def hits_in(self, part: TextPart) -> Hits:
        return self.refine(self._found_in(part))

    def labelled(self, hits: Hits, label: str) -> np.ndarray:
        """The token of each hit that has one of `labels`, or -1."""
        if self._automaton:
            return labelled_tokens(self._automaton, Tester(hits.part, self._patterns), hits.start, hits.end, label)
        rows = [word.label for word in self.query.words()] if isinstance(self.query, Tree) else self.labels
        assert hits.words is not None
        return hits.words[rows.index(label)]

    def _found_in(self, part: TextPart) -> Hits:
        allowed = None if self.subcorpus.is_whole else self.subcorpus.has[part.sentences]
        if self._automaton:
            return Hits(part, *find_matches(self._automaton, Tester(part, self._patterns), allowed, self.longest))
        if isinstance(self.query, Tree):
            rows, words = None, find_trees(self.query, Tester(part, self._patterns), allowed)
        else:
            found = instances_of(self.subcorpus.text, part, self.detected)
            rows = found.rows_having(self.wanted)
            if not len(rows):
                return Hits(part, rows, rows, rows, rows, found.words(rows))
            rows = found.in_order(rows if allowed is None else rows.compress(allowed.take(found.sentences(rows))))
            words = found.words(rows)
        return Hits(part, words.min(axis=0), words.max(axis=0) + 1, part.sentence_of(words[0]), rows, words)

    def answer(self, rows: pa.Table, total: int, settings: dict[str, Any], truncated: bool = False) -> Answer:
        """With what was sought, and how often it was found."""
        rate = {"total": total, "per_million": 1e6 * total / self.subcorpus.tokens}
        settings = self.subcorpus.described() | self.described | rate | settings
        return Answer(self.subcorpus.text.snapshot.id, rows, settings, truncated, self._notes(total))

    def _notes(self, total: int) -> list[str]:
        notes = [*self.subcorpus.notes, *self.notes]
        if not total and isinstance(self.query, Tree) and not occurs(self.subcorpus.text, Test("head", ("0",))):
            notes.append(f"{self.subcorpus.text.corpus!r} has no dependency parse. Search for a sequence of tokens.")
        elif not total and self.query is not None:
            absent = (test for test in dict.fromkeys(tests_of(self.query)) if not occurs(self.subcorpus.text, test))
            notes += [f"No token has {test.written}.{_hint(test)}" for test in absent if test.written]
        elif not total and "relation" in self.wanted:
            notes += self._in_other_relations()
        if not total and self.detected and "VID" not in self.wanted.get("category", ["VID"]):
            idioms = sum(map(len, replace(self, wanted=self.wanted | {"category": ["VID"]}).hits()))
            notes += [f"Idiom-like LVCs are left out, and category=VID finds {idioms:,}."] if idioms else []
        return notes

    def _in_other_relations(self) -> list[str]:
        """take into account has no hits as an object, which must not pass for none at all."""
        counts = {
            relation: sum(map(len, replace(self, wanted=self.wanted | {"relation": [relation]}).hits()))
            for relation in get_args(Relation)
            if relation not in self.wanted["relation"]
        }
        found = ", ".join(f"relation={relation} finds {count:,}" for relation, count in counts.items() if count)
        return [f"There is none as {' or '.join(map(str, self.wanted['relation']))}, but {found}."] if found else []


_HINTS = {
    "pos": " pos holds Universal tags, such as NOUN; the corpus's own tags are in tag.",
    "xpos": " tag holds the corpus's own tags; the Universal ones, such as NOUN, are in pos.",
    "deprel": " A relation must match the whole, so obl.* is needed for obl:tmod.",
    "feats": ' A value must match the whole, as ".*Number=Plur.*" does.',
    "form": " word is the form as written; %c after the value ignores case.",
}


def _hint(test: Test) -> str:
    if " " in test.written:
        return " A value matches one token. For a phrase, leave out the quotes, or quote each word."
    return _HINTS.get(test.column, "")
