"""A word's collocates by dependency relation. It serves `word_sketch_with`."""

import re
from typing import Annotated

import numpy as np
import pyarrow as pa
from pydantic import Field

from lightverb.analysis.answer import BATCH_ITEMS, Answer, Wording
from lightverb.analysis.arrays import distinct, pc, ranges, renumbered, sorted_union, summed
from lightverb.analysis.cql import notation
from lightverb.analysis.explore.association import Table
from lightverb.analysis.explore.collocates import Score
from lightverb.analysis.explore.ranking import Ranked
from lightverb.analysis.index.memory import kept
from lightverb.analysis.index.subcorpus import SubcorpusRequest, open_subcorpus
from lightverb.analysis.index.text import TextPart
from lightverb.analysis.index.units import by_document, having_pos, items_of
from lightverb.analysis.search.hits import Hits, Search
from lightverb.analysis.search.links import lines_column
from lightverb.analysis.search.request import word_search, word_test
from lightverb.analysis.search.windows import sentence_tokens
from lightverb.analysis.words import WORD_HELP
from lightverb.warehouse.deadline import time_limit
from lightverb.warehouse.errors import NotFound
from lightverb.warehouse.files.parquet import arrow_array, numpy_array
from lightverb.warehouse.snapshot import Snapshot
from lightverb.warehouse.validation import choices

# `obj` has the word's objects, and `obj_of` the verbs whose object it is.
_ROLES = ("", "_of")


class SketchRequest(SubcorpusRequest, Ranked):
    word: Wording = Field(description=WORD_HELP)
    relation: list[Annotated[str, Field(max_length=200)]] = Field(
        default=[], max_length=200, description="Only these, such as obj or obj_of; by default all but punct."
    )
    sort: Score = "log_dice"
    limit: int = Field(default=10, ge=1, le=BATCH_ITEMS, description="The most rows of each relation.")


