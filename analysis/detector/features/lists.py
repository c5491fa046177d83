"""The lists that training data gives: light verbs, their nouns, LVCs and the shapes they come in."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from pydantic import BaseModel

from lightverb.analysis.detector.text.lemmas import Stemmer
from lightverb.analysis.detector.text.sentences import Example, Sentence

# No LVC is looked for over more tokens than this, unless the parse links its words.
WIDEST = 12
# Shapes and paths that are rarer than this share of the training LVCs are taken for slips, unless the pair is known.
RARE = 0.004


class LvcLists(BaseModel):
    """Counts of gold LVCs. A key of several parts has tabs between them, the verb's stem first."""

    verbs: Counter[str] = Counter()
    nouns: Counter[str] = Counter()
    pairs: Counter[str] = Counter()
    # Verbs and pairs again, for LVC.cause alone.
    causes: Counter[str] = Counter()
    # The lemmas of one-word LVCs.
    compounds: Counter[str] = Counter()
    # The parts of speech of the verb and the noun.
    shapes: Counter[str] = Counter()
    # The noun's position less the verb's.
    offsets: Counter[int] = Counter()
    paths: Counter[str] = Counter()
    # The parts of speech from the first token to the last.
    patterns: Counter[str] = Counter()

    @classmethod
    def learn(cls, examples: Sequence[Example], stem: Stemmer) -> "LvcLists":
        lists = cls()
        for sentence, gold in examples:
            for lvc in gold:
                if lvc.verb == lvc.noun:
                    lists.compounds[sentence.lemmas[lvc.verb]] += 1
                    lists.patterns[sentence.pos[lvc.verb]] += 1
                    continue
                verb, noun = stem(sentence.lemmas[lvc.verb]), sentence.lemmas[lvc.noun]
                lists.verbs[verb] += 1
                lists.nouns[noun] += 1
                lists.pairs[f"{verb}\t{noun}"] += 1
                if lvc.category == "LVC.cause":
                    lists.causes.update([verb, f"{verb}\t{noun}"])
                lists.shapes[f"{sentence.pos[lvc.verb]}\t{sentence.pos[lvc.noun]}"] += 1
                lists.offsets[lvc.noun - lvc.verb] += 1
                lists.patterns[" ".join(sentence.pos[lvc.tokens[0] : lvc.tokens[-1] + 1])] += 1
                if link := path(sentence, lvc.verb, lvc.noun):
                    lists.paths[link] += 1
        return lists

    def plus(self, other: "LvcLists") -> "LvcLists":
        return LvcLists(**{name: getattr(self, name) + getattr(other, name) for name in LvcLists.model_fields})

    def has(self, verb: str, noun: str) -> bool:
        return f"{verb}\t{noun}" in self.pairs

    def category(self, verb: str, noun: str) -> str:
        """What the pair mostly was, or for an unseen pair its verb."""
        pair = f"{verb}\t{noun}"
        key, seen = (pair, self.pairs[pair]) if pair in self.pairs else (verb, self.verbs[verb])
        return "LVC.cause" if 2 * self.causes[key] > seen else "LVC.full"

    @cached_property
    def reach(self) -> range:
        """The offsets of all but the farthest 1% of nouns on each side."""
        offsets = sorted(self.offsets.elements()) or [0]
        outliers = len(offsets) // 100
        return range(max(-WIDEST, min(-2, offsets[outliers])), min(WIDEST, max(2, offsets[-1 - outliers])) + 1)

    def split_compound(self, lemma: str, stem: Stemmer) -> tuple[str, str] | None:
        """The verb and noun in a word such as döntéshozó, 'decision maker'. A known word may have no verb."""
        for cut in range(3, len(lemma) - 2):
            if (verb := stem(lemma[cut:])) in self.verbs:
                return verb, lemma[:cut]
        return ("", lemma) if lemma in self.compounds else None


def path(sentence: Sentence, verb: int, noun: int) -> str:
    """The way from the verb down (>) or up (<) to the noun in one or two steps, else the empty string."""
    heads, deprels = sentence.heads, sentence.deprels
    above_noun, above_verb = heads[noun], heads[verb]
    if above_noun == verb:
        return f">{deprels[noun]}"
    if above_verb == noun:
        return f"<{deprels[verb]}"
    if above_noun >= 0 and heads[above_noun] == verb:
        return f">{deprels[above_noun]}>{deprels[noun]}"
    if above_verb >= 0 and above_verb == above_noun:
        return f"<{deprels[verb]}>{deprels[noun]}"
    if above_verb >= 0 and heads[above_verb] == noun:
        return f"<{deprels[verb]}<{deprels[above_verb]}"
    return ""


def common(counts: Counter[str], share: float) -> frozenset[str]:
    """The keys that make up at least `share` of the total."""
    least = share * counts.total()
    return frozenset(key for key, count in counts.items() if count >= least)
