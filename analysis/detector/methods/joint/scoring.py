"""From candidates to their chances of being LVCs. Training and detection describe them by the same steps."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from pydantic import BaseModel, ConfigDict

from lightverb.analysis.detector.features.sources import Group
from lightverb.analysis.detector.learners.hashed import HashedWeights, mixed, only, slots_of
from lightverb.analysis.detector.learners.linear import chance
from lightverb.analysis.detector.methods.joint.candidates import Candidates
from lightverb.analysis.detector.methods.joint.features import Surroundings, context_slots
from lightverb.analysis.detector.methods.joint.known_pairs import PairIndex
from lightverb.analysis.detector.methods.joint.pair_facts import RECORD_WIDTH
from lightverb.analysis.detector.methods.joint.roles import fits_frame
from lightverb.analysis.detector.methods.rivals import leads
from lightverb.analysis.detector.text.columns import NOWHERE, Columns

# Candidates with a lower linear score (a chance of 1.8%) do not reach the trees.
HOPELESS = -4.0
TREE_WIDTH = 17 + RECORD_WIDTH
# A score is given to the linear model as the steps that it reaches.
_STEPS = (-4, -3, -2, -1, 0, 1, 2, 3)
# With neither a parse nor a model of links, the most words that may stand between the two.
_GAP = 3


class Links(BaseModel):
    """Tells from tags and word order whether a noun is a verb's object, or an oblique of it."""

    model_config = ConfigDict(allow_inf_nan=False)

    of_object: HashedWeights
    of_oblique: HashedWeights
    # Hardly any LVC of the training data scored lower by both.
    least: float

    def scores(self, around: Surroundings) -> np.ndarray:
        return np.column_stack([own.scores(around.link_slots) for own in (self.of_object, self.of_oblique)])


@dataclass(frozen=True)
class Described:
    text: Columns
    found: Candidates
    around: Surroundings
    index: PairIndex
    groups: frozenset[Group]
    # By `Links`, and NaN where there are none.
    links: np.ndarray
    priors: np.ndarray

    @cached_property
    def parsed(self) -> np.ndarray:
        return self.text.parsed[self.text.sentence[self.found.verbs]]

    @cached_property
    def has_role(self) -> np.ndarray:
        return fits_frame(self.found.roles, self.index.has_marker[self.found.frames.row])

    @cached_property
    def link(self) -> np.ndarray:
        """The log odds of that by tags alone."""
        around = self.around
        by_gap = np.where(
            (around.distance <= _GAP + 1) & (around.count_between("VERB", "PUNCT") == 0), 2.5 - around.distance / 2, -5
        )
        learnt = np.where(self.index.has_marker[self.found.frames.row], self.links.max(axis=1), self.links[:, 0])
        return np.where(np.isnan(learnt), by_gap, learnt)

    @cached_property
    def link_chance(self) -> np.ndarray:
        return np.where(self.parsed, self.has_role, chance(self.link))

    @cached_property
    def slots(self) -> np.ndarray:
        row = self.found.frames.row
        is_listed = row != NOWHERE
        features = [mixed("has role", self.parsed, self.has_role, self.index.accepted[row])]
        for step in _STEPS:
            features.append(only(self.link > step, mixed(f"link {step}", self.parsed)))
            features.append(only(self.link > step, mixed(f"listed link {step}", self.parsed, self.index.accepted[row])))
            features.append(only(self.priors > step, mixed(f"prior {step}", is_listed)))
        return np.vstack([context_slots(self.found, self.around, self.index, self.groups), slots_of(features)])

    def for_trees(self, rows: np.ndarray, scores: np.ndarray, records: np.ndarray) -> np.ndarray:
        """TREE_WIDTH numbers for each of `rows`, which have those linear `scores` and `records`."""
        found, index = self.found[rows], self.index
        row, offsets = found.frames.row, found.nouns - found.verbs
        columns = [
            *(scores, leads(found.verbs, scores), leads(found.nouns, scores), self.priors[rows]),
            *(self.link[rows], *np.nan_to_num(self.links[rows]).T, self.link_chance[rows], self.parsed[rows]),
            *(found.roles, np.minimum(abs(offsets), 8), offsets > 0),
            *(row != NOWHERE, index.accepted[row], index.literal[row], index.has_marker[row], index.has_particle[row]),
        ]
        return np.column_stack([*columns, records])
