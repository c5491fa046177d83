"""Runs a query over a part: a position automaton (Glushkov's), stepped from every start at once."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from lightverb.analysis.arrays import distinct
from lightverb.analysis.cql.query_tree import AnyOf, Chain, Condition, Either, Labelled, Query, Repeat
from lightverb.analysis.search.anchors import Anchor, anchors_of, possible_starts
from lightverb.analysis.search.tester import Tester
from lightverb.warehouse.deadline import check_time

# Over all states at once, which bounds the memory of a query with many.
_HELD_STARTS = 2**22


class _Piece(NamedTuple):
    first: frozenset[int]
    last: frozenset[int]
    may_be_empty: bool


_NOTHING = _Piece(frozenset(), frozenset(), True)


class Automaton:
    """A state is one token test of the query, with its repetitions written out."""

    def __init__(self, query: Query) -> None:
        self.conditions: list[Condition] = []
        self.following: list[set[int]] = []
        self.labels: dict[str, list[int]] = {}
        self.first, self.last, _ = self._add(query)
        first = tuple(dict.fromkeys(self.conditions[state] for state in sorted(self.first)))
        # What the first token of any match passes.
        self.opening: Condition = first[0] if len(first) == 1 else AnyOf(first)
        self.anchors = list(dict.fromkeys([Anchor(self.opening, 0, 0), *anchors_of(query)]))
        # Whether a match is just one token for each state in turn.
        parts = query.parts if isinstance(query, Chain) else (query,)
        self.is_chain = all(isinstance(part, Condition | Labelled) for part in parts)

    def _add(self, query: Query) -> _Piece:
        match query:
            case Chain(parts):
                return reduce(self._then, map(self._add, parts))
            case Labelled(label, inner):
                self.labels.setdefault(label, []).append(len(self.conditions))
                return self._add(inner)
            case Either(parts):
                first, last, may_be_empty = zip(*map(self._add, parts), strict=True)
                return _Piece(frozenset().union(*first), frozenset().union(*last), any(may_be_empty))
            case Repeat(inner, least, None):
                copies = [self._add(inner) for _ in range(max(least, 1))]
                self._then(copies[-1], copies[-1])
                whole = reduce(self._then, copies)
                return whole._replace(may_be_empty=whole.may_be_empty or least == 0)
            case Repeat(inner, least, most):
                # Nested as (x (x)?)?, which has one way to match any number of them.
                optional = _NOTHING
                for _ in range((most or 0) - least):
                    optional = self._then(self._add(inner), optional)._replace(may_be_empty=True)
                return reduce(self._then, [*(self._add(inner) for _ in range(least)), optional])
            case _:
                self.conditions.append(query)
                self.following.append(set())
                state = frozenset([len(self.conditions) - 1])
                return _Piece(state, state, False)

    def _then(self, one: _Piece, other: _Piece) -> _Piece:
        for state in one.last:
            self.following[state] |= other.first
        return _Piece(
            one.first | other.first if one.may_be_empty else one.first,
            one.last | other.last if other.may_be_empty else other.last,
            one.may_be_empty and other.may_be_empty,
        )


def find_matches(
    automaton: Automaton, tester: Tester, allowed: np.ndarray | None, longest: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each match's first token, the token after its last, and its sentence. `allowed` has a flag a sentence.

    As in CQP, a start has one match, and of the shortest matches that end at one token the first is kept.
    A longest match is dropped if it lies anywhere within an earlier one.
    """
    if automaton.is_chain:
        return _chain_matches(automaton.conditions, tester, allowed)
    starts, sentences = possible_starts(automaton.anchors, tester, allowed)
    if not len(starts):
        return starts, starts, sentences

    room, step = tester.part.starts[1:].take(sentences) - starts, _HELD_STARTS // len(automaton.conditions)
    some = (slice(at, at + step) for at in range(0, len(starts), step))
    lengths = np.concatenate([_lengths(automaton, tester, starts[own], room[own], longest) for own in some])
    found = (lengths > 0).nonzero()[0]
    ends = starts.take(found) + lengths.take(found)
    reach = np.maximum.accumulate(np.concatenate([[0], ends]))[:-1]
    if longest or (ends >= reach).all():
        kept = (ends > reach).nonzero()[0]
    else:
        kept = np.sort(np.unique(ends, return_index=True)[1])
    found = found.take(kept)
    return starts.take(found), ends.take(kept), sentences.take(found)


