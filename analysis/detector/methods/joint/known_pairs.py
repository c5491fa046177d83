"""The pairs that a model knows beforehand, and which of a pair's frames a sentence has."""

from collections.abc import Iterable, Sequence
from itertools import starmap
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from lightverb.analysis.arrays import ranges
from lightverb.analysis.detector.features.sources import FeatureSources
from lightverb.analysis.detector.learners.hashed import mixed, text_hash, text_hashes
from lightverb.analysis.detector.text.columns import NOWHERE, Columns
from lightverb.analysis.detector.text.sentences import feature_in
from lightverb.warehouse.language.inventory import INVENTORY, REFUSED, Category

# Where a particle may stand from its verb, the likeliest place first.
_PARTICLE_STEPS = (1, 2, -1, 3, -2, 4, 5, -3)
_MARKER_REACH = 6
_ENDS_PHRASE = frozenset({"VERB", "AUX", "SCONJ", ""})


class KnownPair(NamedTuple):
    """A row of an inventory, with the verb's stem, and the empty text for an empty cell."""

    verb: str
    noun: str
    category: Category | Literal["none"]
    particle: str = ""
    marker: str = ""
    determiner: str = ""
    number: str = ""
    preposition: str = ""
    literal: bool = False
    # Whether it is the user's own, and so overrules what was learnt.
    imposed: bool = False

    @property
    def key(self) -> tuple[str, ...]:
        return self.verb, self.noun, self.particle, self.marker


def known_pairs(inventory: pl.DataFrame, sources: FeatureSources) -> list[KnownPair]:
    stem, columns = sources.stem, [name for name in KnownPair._fields if name in INVENTORY]
    pairs: dict[tuple[str, ...], KnownPair] = {}
    for row in starmap(KnownPair, inventory.select(columns).fill_null("").rows()):
        spellings = [row._replace(verb=stem(row.verb))]
        if row.particle and sources.syntax.particles_join == "prefix":
            spellings.append(
                row._replace(verb=stem(sources.syntax.join_particles(row.verb, row.particle)), particle="")
            )
        for pair in spellings:
            # Stems bring some verbs together, and then the accepted pair stands.
            if pair.key not in pairs or pairs[pair.key].category == REFUSED:
                pairs[pair.key] = pair
    return list(pairs.values())


def merged(pairs: Sequence[KnownPair], newer: Sequence[KnownPair]) -> list[KnownPair]:
    return list({pair.key: pair for pair in (*pairs, *newer)}.values())


def pair_hashes(verbs: np.ndarray, nouns: np.ndarray) -> np.ndarray:
    return mixed("pair", verbs, nouns)


class Frames(NamedTuple):
    """For each candidate. Where no known pair fits it, `row` is NOWHERE, as is a word that it does not have."""

    row: np.ndarray
    particle: np.ndarray
    marker: np.ndarray


