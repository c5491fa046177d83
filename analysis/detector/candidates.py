"""The verb-noun pairs of a sentence that could be LVCs."""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Sequence
from functools import lru_cache
from itertools import compress, count
from typing import NamedTuple

import numpy as np

from lightverb.analysis.detector.language import Language
from lightverb.analysis.detector.lexicon import WIDEST, Lexicon, common, path
from lightverb.analysis.detector.sentences import Example, Lvc, Sentence

# Rarer shapes and paths than this share of the training LVCs are taken for slips, unless the pair is known.
_RARE = 0.004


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


class Labelled(NamedTuple):
    candidates: list[Candidate]
    labels: np.ndarray
    # The place of each one's sentence among the examples.
    examples: np.ndarray
    # False where the parse was taken away.
    as_given: np.ndarray


class CandidateFinder:
    def __init__(self, lexicon: Lexicon, language: Language) -> None:
        self._lexicon, self._language = lexicon, language
        self._nouns_for: dict[str, set[str]] = {}
        for shape in common(lexicon.shapes, _RARE):
            verb_pos, _, noun_pos = shape.partition("\t")
            self._nouns_for.setdefault(verb_pos, set()).add(noun_pos)
        self._nouns_of: dict[str, set[str]] = {verb: set() for verb in lexicon.verbs}
        for pair in lexicon.pairs:
            verb, _, noun = pair.partition("\t")
            self._nouns_of.setdefault(verb, set()).add(noun)
        self._verb_pos = {shape.partition("\t")[0] for shape in lexicon.shapes}
        self._paths = common(lexicon.paths, _RARE)
        self._usual_paths = common(lexicon.paths, 0.1)
        self._usual_offsets = {o for o, n in lexicon.offsets.items() if n >= 0.1 * lexicon.offsets.total()}
        self._split = lru_cache(2**16)(self._split_compound)

    def __call__(self, sentence: Sentence) -> list[Candidate]:
        lexicon, stem, lemmas = self._lexicon, self._language.stem, sentence.lemmas
        found: list[Candidate] = []
        known_nouns = _where(lemmas, lexicon.nouns)
        for verb in _where(sentence.pos, self._verb_pos):
            key = stem(lemmas[verb])
            if key in lexicon.verbs:
                found += self._with_light_verb(sentence, verb, key)
            elif known_nouns and sentence.pos[verb] == "VERB":
                found += self._with_other_verb(sentence, verb, key, known_nouns)
        if lexicon.compounds:
            for token, lemma in enumerate(lemmas):
                if sentence.pos[token] in lexicon.patterns and (parts := self._split(lemma)):
                    found.append(Candidate(sentence, token, token, *parts, "", True))
        return found

    def untaught_compounds(self, sentence: Sentence) -> list[Candidate]:
        """Known pairs as compounds, such as *decision maker*, where the training data marks no nominal LVC."""
        lemmas, found, stem = sentence.lemmas, [], self._language.stem
        for verb in () if "NOUN" in self._verb_pos else _where(sentence.pos, {"NOUN"}):
            if (key := stem(lemmas[verb])) != lemmas[verb]:
                noun = verb - 2 if lemmas[verb - 1] == "-" else verb - 1
                if noun >= 0 and f"{key}\t{lemmas[noun]}" in self._lexicon.pairs:
                    found.append(Candidate(sentence, verb, noun, key, lemmas[noun], "", False))
        return found

    def labelled(self, examples: Sequence[Example]) -> "Labelled":
        """The candidates of each sentence as it is and, so that one model serves both, without its parse."""
        rows = [
            (candidate, candidate.is_among(gold), place, view is sentence)
            for place, (sentence, gold) in enumerate(examples)
            for view in sentence.views()
            for candidate in self(view)
        ]
        return Labelled(
            [row[0] for row in rows],
            np.array([row[1] for row in rows], bool),
            np.array([row[2] for row in rows], np.intp),
            np.array([row[3] for row in rows], bool),
        )

    def _with_light_verb(self, sentence: Sentence, verb: int, key: str) -> list[Candidate]:
        lexicon, lemmas = self._lexicon, sentence.lemmas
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
                wanted = offset in lexicon.reach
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

    def _split_compound(self, lemma: str) -> tuple[str, str] | None:
        parts = self._lexicon.split_compound(lemma, self._language)
        return parts or (("", lemma) if lemma in self._lexicon.compounds else None)


def _where(column: Sequence[str], wanted: Container[str], first: int = 0) -> list[int]:
    """The places of the `wanted` values. This runs for every token, so the loop is left to C."""
    return list(compress(count(first), map(wanted.__contains__, column)))
