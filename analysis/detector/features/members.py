"""From scored verb-noun pairs to LVCs: which pairs stand, and which other words belong to them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from pydantic import BaseModel, ConfigDict

from lightverb.analysis.detector.features.candidates import Candidate
from lightverb.analysis.detector.features.sources import FeatureSources
from lightverb.analysis.detector.learners.linear import Design, score
from lightverb.analysis.detector.text.sentences import Example, Lvc, Sentence

# A noun serves two verbs only when both pairs are at least this likely.
_SHARED_NOUN = 0.5


class Members(BaseModel):
    """Decides on the words around a pair, such as the adposition of *take into account*."""

    model_config = ConfigDict(allow_inf_nan=False)

    weights: dict[str, float] = {}
    # Whether hyphens and all the noun's dependents were among the words that the weights learnt from.
    wide: bool = False

    @classmethod
    def learn(cls, examples: Sequence[Example], sources: FeatureSources) -> "Members":
        rows = [
            (_features(view, lvc.verb, lvc.noun, token, sources), token in lvc.tokens)
            for sentence, gold in examples
            for lvc in gold
            for view in sentence.views()
            for token in _nearby(view, lvc.verb, lvc.noun, wide=True)
        ]
        labels = np.array([label for _, label in rows])
        if not labels.any():
            return cls()
        design = Design((features for features, _ in rows), [["bias"]], [0] * len(rows))
        own, shared = design.tables(design.fit(labels, penalty=0.3))
        return cls(weights=own | shared, wide=True)

    def lvcs(self, scored: Iterable[tuple[Candidate, float]], sources: FeatureSources) -> list[Lvc]:
        """`scored` are one sentence's accepted pairs. Where they compete for a word, the likelier wins."""
        lvcs = []
        for own, confidence in standing(scored):
            tokens, pair = tuple(sorted({own.verb, own.noun, *self.others(own, sources)})), (own.verb_key, own.noun_key)
            lvcs.append(
                Lvc(tokens, own.verb, own.noun, sources.lists.category(*pair), confidence, sources.lists.has(*pair))
            )
        return distinct_lvcs(lvcs)

    def others(self, candidate: Candidate, sources: FeatureSources) -> list[int]:
        """The tokens that belong to the LVC beside its verb and its noun."""
        sentence, verb, noun, *_ = candidate
        return [
            token
            for token in (_nearby(sentence, verb, noun, self.wide) if self.weights else ())
            if score(self.weights, ["bias", *_features(sentence, verb, noun, token, sources)]) > 0
        ]


def distinct_lvcs(lvcs: Iterable[Lvc]) -> list[Lvc]:
    """In text order. Of two with the same tokens, the first stays."""
    return sorted({lvc.tokens: lvc for lvc in reversed([*lvcs])}.values())


def standing(scored: Iterable[tuple[Candidate, float]]) -> list[tuple[Candidate, float]]:
    kept: list[tuple[Candidate, float]] = []
    holders: defaultdict[int, list[Candidate]] = defaultdict(list)
    for candidate, confidence in sorted(scored, key=lambda pair: (-pair[1], abs(pair[0].noun - pair[0].verb))):
        with_verb, with_noun = holders[candidate.verb], holders[candidate.noun]
        if all(_compatible(candidate, confidence, other) for other in (*with_verb, *with_noun)):
            kept.append((candidate, confidence))
            with_verb.append(candidate)
            with_noun.append(candidate)
    return kept


def _compatible(candidate: Candidate, confidence: float, other: Candidate) -> bool:
    if candidate.verb == other.verb:
        return candidate.verb not in (candidate.noun, other.noun) and _coordinated(
            candidate.sentence, *sorted((candidate.noun, other.noun))
        )
    if candidate.noun == other.noun:
        return confidence >= _SHARED_NOUN
    return candidate.verb != other.noun and candidate.noun != other.verb


def _coordinated(sentence: Sentence, first: int, last: int) -> bool:
    if sentence.deprels[last] == "conj" and sentence.heads[last] in (first, sentence.heads[first]):
        return True
    between = sentence.pos[first + 1 : last]
    return len(between) <= 3 and "CCONJ" in between and "VERB" not in between


def _nearby(sentence: Sentence, verb: int, noun: int, wide: bool) -> list[int]:
    if verb == noun:
        return []
    near = {*range(noun - 3, noun + 3), *range(verb - 2, verb + 3), *sentence.children(verb)}
    near.update(sentence.children(noun) if wide else ())
    return [
        token
        for token in sorted(near - {verb, noun})
        if 0 <= token < len(sentence) and (sentence.pos[token] != "PUNCT" or (wide and sentence.forms[token] == "-"))
    ]


def _features(sentence: Sentence, verb: int, noun: int, token: int, sources: FeatureSources) -> list[str]:
    lemma, pos, key = sentence.lemmas[token], sentence.pos[token], sources.stem(sentence.lemmas[verb])
    of_noun, of_verb = max(-4, min(4, token - noun)), max(-3, min(3, token - verb))
    head = "verb" if sentence.heads[token] == verb else "noun" if sentence.heads[token] == noun else ""
    noun_lemma = sentence.lemmas[noun]
    return [
        f"pos {pos} {of_noun} {sentence.pos[noun]}",
        f"place {pos} {of_noun} {of_verb}",
        f"word {lemma} {of_noun}",
        f"word+ {lemma} {of_noun} {of_verb}",
        f"verb {key} {pos} {of_noun}",
        f"verb+ {key} {lemma} {of_noun}",
        f"noun {noun_lemma} {lemma}",
        f"noun+ {noun_lemma} {pos} {of_noun}",
        f"all {key} {noun_lemma} {lemma}",
        f"link {head} {sentence.deprels[token]}",
    ]
