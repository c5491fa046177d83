"""What can be said of a pair out of context: its record in training, and how like the known LVCs it is."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import log1p

import numpy as np

from lightverb.analysis.detector.features.sources import FeatureSources
from lightverb.analysis.detector.learners.hashed import text_hashes
from lightverb.analysis.detector.learners.linear import Design
from lightverb.analysis.detector.methods.joint.candidates import Candidates
from lightverb.analysis.detector.methods.joint.known_pairs import KnownPair
from lightverb.analysis.detector.methods.pair_features import WordScorer, word_features
from lightverb.analysis.detector.methods.track_record import TrackRecord, record_keys
from lightverb.warehouse.language.inventory import REFUSED

Pair = tuple[str, str]
RECORD_WIDTH = 9
_FOLDS, _PENALTY = 4, 1.5


def distinct_pairs(found: Candidates) -> tuple[list[Pair], np.ndarray]:
    """And each candidate's place among them."""
    _, firsts, places = np.unique(found.hashes, return_index=True, return_inverse=True)
    return found[firsts].keys(), places


class PairFacts:
    def __init__(self, record: TrackRecord, word_weights: Mapping[str, float], sources: FeatureSources) -> None:
        self._record, self._words = record, WordScorer(word_weights, sources)
        self._uses_record = "lists" in sources.groups
        self._of_key = lru_cache(2**17)(self._describe)

    def priors(self, found: Candidates) -> np.ndarray:
        """The log odds that each pair is an LVC, going by its verb and by what kind of noun it has."""
        pairs, places = distinct_pairs(found)
        return self._words.scores(pairs)[places]

    def records(self, found: Candidates) -> np.ndarray:
        """Hits, misses and their rate, for the pair, its verb and its noun."""
        pairs, places = distinct_pairs(found)
        numbers = [number for pair in pairs for key in record_keys(*pair) for number in self._of_key(key)]
        return np.array(numbers, float).reshape(len(pairs), RECORD_WIDTH)[places] * self._uses_record

    def _describe(self, key: str) -> tuple[float, float, float]:
        return log1p(self._record.hits[key]), log1p(self._record.misses[key]), self._record.rate(key)


def learn_priors(
    listed: Sequence[KnownPair], record: TrackRecord, found: Candidates, sources: FeatureSources
) -> tuple[dict[str, float], np.ndarray]:
    """The weights of `word_features`, and each candidate's prior by weights that its own pair had no part in."""
    taught: dict[Pair, float] = {}
    for key in sorted(record.hits.keys() | record.misses.keys()):
        verb, noun = key.split("\t")
        if verb and noun:
            taught[verb, noun] = min(1, 2 * record.hits[key] / (record.hits[key] + record.misses[key]))
    for pair in listed:
        if pair.category != "VID" and not pair.particle:
            taught[pair.verb, pair.noun] = max(taught.get((pair.verb, pair.noun), 0), pair.category != REFUSED)
    pairs, labels = [*taught], np.array([*taught.values()], float)
    design = Design([()] * len(pairs), (word_features(*pair, sources) for pair in pairs), range(len(pairs)))
    asked, places = distinct_pairs(found)
    folds, asked_folds = (text_hashes(map("\t".join, own)) % _FOLDS for own in (pairs, asked))

    def fitted(rows: np.ndarray | None) -> dict[str, float]:
        return design.tables(design.fit(labels, _PENALTY, rows), least=0.02)[1]

    by_fold = [WordScorer(fitted(folds != fold), sources).scores(asked) for fold in range(_FOLDS)]
    priors = np.choose(asked_folds.astype(np.intp), by_fold)
    return fitted(None), priors[places]