class PairIndex:
    """Its arrays have an entry for each of `pairs`, and then one for NOWHERE."""

    def __init__(self, pairs: Sequence[KnownPair]) -> None:
        self.pairs = pairs
        verb, noun, category, particle, marker, determiner, number, preposition, literal, imposed = zip(
            *pairs, KnownPair("", "", REFUSED), strict=True
        )
        self.accepted = np.array(category) != REFUSED
        self.imposed = np.array(imposed)
        self.idiom_like = np.array(category) == "VID"
        self.literal, self.has_particle, self.has_marker = (
            np.array([*map(bool, own)]) for own in (literal, particle, marker)
        )
        self.determiner, self.number, self.preposition = map(text_hashes, (determiner, number, preposition))
        self._particle, self._is_case = text_hashes(particle), np.array([own[:1].isupper() for own in marker])
        # Of a marker of several words, such as *out of*, the last is looked for.
        self._marker = text_hashes(own.rpartition(" ")[2] for own in marker)
        self.marker_words = np.array([own.count(" ") + 1 for own in marker])
        self._particles = frozenset(particle) - {""}
        self.verbs = frozenset(pair.verb for pair in pairs if pair.category != REFUSED)
        self.nouns = frozenset(pair.noun for pair in pairs if pair.category != REFUSED)
        hashes = pair_hashes(text_hashes(verb), text_hashes(noun))
        self.accepted_hashes = np.unique(hashes[self.accepted])
        self._order = np.argsort(hashes[:-1], kind="stable")
        self._sorted = hashes[self._order]

    def frames(self, text: Columns, verbs: np.ndarray, nouns: np.ndarray, hashes: np.ndarray) -> Frames:
        """Of the rows that a candidate fits, that with most words: *take into account* before *take account*."""
        first, last = np.searchsorted(self._sorted, hashes), np.searchsorted(self._sorted, hashes, "right")
        owner, row = np.repeat(np.arange(len(verbs)), last - first), self._order[ranges(first, last)]
        verb, noun = verbs[owner], nouns[owner]
        particle = self._find_particle(text, verb, row)
        marker, case = self._find_marker(text, verb, noun, row), text.feats.derived(case_of, noun)
        has_case = self._is_case[row] & (case == self._marker[row])
        # Without features the case cannot be told, and the noun's ending is left to the weights.
        may_have_case = self._is_case[row] & (case == text_hash("")) & self.accepted[row]
        following = text.beside(verb, 1)
        has_other_particle = text.lemmas.among(self._particles)[following] & ~text.pos.among({"ADJ", "NOUN"})[following]
        fits = np.where(self.has_particle[row], particle != NOWHERE, ~has_other_particle | (following == marker))
        fits &= ~self.has_marker[row] | (marker != NOWHERE) | has_case | may_have_case
        rank = 4 * (particle != NOWHERE) + 4 * ((marker != NOWHERE) | has_case) + 2 * self.accepted[row] - may_have_case
        fitting = np.flatnonzero(fits)
        fitting = fitting[np.lexsort((-rank[fitting], owner[fitting]))]
        owners, best = np.unique(owner[fitting], return_index=True)
        found = np.full((3, len(verbs)), NOWHERE)
        found[:, owners] = np.stack([row, particle, marker])[:, fitting[best]]
        return Frames(*found)

    def _find_particle(self, text: Columns, verb: np.ndarray, row: np.ndarray) -> np.ndarray:
        found, wanting = np.full(len(row), NOWHERE), np.flatnonzero(self.has_particle[row])
        places = (text.beside(verb[wanting], step) for step in _PARTICLE_STEPS)
        found[wanting] = _first_with(text, self._particle[row[wanting]], places)
        return found

    def _find_marker(self, text: Columns, verb: np.ndarray, noun: np.ndarray, row: np.ndarray) -> np.ndarray:
        found, wanting = np.full(len(row), NOWHERE), np.flatnonzero(self.has_marker[row] & ~self._is_case[row])
        verb, noun, marker = verb[wanting], noun[wanting], self._marker[row[wanting]]
        stops, before = text.pos.among({"ADP", *_ENDS_PHRASE}), text.beside(noun, -1)
        for _ in range(_MARKER_REACH):
            before = np.where(stops[before] | (text.lemmas[before] == marker), before, text.beside(before, -1))
        # A postposition, and a preposition that is left behind: *the conclusion she came to*.
        postposition = np.where(text.beside(noun, 2) == verb, text.beside(noun, 1), NOWHERE)
        stranded = np.where(noun < verb, text.beside(verb, 1), NOWHERE)
        found[wanting] = _first_with(text, marker, (before, postposition, stranded))
        return found


def case_of(feats: str) -> str:
    return feature_in(feats, "Case")


def _first_with(text: Columns, lemmas: np.ndarray, places: Iterable[np.ndarray]) -> np.ndarray:
    found = np.full(len(lemmas), NOWHERE)
    for tokens in places:
        found = np.where((found == NOWHERE) & (text.lemmas[tokens] == lemmas), tokens, found)
    return found
