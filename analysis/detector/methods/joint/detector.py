"""The default method. A linear model scores each candidate by the inventory, its links and its context; trees
weigh that score against the candidate's rivals and its pair's record; and the two are averaged."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import ClassVar, Literal, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, model_validator

from lightverb.analysis.detector.features.candidates import Candidate
from lightverb.analysis.detector.features.members import Members, distinct_lvcs, standing
from lightverb.analysis.detector.features.sources import FeatureSources, Group, all_groups_but
from lightverb.analysis.detector.learners.forest import Forest
from lightverb.analysis.detector.learners.hashed import HashedDesign, HashedWeights
from lightverb.analysis.detector.learners.linear import chance, log_odds
from lightverb.analysis.detector.methods.joint.candidates import Finder, is_compound
from lightverb.analysis.detector.methods.joint.features import Surroundings
from lightverb.analysis.detector.methods.joint.known_pairs import KnownPair, PairIndex, known_pairs, merged
from lightverb.analysis.detector.methods.joint.lessons import Lessons
from lightverb.analysis.detector.methods.joint.pair_facts import PairFacts
from lightverb.analysis.detector.methods.joint.perfects import is_perfect
from lightverb.analysis.detector.methods.joint.possession import is_possession
from lightverb.analysis.detector.methods.joint.roles import Roles
from lightverb.analysis.detector.methods.joint.scoring import HOPELESS, TREE_WIDTH, Described, Links
from lightverb.analysis.detector.methods.joint.training import fit
from lightverb.analysis.detector.methods.track_record import TrackRecord
from lightverb.analysis.detector.text.columns import NOWHERE, Columns
from lightverb.analysis.detector.text.sentences import Example, Lvc, Sentence
from lightverb.warehouse.language.inventory import REFUSED, Category

# Where no training has chosen one.
THRESHOLD = 0.3
# Of a known pair as a compound, such as *decision maker*, where training marks no such LVC.
_UNTAUGHT_COMPOUND = 0.6
# Weak, so that a few examples can overturn what a model was sure of.
_CORRECTION_PENALTY = 0.5


class Scored(NamedTuple):
    candidate: Candidate
    confidence: float
    # The accepted row of the inventory that it fits, and the tokens of that row's particle and marker.
    listed: KnownPair | None
    frame: list[int]


class _Lookups(NamedTuple):
    pair_index: PairIndex
    finder: Finder
    facts: PairFacts
    # The verbs that mostly say that their subject causes the event.
    causative: frozenset[str]


class JointDetector(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    reads: ClassVar[tuple[Group, ...]] = all_groups_but(
        "orthography", "frequency", "prediction-list", "rules", "entities", "measures"
    )
    method: Literal["joint"] = "joint"
    pairs: list[KnownPair] = []
    # By "verb<TAB>noun", where training's labels give another category than `pairs` does.
    categories: dict[str, Category] = {}
    quantity_nouns: tuple[str, ...] = ()
    # None where training had no parse to learn them from.
    links: Links | None = None
    word_weights: dict[str, float] = {}
    record: TrackRecord = TrackRecord()
    # None in a detector that has nothing but a list.
    weights: HashedWeights | None = None
    # None where there were too few candidates to grow trees on.
    forest: Forest | None = None
    # What further examples have added to the log odds.
    corrections: HashedWeights | None = None
    # None where no sentence was fully labelled. An LVC's further words are then those of its frame.
    members: Members | None = None
    threshold: float = Field(default=THRESHOLD, ge=0, le=1)
    _made: tuple[FeatureSources, list[KnownPair], _Lookups] | None = PrivateAttr(None)

    @model_validator(mode="after")
    def _trees_fit(self) -> Self:
        if self.forest and self.forest.width != TREE_WIDTH:
            raise ValueError("the trees were grown on other features")
        return self

    @classmethod
    def train(cls, examples: Sequence[Example], sources: FeatureSources, corpus: Sequence[Sentence]) -> Self:
        pairs = known_pairs(sources.inventory, sources) if "inventory" in sources.groups else []
        untrained = cls(pairs=pairs, quantity_nouns=sources.syntax.quantity_nouns)
        lookups = untrained._lookups(sources)
        fitted = fit(Lessons(examples, sources.partial), pairs, lookups.finder, lookups.pair_index, sources)
        return cls(
            **fitted._asdict(),
            pairs=pairs,
            categories=_categories(examples, pairs, sources),
            quantity_nouns=untrained.quantity_nouns,
            members=Members.learn(examples, sources) if examples else None,
        )

    def with_pairs(self, pairs: Sequence[KnownPair]) -> Self:
        """These overrule the weights: an accepted pair is marked wherever its words are linked, a refused one never."""
        imposed = [pair._replace(imposed=True) for pair in pairs]
        return self.model_copy(update={"pairs": merged(self.pairs, imposed)})

    def with_examples(self, examples: Sequence[Example], sources: FeatureSources) -> Self:
        """Knows their pairs too, and is corrected where it disagrees with them."""
        accepted = {(pair.verb, pair.noun) for pair in self.pairs if pair.category != REFUSED}
        new = [
            KnownPair(*pair, lvc.category)  # pyright: ignore[reportArgumentType]
            for sentence, gold in examples
            for lvc in gold
            if lvc.verb != lvc.noun and (pair := _pair_of(sentence, lvc, sources)) not in accepted
        ]
        pairs, members = merged(self.pairs, new), Members.learn(examples, sources)
        categories = self.categories | _categories(examples, pairs, sources)
        wider = self.model_copy(
            update={"pairs": pairs, "categories": categories, "members": members if members.weights else self.members}
        )
        lessons = Lessons(examples, ())
        described = wider._describe(lessons.text, sources)
        found = described.found
        roles = Roles(lessons.text, frozenset(self.quantity_nouns))(*map(lessons.as_given, (found.verbs, found.nouns)))
        offsets = log_odds(wider._learnt_chances(described, sources))
        corrections = HashedDesign(described.slots, least=1).fit(
            *lessons.labels(described, roles), _CORRECTION_PENALTY, offsets
        )
        return wider.model_copy(update={"corrections": corrections.plus(self.corrections or HashedWeights())})

    def detect(self, sentences: Sequence[Sentence], sources: FeatureSources) -> list[list[Lvc]]:
        return [self.choose(own, sources) for own in self.score(sentences, sources, self.threshold)]

    def score(self, sentences: Sequence[Sentence], sources: FeatureSources, least: float = 0) -> list[list[Scored]]:
        """Each sentence's candidates that have a chance of at least `least`."""
        text = Columns.of_sentences(sentences)
        scored = self.score_columns(text, lambda places: [sentences[at] for at in places], sources, least)
        return [scored.get(place, []) for place in range(len(sentences))]

    def score_columns(
        self,
        text: Columns,
        sentences_at: Callable[[list[int]], Sequence[Sentence]],
        sources: FeatureSources,
        least: float,
    ) -> dict[int, list[Scored]]:
        """The same by the sentence's place. One that has no such candidate is never made into a `Sentence`."""
        described = self._describe(text, sources)
        chances = self._chances(described, sources)
        rows = np.flatnonzero((chances >= least) & (chances > 0))
        found, index = described.found[rows], described.index
        places = text.sentence[found.verbs]
        tokens = np.stack([found.verbs, found.nouns, found.frames.particle, found.frames.marker])
        tokens = np.where(tokens == NOWHERE, NOWHERE, tokens - text.starts[places])
        scored: dict[int, list[Scored]] = {place: [] for place in np.unique(places).tolist()}
        sentences = dict(zip(scored, sentences_at([*scored]), strict=True))
        for place, (verb, noun, particle, marker), keys, row, confidence in zip(
            places.tolist(),
            tokens.T.tolist(),
            found.keys(),
            found.frames.row.tolist(),
            chances[rows].tolist(),
            strict=True,
        ):
            listed = index.pairs[row] if index.accepted[row] else None
            frame = [particle, *range(marker, marker - index.marker_words[row], -1)] if listed else []
            candidate = Candidate(sentences[place], verb, noun, *keys, "", True)
            scored[place].append(Scored(candidate, confidence, listed, [token for token in frame if token >= 0]))
        return scored

    def choose(self, scored: Sequence[Scored], sources: FeatureSources) -> list[Lvc]:
        """The LVCs of one sentence's accepted candidates. Where they compete for a word, the likelier wins."""
        if len(scored) < 2:
            return [self._lvc(own, sources) for own in scored]
        winners = [candidate for candidate, _ in standing((own.candidate, own.confidence) for own in scored)]
        return distinct_lvcs(self._lvc(own, sources) for own in scored if any(own.candidate is c for c in winners))

    def _describe(self, text: Columns, sources: FeatureSources) -> Described:
        index, finder, facts, _ = self._lookups(sources)
        found = finder(text)
        around, links = Surroundings(text, found.verbs, found.nouns), np.full((len(found), 2), np.nan)
        if self.links:
            links = self.links.scores(around)
            kept = np.flatnonzero(found.is_hopeful(links, self.links.least))
            found, around, links = found[kept], around[kept], links[kept]
        return Described(text, found, around, index, sources.groups, links, facts.priors(found))

    def _chances(self, described: Described, sources: FeatureSources) -> np.ndarray:
        text, found, index, row = described.text, described.found, described.index, described.found.frames.row
        chances = self._learnt_chances(described, sources)
        if "NOUN" not in self._lookups(sources).finder.verb_pos:
            chances[is_compound(text, found) & index.accepted[row] & ~index.idiom_like[row]] = _UNTAUGHT_COMPOUND
        chances[is_possession(text, found, sources.evidence.classes) & index.literal[row]] = 0
        chances = np.where(index.imposed[row], described.link_chance * index.accepted[row], chances)
        return chances * ~is_perfect(text, found)

    def _learnt_chances(self, described: Described, sources: FeatureSources) -> np.ndarray:
        if self.weights is None:
            return np.zeros(len(described.found))
        scores = self.weights.scores(described.slots)
        chances, rows = chance(scores), np.flatnonzero(scores > HOPELESS)
        if self.forest:
            records = self._lookups(sources).facts.records(described.found[rows])
            chances[rows] = (chances[rows] + self.forest.predict(described.for_trees(rows, scores[rows], records))) / 2
        return chance(log_odds(chances) + self.corrections.scores(described.slots)) if self.corrections else chances

    def _lvc(self, scored: Scored, sources: FeatureSources) -> Lvc:
        candidate, confidence, listed, frame = scored
        others = self.members.others(candidate, sources) if self.members else frame
        if listed and listed.imposed:
            category, others = listed.category, frame
        elif listed:
            category = self.categories.get(candidate.pair, listed.category)
        else:
            is_causative = candidate.verb_key in self._lookups(sources).causative
            usual = "LVC.cause" if is_causative else sources.lists.category(candidate.verb_key, candidate.noun_key)
            category = self.categories.get(candidate.pair, usual)
        tokens = tuple(sorted({candidate.verb, candidate.noun, *others}))
        return Lvc(
            tokens,
            candidate.verb,
            candidate.noun,
            category,
            confidence,
            bool(listed) or sources.lists.has(candidate.verb_key, candidate.noun_key),
        )

    def _lookups(self, sources: FeatureSources) -> _Lookups:
        # A copy with other pairs inherits what was made for these.
        if not (self._made and self._made[0] is sources and self._made[1] is self.pairs):
            index, uses = PairIndex(self.pairs), Counter((pair.verb, pair.category) for pair in self.pairs)
            causative = frozenset(verb for verb in index.verbs if uses[verb, "LVC.cause"] > uses[verb, "LVC.full"])
            facts = PairFacts(self.record, self.word_weights, sources)
            self._made = (
                sources,
                self.pairs,
                _Lookups(index, Finder(sources, index, self.quantity_nouns), facts, causative),
            )
        return self._made[2]


def _pair_of(sentence: Sentence, lvc: Lvc, sources: FeatureSources) -> tuple[str, str]:
    return sources.stem(sentence.lemmas[lvc.verb]), sentence.lemmas[lvc.noun]


def _categories(
    examples: Sequence[Example], pairs: Sequence[KnownPair], sources: FeatureSources
) -> dict[str, Category]:
    """Partial labels only speak for unlisted pairs. Labels with one category alone do not overrule LVC.cause."""
    listed = {(pair.verb, pair.noun): pair.category for pair in pairs if pair.category != REFUSED}
    votes: defaultdict[tuple[str, str], Counter] = defaultdict(Counter)
    tells_cause = any(lvc.category == "LVC.cause" for _, gold in examples for lvc in gold)
    for sentence, gold, *is_partial in (*examples, *sources.partial):
        for lvc in gold:
            pair = _pair_of(sentence, lvc, sources)
            if pair not in listed or (not is_partial and (tells_cause or listed[pair] == "VID")):
                votes[pair][lvc.category] += 1
    chosen = {pair: own.most_common(1)[0][0] for pair, own in votes.items()}
    return {"\t".join(pair): category for pair, category in chosen.items() if category != listed.get(pair)}
