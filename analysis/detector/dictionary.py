"""Dictionary labelling: an LVC is a pair of lemmas that was one at least half the time in training."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from lightverb.analysis.detector.candidates import Candidate
from lightverb.analysis.detector.knowledge import Knowledge
from lightverb.analysis.detector.members import Members
from lightverb.analysis.detector.sentences import Example, Lvc, Sentence

# Without a parse, the most words that may stand between the two.
_GAP = 2


class DictionaryDetector(BaseModel):
    method: Literal["dictionary"] = "dictionary"
    # The share of each pair's matches in training that were LVCs, smoothed.
    confidence: dict[str, float]
    members: Members

    @classmethod
    def train(cls, examples: Sequence[Example], knowledge: Knowledge) -> "DictionaryDetector":
        hits, matches = Counter[str](), Counter[str]()
        for sentence, gold in examples:
            for candidate in knowledge.candidates(sentence):
                if is_listed(candidate, knowledge):
                    matches[candidate.pair] += 1
                    hits[candidate.pair] += candidate.is_among(gold)
        confidence = {
            pair: (hits[pair] + 1) / (matches[pair] + 2)
            for pair in (*knowledge.lexicon.pairs, *matches)
            if 2 * hits[pair] >= matches[pair]
        }
        return cls(confidence=confidence, members=Members.learn(examples, knowledge))

    def detect(self, sentences: Sequence[Sentence], knowledge: Knowledge) -> list[list[Lvc]]:
        found = []
        for sentence in sentences:
            listed = (c for c in knowledge.candidates(sentence) if is_listed(c, knowledge))
            scored = [(c, self.confidence[c.pair]) for c in listed if c.pair in self.confidence]
            found.append(self.members.lvcs(scored, knowledge))
        return found


def is_listed(candidate: Candidate, knowledge: Knowledge) -> bool:
    """Whether the pair is in the LVC list, and its words are linked or close."""
    sentence, verb, noun, *_ = candidate
    if verb == noun:
        return sentence.lemmas[verb] in knowledge.lexicon.compounds
    linked = verb == sentence.heads[noun] or noun == sentence.heads[verb]
    close = abs(noun - verb) <= (1 if sentence.parsed else _GAP + 1)
    return candidate.pair in knowledge.lexicon.pairs and (linked or close)
