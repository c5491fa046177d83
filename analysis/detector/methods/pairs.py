"""The pair classifier. A linear model scores each candidate; trees then weigh that score against the
candidate's rivals, the dictionary, the rules and the corpus, and the two are averaged."""

from collections.abc import Hashable, Iterable, Sequence
from typing import ClassVar, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, model_validator

from lightverb.analysis.detector.features.candidates import Candidate
from lightverb.analysis.detector.features.members import Members
from lightverb.analysis.detector.features.sources import FeatureSources, Group, all_groups_but
from lightverb.analysis.detector.learners.forest import Forest, grow
from lightverb.analysis.detector.learners.linear import Design, chance, score
from lightverb.analysis.detector.methods import track_record
from lightverb.analysis.detector.methods.pair_features import WordScorer, place_features, word_features
from lightverb.analysis.detector.methods.rivals import leads
from lightverb.analysis.detector.methods.rules import Rules
from lightverb.analysis.detector.methods.track_record import PairProfiler, TrackRecord
from lightverb.analysis.detector.text.folds import by_passage
from lightverb.analysis.detector.text.sentences import Example, Lvc, Sentence

FOLDS = 5
PENALTY = 1.0
# F1 is best well below a half, and on new text lower still. This was best over four development sets.
THRESHOLD = 0.25
_TREES, _LEAST_FOR_TREES = 60, 25
# Candidates with a lower linear score (a chance of 0.7%) do not reach the trees.
_HOPELESS = -5.0
_WIDTH = 9 + track_record.WIDTH


class PairDetector(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    reads: ClassVar[tuple[Group, ...]] = all_groups_but("orthography", "prediction-list", "entities", "inventory")
    method: Literal["pairs"] = "pairs"
    place_weights: dict[str, float]
    word_weights: dict[str, float]
    record: TrackRecord
    rules: Rules
    # None where there were too few candidates to grow trees on.
    forest: Forest | None
    threshold: float = Field(default=THRESHOLD, ge=0, le=1)
    members: Members
    _ready: tuple[WordScorer, PairProfiler] | None = PrivateAttr(None)

    @model_validator(mode="after")
    def _trees_fit(self) -> Self:
        if self.forest and self.forest.width != _WIDTH:
            raise ValueError("the trees were grown on other features")
        return self

    @classmethod
    def train(cls, examples: Sequence[Example], sources: FeatureSources, corpus: Sequence[Sentence]) -> "PairDetector":
        candidates, labels, places, as_given = sources.candidates.labelled(examples)
        folds = np.array(by_passage(examples, FOLDS))[places]
        design, rules = design_of(candidates, sources), Rules.learn(sources)

        def record_of(rows: np.ndarray) -> TrackRecord:
            return TrackRecord.learn((candidates[row], labels[row]) for row in np.flatnonzero(rows & as_given))

        # The trees learn from scores and lists that each candidate's own passage had no part in.
        rows, answers = [np.zeros((0, _WIDTH))], []
        for fold in np.unique(folds):
            own = np.flatnonzero(folds == fold)
            of_place, of_words = design.parts(design.fit(labels, PENALTY, folds != fold))
            held_out, profiler = [candidates[row] for row in own], PairProfiler(record_of(folds != fold), sources)
            kept, described = _describe(held_out, of_place[own], of_words[own], profiler, rules, sources)
            rows.append(described)
            answers += labels[own[kept]].tolist()
        trees = grow(np.vstack(rows), np.array(answers), _TREES) if sum(answers) >= _LEAST_FOR_TREES else None
        place_weights, word_weights = design.tables(design.fit(labels, PENALTY))
        return cls(
            place_weights=place_weights,
            word_weights=word_weights,
            record=record_of(np.ones(len(labels), bool)),
            rules=rules,
            forest=Forest.of(trees) if trees else None,
            members=Members.learn(examples, sources),
        )

    def detect(self, sentences: Sequence[Sentence], sources: FeatureSources) -> list[list[Lvc]]:
        candidates = [candidate for sentence in sentences for candidate in sources.candidates(sentence)]
        chances = self.chances(candidates, sources)
        scored = [
            *zip(candidates, chances.tolist(), strict=True),
            *((c, self.record.rate(c.pair)) for s in sentences for c in sources.candidates.untaught_compounds(s)),
        ]
        accepted: dict[int, list[tuple[Candidate, float]]] = {}
        for candidate, confidence in scored:
            if confidence >= self.threshold:
                accepted.setdefault(id(candidate.sentence), []).append((candidate, confidence))
        return [self.members.lvcs(accepted[id(s)], sources) if id(s) in accepted else [] for s in sentences]

    def chances(self, candidates: Sequence[Candidate], sources: FeatureSources) -> np.ndarray:
        if self._ready is None:
            self._ready = WordScorer(self.word_weights, sources), PairProfiler(self.record, sources)
        words, profiler = self._ready
        of_words = words.scores([(c.verb_key, c.noun_key) for c in candidates])
        of_place = np.array([score(self.place_weights, place_features(c, sources)) for c in candidates], float)
        chances = chance(of_place + of_words)
        if self.forest:
            kept, rows = _describe(candidates, of_place, of_words, profiler, self.rules, sources)
            chances[kept] = (chances[kept] + self.forest.predict(rows)) / 2
        return chances


def design_of(candidates: Sequence[Candidate], sources: FeatureSources) -> Design:
    pairs: dict[tuple[str, str], int] = {}
    pair_of = [pairs.setdefault((c.verb_key, c.noun_key), len(pairs)) for c in candidates]
    return Design(
        (place_features(candidate, sources) for candidate in candidates),
        (word_features(verb, noun, sources) for verb, noun in pairs),
        pair_of,
    )


def _describe(
    candidates: Sequence[Candidate],
    of_place: np.ndarray,
    of_words: np.ndarray,
    profiler: PairProfiler,
    rules: Rules,
    sources: FeatureSources,
) -> tuple[np.ndarray, np.ndarray]:
    """Which candidates are worth the trees' time, and a row of numbers for each of those."""
    kept = np.flatnonzero(of_place + of_words > _HOPELESS)
    hopeful, scores = [candidates[row] for row in kept.tolist()], (of_place + of_words)[kept]
    uses_rules = "rules" in sources.groups
    facts = [
        [
            c.sentence.parsed,
            min(abs(c.noun - c.verb), 8),
            c.noun > c.verb,
            uses_rules and rules.accept(c, sources),
            *profiler.profile(c.verb_key, c.noun_key),
        ]
        for c in hopeful
    ]
    verbs = _numbered((id(c.sentence), c.verb) for c in hopeful)
    nouns = _numbered((id(c.sentence), c.noun) for c in hopeful)
    columns = [scores, of_place[kept], of_words[kept], leads(verbs, scores), leads(nouns, scores)]
    return kept, np.column_stack([*columns, np.array(facts, float).reshape(len(kept), _WIDTH - len(columns))])


def _numbered(tokens: Iterable[Hashable]) -> np.ndarray:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(token, len(numbers)) for token in tokens], np.intp)
