"""Where a match can start: not far before the rarest of the tokens that every match has."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lightverb.analysis.arrays import ranges
from lightverb.analysis.cql.query_tree import ANY_TOKEN, AnyOf, Chain, Condition, Either, Labelled, Query, Repeat
from lightverb.analysis.search.tester import Tester

# Longer than any sentence.
_FAR = 2**31
# About how many tokens of its sentence stand before a token.
_USUAL_REACH = 12


class Anchor(NamedTuple):
    """Every match has a token that passes `condition`, from `nearest` to `furthest` tokens after its start."""

    condition: Condition
    nearest: int
    furthest: int


def anchors_of(query: Query) -> Iterator[Anchor]:
    match query:
        case Chain(parts):
            least = most = 0
            for part in parts:
                for own in anchors_of(part):
                    yield Anchor(own.condition, own.nearest + least, min(own.furthest + most, _FAR))
                shortest, longest = _widths(part)
                least, most = least + shortest, most + longest
        case Either(parts):
            firsts = [first for part in parts if (first := next(anchors_of(part), None))]
            if len(firsts) == len(parts):
                conditions, nearest, furthest = zip(*firsts, strict=True)
                yield Anchor(AnyOf(conditions), min(nearest), max(furthest))
        case Repeat(inner, least):
            yield from anchors_of(inner) if least else ()
        case Labelled(_, inner):
            yield from anchors_of(inner)
        case _:
            yield from [Anchor(query, 0, 0)] if query != ANY_TOKEN else []


def possible_starts(
    anchors: Sequence[Anchor], tester: Tester, allowed: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """Tokens in order, and their sentences. `allowed` has a flag a sentence."""

    def cost(anchor: Anchor) -> int:
        return tester.most(anchor.condition) * min(anchor.furthest - anchor.nearest + 1, _USUAL_REACH)

    anchor = min(anchors, key=cost) if len(anchors) > 1 else anchors[0]
    tokens = tester.tokens(anchor.condition)
    sentences = tester.part.sentence_of(tokens)
    if allowed is not None:
        is_allowed = allowed.take(sentences)
        tokens, sentences = tokens.compress(is_allowed), sentences.compress(is_allowed)
    if not anchor.furthest:
        return tokens, sentences
    firsts = np.maximum(tokens - anchor.furthest, tester.part.starts.take(sentences))
    ends = tokens - anchor.nearest + 1
    # A start that is near two anchors is listed once.
    firsts[1:] = np.maximum(firsts[1:], ends[:-1])
    ends = np.maximum(ends, firsts)
    return ranges(firsts, ends), sentences.repeat(ends - firsts)


def _widths(query: Query) -> tuple[int, int]:
    """The fewest tokens that it matches, and the most."""
    match query:
        case Chain(parts) | Either(parts):
            fewest, most = zip(*map(_widths, parts), strict=True)
            return (sum(fewest), sum(most)) if isinstance(query, Chain) else (min(fewest), max(most))
        case Repeat(inner, least, times):
            shortest, longest = _widths(inner)
            return shortest * least, _FAR if times is None else longest * times
        case _:
            return 1, 1
