"""Finds the words of a study's pairs in a space."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from lightverb.analysis.study.pairs import StudyPair
from lightverb.analysis.vectors.space import Space
from lightverb.analysis.words import Word, split_word

ROLES = {"light_verb": "VERB", "noun": "NOUN", "full_verb": "VERB"}


class FoundPair(NamedTuple):
    """A pair's light verb, noun and full verb."""

    words: Sequence[Word]
    rows: Sequence[int]
    categories: dict[str, str]


def find_pairs(space: Space, pairs: Sequence[StudyPair]) -> tuple[list[FoundPair], pl.DataFrame]:
    """The pairs whose three words have vectors; and the others, each with the reason."""
    typed = [_with_pos(getattr(pair, role), pos) for pair in pairs for role, pos in ROLES.items()]
    words, rows = space.find(typed)
    scored: dict[tuple[str, ...], FoundPair] = {}
    unscored = []
    for index, pair in enumerate(pairs):
        own = slice(3 * index, 3 * index + 3)
        found = FoundPair(words[own], rows[own].tolist(), pair.categories)
        faults = [_fault(space, *word) for word in zip(ROLES, found.words, found.rows, strict=True)]
        key = tuple(word.name for word in found.words)
        if reason := "; ".join(filter(None, faults)) or (key in scored and "it repeats an earlier pair"):
            unscored.append((pair.light_verb, pair.noun, pair.full_verb, reason))
        else:
            scored[key] = found
    return list(scored.values()), pl.DataFrame(unscored, dict.fromkeys([*ROLES, "reason"], pl.String), orient="row")


def _with_pos(typed: str, pos: str) -> str:
    """The column gives the part of speech: a bare `kiss` would mean the commoner of noun and verb."""
    typed = " ".join(typed.split())
    return typed if not typed or split_word(typed)[1] else f"{typed}_{pos}"


def _fault(space: Space, role: str, word: Word, row: int) -> str | None:
    if not word.typed:
        return f"its {role} is empty"
    if row < 0:
        return f"{word.name} has no vector: {space.why_unknown(word)}"
    return None if space.norms[row] else f"{word.name} has a vector of zeros"


def construction_names(pair: FoundPair) -> tuple[str, str]:
    """Of the light verb construction and of the full verb."""
    light, noun, full = (word.lemma for word in pair.words)
    return f"{light} {noun}", full