def labelled_tokens(
    automaton: Automaton, tester: Tester, starts: np.ndarray, ends: np.ndarray, label: str
) -> np.ndarray:
    """The token that has the label in each match, or -1. Where it is open, earlier repetitions take all they can."""
    walked = []
    waiting = dict.fromkeys(automaton.first, np.arange(len(starts)))
    while waiting:
        walked.append(_entered(automaton, tester, waiting, starts + len(walked)))
        going_on = {state: alive[starts[alive] + len(walked) < ends[alive]] for state, alive in walked[-1].items()}
        waiting = dict(_handed_on(automaton, going_on))
    # Back from each match's end, by one path.
    finished = len(automaton.conditions)
    states, tokens = np.full(len(starts), finished), np.full(len(starts), -1)
    for offset, entered in reversed(list(enumerate(walked))):
        later = states.copy()
        for state in sorted(entered, reverse=True):
            leads_to = [*automaton.following[state], *([finished] if state in automaton.last else [])]
            states[entered[state][np.isin(later[entered[state]], leads_to)]] = state
        has_label = np.isin(states, automaton.labels[label]) & (tokens < 0)
        tokens[has_label] = starts[has_label] + offset
    return tokens


def _chain_matches(
    conditions: Sequence[Condition], tester: Tester, allowed: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """No automaton is needed, and the rarest tokens can be tested first."""
    part, length = tester.part, len(conditions)
    if length == 1:
        starts = tester.tokens(conditions[0])
    else:
        rarest, *others = sorted(range(length), key=lambda place: tester.most(conditions[place]))
        starts = tester.tokens(conditions[rarest]) - rarest
        starts = starts[starts.searchsorted(0) : starts.searchsorted(part.tokens - length, "right")]
        for place in others:
            starts = starts.compress(tester.passes(conditions[place], starts + place))
    sentences = part.sentence_of(starts)
    if length > 1 or allowed is not None:
        stays = starts + length <= part.starts[1:].take(sentences)
        stays &= allowed is None or allowed.take(sentences)
        starts, sentences = starts.compress(stays), sentences.compress(stays)
    return starts, starts + length, sentences


def _entered(
    automaton: Automaton, tester: Tester, waiting: dict[int, np.ndarray], tokens: np.ndarray
) -> dict[int, np.ndarray]:
    """For each state, those of its waiting starts whose next token, among `tokens`, passes its test."""
    check_time()
    return {
        state: alive.compress(tester.passes(automaton.conditions[state], tokens.take(alive)))
        for state, alive in waiting.items()
    }


def _lengths(automaton: Automaton, tester: Tester, starts: np.ndarray, room: np.ndarray, longest: bool) -> np.ndarray:
    """Of the match from each start; 0 where there is none. `room` is the tokens left in its sentence."""
    lengths = np.zeros(len(starts), np.int64)
    # For each state, the starts that may enter it with the next token.
    waiting = dict.fromkeys(automaton.first, np.arange(len(starts)))
    length = 0
    while waiting:
        entered = _entered(automaton, tester, waiting, starts + length)
        length += 1
        for state in automaton.last.intersection(entered):
            lengths[entered[state]] = length
        for state, alive in entered.items():
            if automaton.following[state]:
                goes_on = room.take(alive) > length
                entered[state] = alive.compress(goes_on if longest else goes_on & (lengths.take(alive) == 0))
        waiting = dict(_handed_on(automaton, entered))
    return lengths


def _handed_on(automaton: Automaton, entered: dict[int, np.ndarray]) -> Iterator[tuple[int, np.ndarray]]:
    arriving: dict[int, list[np.ndarray]] = {}
    for state, alive in entered.items():
        for following in automaton.following[state] if len(alive) else ():
            arriving.setdefault(following, []).append(alive)
    for state, sources in arriving.items():
        yield state, reduce(_union, sources)


def _union(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    check_time()
    return distinct(np.concatenate([one, other]))[0]