class _Edges:
    """Those of a search's hits. A slot is a relation and the word's end of it; a key is a slot and a collocate."""

    def __init__(self, search: Search) -> None:
        self.subcorpus, text = search.subcorpus, search.subcorpus.text
        self._relations = items_of(text, "deprel")
        self.slots = [name + role for name in self._relations.values.to_pylist()[:-1] for role in _ROLES]
        self.total, found, seen = 0, [], []
        for hits in search.hits():
            self.total += len(hits)
            slots, words, documents = self._around(hits)
            values = hits.part.column("word").values
            words, used = renumbered(words, len(values))
            seen.append(values.take(arrow_array(used)))
            found.append((slots, words, documents))
        # Only the words that it meets are numbered, since numbering all takes as long as the rest.
        self.words, numbers = sorted_union(seen)
        self.occurrences = (
            (slots * len(self.words) + own[words], documents)
            for (slots, words, documents), own in zip(found, numbers, strict=False)
        )

    def relation_and_role(self, slot: int) -> tuple[str, int]:
        return self.slots[slot - slot % len(_ROLES)], slot % len(_ROLES)

    def margins(self, slots: np.ndarray, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The edges of the subcorpus that have each of these slots and collocates; and those that have the slot."""
        with_word, in_slot = np.zeros((2, len(slots)), np.int64)
        listed, words = np.unique(words, return_inverse=True)
        texts = self.words.take(listed)
        listed_slots, slot_rows = np.unique(slots, return_inverse=True)
        relation, role = np.divmod(listed_slots, len(_ROLES))
        for part in self.subcorpus.parts():
            keys, counts = part.edge_counts() if self.subcorpus.is_whole else self._counted(part)
            if not (len(keys) and len(slots)):
                continue
            values, relations = part.column("word").values, self._relations.numbers[part.number]
            places = pc.index_in(values[:-1], texts)
            code = np.full(len(texts), -1)
            code[numpy_array(places.drop_null())] = numpy_array(pc.indices_nonzero(places.is_valid()))
            own = relations.searchsorted(relation)
            has_relation, first = relations[own] == relation, (own * len(_ROLES) + role) * len(values)
            bounds = keys.searchsorted(np.stack([first, first + len(values) - 1], axis=1).astype(keys.dtype))
            sums = np.array([counts[start:end].sum(dtype=np.int64) for start, end in bounds.tolist()])
            in_slot += (sums * has_relation)[slot_rows]
            wanted = first[slot_rows] + code[words]
            rows = keys.searchsorted(wanted.astype(keys.dtype)).clip(max=len(keys) - 1)
            with_word += counts[rows] * ((keys[rows] == wanted) & has_relation[slot_rows] & (code[words] >= 0))
        return with_word, in_slot

    def _around(self, hits: Hits) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each edge with a hit at one end: its slot, the code of the word at the other end, and its document."""
        part, is_hit = hits.part, np.zeros(hits.part.tokens, bool)
        is_hit[hits.start] = True
        found = []
        for role, (own, other, dependents) in enumerate(_ends(part, sentence_tokens(hits))):
            edges = np.flatnonzero(is_hit[own])
            slots = self._relations.of_tokens(part, dependents[edges]).astype(np.int64) * len(_ROLES) + role
            found.append(np.stack([slots, other[edges]])[:, slots < len(self.slots)])
        slots, others = np.hstack(found)
        return slots, part.column("word").codes_at(others), part.documents_of(part.sentence_of(others))

    def _counted(self, part: TextPart) -> np.ndarray:
        """`TextPart.edge_counts` for the sentences of the subcorpus."""

        def load() -> np.ndarray:
            words, relations = part.column("word"), part.column("deprel")
            sentences = np.flatnonzero(self.subcorpus.has[part.sentences])
            tokens = ranges(part.starts[sentences], part.starts[sentences + 1])
            keys = [
                (relations.codes_at(dependents).astype(np.int64) * len(_ROLES) + role) * len(words.values)
                + words.codes_at(other)
                for role, (_, other, dependents) in enumerate(_ends(part, tokens))
            ]
            return np.stack(distinct(np.concatenate(keys)))

        return kept((self.subcorpus.text.key, "edges", self.subcorpus.where, part.number), load)


def _ends(part: TextPart, tokens: np.ndarray) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For each role, the edges from these tokens to their heads: the word's end, the other end, and the dependent."""
    offsets = part.heads_at(tokens)
    dependents = tokens[offsets != 0]
    heads = dependents + offsets[offsets != 0]
    return [(heads, dependents, dependents), (dependents, heads, dependents)]


def sketch(snapshot: Snapshot, corpus: str, request: SketchRequest) -> Answer:
    """A word's best collocates in each dependency relation, the commonest relation first."""
    with time_limit(request.time_limit_ms):
        subcorpus = open_subcorpus(snapshot, corpus, request.where)
        search = word_search(subcorpus, request.word)
        edges = _Edges(search)
        if not edges.slots:
            raise NotFound(f"{corpus!r} has no dependency parse, so it has no word sketch. Ask for collocates.")
        if unknown := [name for name in request.relation if name not in edges.slots]:
            raise NotFound(f"{corpus!r} has no relation {unknown[0]!r}. {choices(unknown[0], edges.slots)}")
        found, _, counts = zip(*by_document(subcorpus.text, edges.occurrences), strict=True)
        keys, frequency = summed(found, counts)
        documents = distinct(np.concatenate(found))[1]
        slots, words = np.divmod(keys, len(edges.words))
        r1 = np.bincount(slots, frequency).astype(np.int64)[slots]
        wanted = request.relation or [name for name in edges.slots if name not in ("punct", "punct_of")]
        seen = np.array([name in wanted for name in edges.slots])[slots]
        seen &= having_pos("word", edges.words.take(words), request.pos)
        listed = seen & request.admits(frequency, documents, subcorpus.documents)
        slots, words, frequency, documents, r1 = (own[listed] for own in (slots, words, frequency, documents, r1))
        c1, n = edges.margins(slots, words)
        table = Table(frequency, r1, c1, n, r1 + c1)

        scores = table.score(request.sort)
        groups = [np.flatnonzero(slots == slot) for slot in distinct(slots)[0]]
        groups.sort(key=lambda group: (-r1[group[0]], edges.slots[slots[group[0]]]))
        rows = np.concatenate([np.empty(0, np.int64), *(group[request.page(scores[group])] for group in groups)])
        is_cut, rows = len(rows) > BATCH_ITEMS, rows[:BATCH_ITEMS]
        columns = {
            "relation": pa.array(edges.slots, pa.string()).take(slots[rows]),
            "collocate": edges.words.take(words[rows]).cast(pa.string()),
            "frequency": frequency[rows],
            "documents": documents[rows],
        }
        described = request.described(subcorpus.documents, int(listed.sum()), int(seen.sum() - listed.sum()))
        ends = zip(slots[rows].tolist(), columns["collocate"].to_pylist(), strict=True)
        node = word_test(search)
        queries = (_edge_query(node, *edges.relation_and_role(slot), word) for slot, word in ends)
        lines = lines_column({"query": query, "where": request.where} for query in queries)
        columns |= table.take(rows).columns() | {"lines": lines}
        return search.answer(pa.table(columns), edges.total, described, is_cut)


def _edge_query(node: str, relation: str, is_dependent: int, collocate: str) -> str:
    other = notation.exactly("lempos", collocate)
    head, dependent = (other, node) if is_dependent else (node, other)
    if re.fullmatch(r"[\w:]+", relation):
        return f"[{head}] -{relation}-> [{dependent}]"
    return f"[{head}] --> [{dependent} & {notation.exactly('deprel', relation)}]"
