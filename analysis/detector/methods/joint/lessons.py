"""What labelled sentences teach about each of their candidates."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lightverb.analysis.detector.methods.joint.roles import fits_frame
from lightverb.analysis.detector.methods.joint.scoring import Described
from lightverb.analysis.detector.text.columns import NOWHERE, Columns
from lightverb.analysis.detector.text.folds import by_passage
from lightverb.analysis.detector.text.sentences import Example, PartlyLabelled

FOLDS = 4
# How much a candidate counts that has only the inventory and the parse to label it.
_INFERRED = 0.3


class Labels(NamedTuple):
    is_lvc: np.ndarray
    # How much each candidate counts in training; 0 where nothing says what it is.
    counted: np.ndarray


class Lessons:
    """Each sentence as it is and, so that one model serves both, without its parse."""

    def __init__(self, examples: Sequence[Example], partial: Sequence[PartlyLabelled]) -> None:
        taught = [*(PartlyLabelled(sentence, gold, []) for sentence, gold in examples), *partial]
        views = [(place, view) for place, own in enumerate(taught) for view in own.sentence.views()]
        places = np.array([place for place, _ in views])
        self.text = Columns.of_sentences([view for _, view in views])
        self._folds = np.array(by_passage([Example(own.sentence, own.gold) for own in taught], FOLDS))[places]
        self._is_complete = places < len(examples)
        # For each sentence of `text`, the one that has its parse, if any has.
        self._as_given = np.searchsorted(places, places)
        firsts = list(zip(places.tolist(), self.text.starts.tolist(), strict=False))
        self._accepted = [
            self._key(start + lvc.verb, start + lvc.noun) for at, start in firsts for lvc in taught[at].gold
        ]
        self._refused = [
            self._key(start + verb, start + noun) for at, start in firsts for verb, noun in taught[at].refused
        ]

    def folds(self, tokens: np.ndarray) -> np.ndarray:
        return self._folds[self.text.sentence[tokens]]

    def as_given(self, tokens: np.ndarray) -> np.ndarray:
        """The same tokens where the parse was not taken away."""
        sentence = self.text.sentence[tokens]
        return tokens - self.text.starts[sentence] + self.text.starts[self._as_given[sentence]]

    def accepts(self, verbs: np.ndarray, nouns: np.ndarray) -> np.ndarray:
        return np.isin(self._key(verbs, nouns), np.array(self._accepted))

    def judges(self, verbs: np.ndarray, nouns: np.ndarray) -> np.ndarray:
        """Whether the labels themselves say what a candidate is."""
        return self._is_complete[self.text.sentence[verbs]] | np.isin(
            self._key(verbs, nouns), np.array(self._accepted + self._refused)
        )

    def labels(self, described: Described, roles: np.ndarray) -> Labels:
        """`roles` are by the parse that was given. Where no label judges a candidate, they and the inventory may."""
        found, index, row = described.found, described.index, described.found.frames.row
        is_lvc, is_judged = self.accepts(found.verbs, found.nouns), self.judges(found.verbs, found.nouns)
        has_parse = self.text.parsed[self.text.sentence[self.as_given(found.verbs)]]
        has_role = fits_frame(roles, index.has_marker[row])
        is_sure = index.accepted[row] & ~index.literal[row] & has_role
        is_open = index.accepted[row] & index.literal[row] & has_role
        # An unlisted pair is most often no LVC, unless it is much like those that are.
        doubt = np.where((row == NOWHERE) & has_role, 1 / (1 + np.exp(described.priors)), 1)
        inferred = _INFERRED * doubt * (has_parse & ~is_open)
        # A noun that has its verb is no other verb's, and labels for LVCs alone say nothing of idiom-like ones.
        is_rival = np.isin(found.nouns, found.nouns[is_lvc]) & ~has_parse
        is_unmarked_idiom = self._is_complete[self.text.sentence[found.verbs]] & index.idiom_like[row] & ~is_lvc
        is_unmarked_idiom &= np.where(has_parse, has_role, described.link > 0)
        counted = np.where(is_judged, ~is_unmarked_idiom, np.where(is_rival, _INFERRED, inferred))
        return Labels(np.where(is_judged, is_lvc, is_sure), counted)

    def _key(self, verbs: np.ndarray | int, nouns: np.ndarray | int) -> np.ndarray | int:
        return verbs * len(self.text) + nouns
