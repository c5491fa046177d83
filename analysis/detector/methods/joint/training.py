"""Fits the parts of the default method, each on what the parts before it say of passages that they did not see."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lightverb.analysis.detector.features.sources import FeatureSources
from lightverb.analysis.detector.learners.forest import Forest, grow
from lightverb.analysis.detector.learners.hashed import HashedDesign, HashedWeights
from lightverb.analysis.detector.learners.linear import chance
from lightverb.analysis.detector.methods.joint.candidates import Candidates, Finder, within_reach
from lightverb.analysis.detector.methods.joint.features import Surroundings
from lightverb.analysis.detector.methods.joint.known_pairs import Frames, KnownPair, PairIndex
from lightverb.analysis.detector.methods.joint.lessons import FOLDS, Lessons
from lightverb.analysis.detector.methods.joint.pair_facts import PairFacts, learn_priors
from lightverb.analysis.detector.methods.joint.roles import Role, Roles
from lightverb.analysis.detector.methods.joint.scoring import HOPELESS, TREE_WIDTH, Described, Links
from lightverb.analysis.detector.methods.track_record import TrackRecord, record_keys
from lightverb.analysis.detector.text.columns import NOWHERE

_PENALTY, _LINK_PENALTY = 2.0, 4.0
_TREES, _LEAST_FOR_TREES = 40, 25
_LINK_REACH, _LEAST_FOR_LINKS = 10, 100
# Unknown pairs below this score for a link are dropped, if the training LVCs allow it.
_UNLINKED = -1.5
# For true chances, F1 peaks at a threshold of half that F1. New text has more unseen pairs, and wants a little less.
_THRESHOLD_PER_F1, _LOWEST_THRESHOLD = 0.4, 0.15


class Fitted(NamedTuple):
    links: Links | None
    word_weights: dict[str, float]
    record: TrackRecord
    weights: HashedWeights
    forest: Forest | None
    threshold: float


def fit(
    lessons: Lessons, pairs: Sequence[KnownPair], finder: Finder, index: PairIndex, sources: FeatureSources
) -> Fitted:
    text, found = lessons.text, finder(lessons.text)
    links, link_scores = _learn_links(lessons, found, finder)
    if links:
        kept = found.is_hopeful(link_scores, links.least)
        found, link_scores = found[kept], link_scores[kept]
    around = Surroundings(text, found.verbs, found.nouns)
    described = Described(text, found, around, index, sources.groups, link_scores, np.zeros(len(found)))
    is_lvc, folds = lessons.accepts(found.verbs, found.nouns), lessons.folds(found.verbs)
    is_usual = is_lvc | (described.link_chance > 0.3) | (found.roles != Role.NONE) | (around.distance <= 1)
    is_usual &= lessons.as_given(found.verbs) == found.verbs
    is_recorded = is_usual & lessons.judges(found.verbs, found.nouns)
    record = _record(found[is_recorded], is_lvc[is_recorded])
    word_weights, priors = learn_priors(pairs, record, found, sources)
    described = replace(described, priors=priors)
    roles = Roles(text, finder.quantity_nouns)(lessons.as_given(found.verbs), lessons.as_given(found.nouns))
    labels, counted = lessons.labels(described, roles)
    described = replace(described, found=_with_some_unlisted(found, is_usual))

    design = HashedDesign(described.slots)
    rows, described_rows = [np.zeros(0, np.intp)], [np.zeros((0, TREE_WIDTH))]
    for fold in np.unique(folds):
        own, others = np.flatnonzero(folds == fold), is_recorded & (folds != fold)
        scores = design.fit(labels, counted * (folds != fold), _PENALTY).scores(described.slots[:, own])
        own, scores = own[scores > HOPELESS], scores[scores > HOPELESS]
        records = PairFacts(_record(found[others], is_lvc[others]), {}, sources).records(found[own])
        rows.append(own[counted[own] > 0])
        described_rows.append(described.for_trees(own, scores, records)[counted[own] > 0])
    hopeful, for_trees, forest = np.concatenate(rows), np.vstack(described_rows), None
    if labels[hopeful].sum() >= _LEAST_FOR_TREES:
        leaf = max(5, len(hopeful) // 2000)
        forest = Forest.of(grow(for_trees, labels[hopeful], _TREES, counted[hopeful], leaf))
    # The trees' first column is the held-out linear score.
    marked = hopeful[chance(for_trees[:, 0]) >= 0.25]
    f1 = 2 * (counted * labels)[marked].sum() / max(1, counted[marked].sum() + counted @ labels)
    threshold = max(_LOWEST_THRESHOLD, round(float(_THRESHOLD_PER_F1 * f1), 2))
    return Fitted(links, word_weights, record, design.fit(labels, counted, _PENALTY), forest, threshold)


def _learn_links(lessons: Lessons, found: Candidates, finder: Finder) -> tuple[Links | None, np.ndarray]:
    """From every verb of the parsed sentences; and the candidates' scores, each by the other half of the passages."""
    text, scores = lessons.text, np.full((len(found), 2), np.nan)
    is_parsed = np.append(text.parsed[text.sentence[:-1]], False)
    is_verb = text.pos.among({"VERB"}) & is_parsed
    is_verb[found.verbs] |= is_parsed[found.verbs]
    verbs, nouns = within_reach(text, is_verb, text.pos.among(finder.noun_pos), _LINK_REACH)
    roles = Roles(text, finder.quantity_nouns)(verbs, nouns)
    targets = roles > Role.OBLIQUE, roles == Role.OBLIQUE
    if targets[0].sum() < _LEAST_FOR_LINKS:
        return None, scores
    design, halves = (
        HashedDesign(Surroundings(text, verbs, nouns).link_slots, least=3),
        lessons.folds(verbs) < FOLDS / 2,
    )

    def fitted(counted: np.ndarray) -> Links:
        of_object, of_oblique = (design.fit(target, counted, _LINK_PENALTY) for target in targets)
        return Links(of_object=of_object, of_oblique=of_oblique, least=_UNLINKED)

    for half in (True, False):
        own = (lessons.folds(found.verbs) < FOLDS / 2) == half
        scores[own] = fitted(halves != half).scores(Surroundings(text, found.verbs[own], found.nouns[own]))
    of_lvcs = scores[lessons.accepts(found.verbs, found.nouns) & (found.verbs != found.nouns)].max(axis=1)
    least = min(_UNLINKED, float(np.quantile(of_lvcs, 0.04))) if len(of_lvcs) else _UNLINKED
    return fitted(np.ones(len(verbs))).model_copy(update={"least": round(least, 2)}), scores


def _record(found: Candidates, is_lvc: np.ndarray) -> TrackRecord:
    record = TrackRecord()
    for pair, hit in zip(found.keys(), is_lvc.tolist(), strict=True):
        (record.hits if hit else record.misses).update(record_keys(*pair))
    return record


def _with_some_unlisted(found: Candidates, is_usual: np.ndarray) -> Candidates:
    """With half of the pairs that occur once taken out of the inventory.

    The inventory may have been made from this very text, and then no LVC of it would be new.
    """
    hashes, counts = np.unique(found.hashes[is_usual], return_counts=True)
    is_hidden = np.isin(found.hashes, hashes[(counts == 1) & (hashes % 2 == 0)])
    return replace(found, frames=Frames(*(np.where(is_hidden, NOWHERE, own) for own in found.frames)))
