"""How a parse links a noun to a verb, whether or not the two form an LVC."""

from enum import IntEnum
from functools import cached_property

import numpy as np

from lightverb.analysis.detector.text.columns import NOWHERE, Columns
from lightverb.analysis.detector.text.sentences import COMPLEMENTS


class Role(IntEnum):
    NONE = 0
    OBLIQUE = 1
    # From here on, the noun is the verb's object in meaning.
    RELATIVE = 2
    PASSIVE = 3
    OBJECT = 4


_OBJECTS = frozenset({"obj", "obj:lvc", "compound:lvc"})
_CLAUSES = frozenset({"acl", "acl:relcl", "amod"})


def fits_frame(roles: np.ndarray, has_marker: np.ndarray) -> np.ndarray:
    """Whether the parse links each noun as its frame wants: an oblique if that has a marker, else an object."""
    return np.where(has_marker, (roles == Role.OBLIQUE) | (roles == Role.RELATIVE), roles > Role.OBLIQUE)


class Roles:
    def __init__(self, text: Columns, quantity_nouns: frozenset[str]) -> None:
        self._text, self._quantity_nouns = text, quantity_nouns

    def __call__(self, verbs: np.ndarray, nouns: np.ndarray) -> np.ndarray:
        text, deprels = self._text, self._text.deprels
        if not text.parsed.any():
            return np.zeros(len(verbs), np.int64)
        # *Make changes and corrections*, and *make a lot of changes*.
        first = np.where(self._is_conjunct[nouns], text.heads[nouns], nouns)
        is_quantified = deprels.among({"nmod"})[first] & text.lemmas.among(self._quantity_nouns)[text.heads[first]]
        argument = np.where(is_quantified, text.heads[first], first)
        is_below = text.heads[argument] == verbs
        # *The decision that she had to make*.
        clause = np.where((deprels.among({"xcomp"}) | self._is_conjunct)[verbs], text.heads[verbs], verbs)
        is_above = (text.heads[clause] == first) & deprels.among(_CLAUSES)[clause] & ~self._has_complement(verbs)
        obliques = {deprel for deprel in deprels.values if deprel.startswith(("obl", "iobj", "nmod"))}
        roles = np.full(len(verbs), Role.NONE.value)
        roles[is_below & deprels.among(obliques)[argument]] = Role.OBLIQUE
        roles[is_above] = Role.RELATIVE
        roles[is_below & deprels.among({"nsubj:pass"})[argument] & (self.objects[verbs] == NOWHERE)] = Role.PASSIVE
        roles[is_below & deprels.among(_OBJECTS)[argument]] = Role.OBJECT
        return roles

    @cached_property
    def objects(self) -> np.ndarray:
        return self._text.dependent(_OBJECTS)

    @cached_property
    def _is_conjunct(self) -> np.ndarray:
        return self._text.deprels.among({"conj"})

    def _has_complement(self, verbs: np.ndarray) -> np.ndarray:
        """Other than a pronoun before the verb, which is the relative one or the receiver."""
        text = self._text
        is_fronted_pronoun = text.pos.among({"PRON"}) & (np.arange(len(text) + 1) < text.heads)
        return text.dependent(COMPLEMENTS, ~is_fronted_pronoun)[verbs] != NOWHERE
