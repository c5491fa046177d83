"""The verb-noun pairs of a sentence that could be LVCs."""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Sequence
from functools import lru_cache, partial
from itertools import compress, count
from typing import NamedTuple

import numpy as np

from lightverb.analysis.detector.features.lists import RARE, WIDEST, LvcLists, common, path
from lightverb.analysis.detector.text.lemmas import Stemmer
from lightverb.analysis.detector.text.sentences import Example, Lvc, Sentence


class Candidate(NamedTuple):
    sentence: Sentence
    verb: int
    noun: int
    # The verb's stem and the noun's lemma, also where both are parts of one word.
    verb_key: str
    noun_key: str
    path: str
    # Whether the noun stands where many training LVCs have theirs.
    usual: bool

    @property
    def pair(self) -> str:
        return f"{self.verb_key}\t{self.noun_key}"

    def is_among(self, lvcs: Sequence[Lvc]) -> bool:
        return any((lvc.verb, lvc.noun) == (self.verb, self.noun) for lvc in lvcs)


class LabelledCandidates(NamedTuple):
    candidates: list[Candidate]
    labels: np.ndarray
    # The place of each one's sentence among the examples.
    examples: np.ndarray
    # False where the parse was taken away.
    as_given: np.ndarray


class CandidateFinder:
    def __init__(self, lists: LvcLists, stem: Stemmer) -> None:
        self._lists, self._stem = lists, stem
        self._nouns_for: dict[str, set[str]] = {}
        for shape in common(lists.shapes, RARE):
            verb_pos, _, noun_pos = shape.partition("\t")
            self._nouns_for.setdefault(verb_pos, set()).add(noun_pos)
        self._nouns_of: dict[str, set[str]] = {verb: set() for verb in lists.verbs}
        for pair in lists.pairs:
            verb, _, noun = pair.partition("\t")
            self._nouns_of.setdefault(verb, set()).add(noun)
        self._verb_pos = {shape.partition("\t")[0] for shape in lists.shapes}
        self._paths = common(lists.paths, RARE)
        self._usual_paths = common(lists.paths, 0.1)
        self._usual_offsets = {o for o, n in lists.offsets.items() if n >= 0.1 * lists.offsets.total()}
        self._split = lru_cache(2**16)(partial(lists.split_compound, stem=stem))

    def __call__(self, sentence: Sentence) -> list[Candidate]:
        lists, stem, lemmas = self._lists, self._stem, sentence.lemmas
        found: list[Candidate] = []
        known_nouns = _where(lemmas, lists.nouns)
        for verb in _where(sentence.pos, self._verb_pos):
            key = stem(lemmas[verb])
            if key in lists.verbs:
                found += self._with_light_verb(sentence, verb, key)
            elif known_nouns and sentence.pos[verb] == "VERB":
                found += self._with_other_verb(sentence, verb, key, known_nouns)
        if lists.compounds:
            for token, lemma in enumerate(lemmas):
                if sentence.pos[token] in lists.patterns and (parts := self._split(lemma)):
                    found.append(Candidate(sentence, token, token, *parts, "", True))
        return found

    def untaught_compounds(self, sentence: Sentence) -> list[Candidate]:
        """Known pairs as compounds, such as *decision maker*, where the training data marks no nominal LVC."""
        lemmas, found, stem = sentence.lemmas, [], self._stem
        for verb in () if "NOUN" in self._verb_pos else _where(sentence.pos, {"NOUN"}):
            if (key := stem(lemmas[verb])) != lemmas[verb]:
                noun = verb - 2 if lemmas[verb - 1] == "-" else verb - 1
                if noun >= 0 and f"{key}\t{lemmas[noun]}" in self._lists.pairs:
                    found.append(Candidate(sentence, verb, noun, key, lemmas[noun], "", False))
        return found

    def labelled(self, examples: Sequence[Example]) -> LabelledCandidates:
        """The candidates of each sentence as it is and, so that one model serves both, without its parse."""
        rows = [
            (candidate, candidate.is_among(gold), place, view is sentence)
            for place, (sentence, gold) in enumerate(examples)
            for view in sentence.views()
            for candidate in self(view)
        ]
        return LabelledCandidates(
            [row[0] for row in rows],
            np.array([row[1] for row in rows], bool),
            np.array([row[2] for row in rows], np.intp),
            np.array([row[3] for row in rows], bool),
        )

    def _with_light_verb(self, sentence: Sentence, verb: int, key: str) -> list[Candidate]:
        lists, lemmas = self._lists, sentence.lemmas
        noun_pos = self._nouns_for.get(sentence.pos[verb], ())
        found: list[Candidate] = []
        start, end = max(0, verb - 2 * WIDEST), verb + 2 * WIDEST + 1
        paired = _where(lemmas[start:end], self._nouns_of[key], start)
        for noun in sorted({*paired, *_where(sentence.pos[start:end], noun_pos, start)} - {verb}):
            known = noun in paired
            link, offset = path(sentence, verb, noun), noun - verb
            if known and (link or abs(offset) <= WIDEST):
                wanted = True
            elif sentence.parsed and self._paths:
                wanted = link in self._paths or offset in self._usual_offsets
            else:
                wanted = offset in lists.reach
            if wanted:
                found.append(
                    Candidate(sentence, verb, noun, key, lemmas[noun], link, self._is_usual(link, offset, sentence))
                )
        return found

    def _with_other_verb(self, sentence: Sentence, verb: int, key: str, nouns: list[int]) -> list[Candidate]:
        """A verb that was never light counts only with a known noun in its most usual place."""
        found: list[Candidate] = []
        for noun in nouns[bisect_left(nouns, verb - WIDEST) : bisect_right(nouns, verb + WIDEST)]:
            if noun != verb and sentence.pos[noun] in self._nouns_for.get("VERB", ()):
                link = path(sentence, verb, noun)
                if self._is_usual(link, noun - verb, sentence):
                    found.append(Candidate(sentence, verb, noun, key, sentence.lemmas[noun], link, True))
        return found

    def _is_usual(self, link: str, offset: int, sentence: Sentence) -> bool:
        return link in self._usual_paths if sentence.parsed and self._paths else offset in self._usual_offsets


def _where(column: Sequence[str], wanted: Container[str], first: int = 0) -> list[int]:
    """The places of the `wanted` values. This runs for every token, so the loop is left to C."""
    return list(compress(count(first), map(wanted.__contains__, column)))
