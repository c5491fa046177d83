"""A candidate's features for the linear model: those of its two words, and those of its place in the sentence."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
import scipy.sparse

from lightverb.analysis.arrays import ranges
from lightverb.analysis.detector.features.candidates import Candidate
from lightverb.analysis.detector.features.evidence import DIMENSIONS
from lightverb.analysis.detector.features.sources import FeatureSources, Group
from lightverb.analysis.detector.text.sentences import COMPLEMENTS, MODIFIERS, VERBAL, Sentence

_OBJECT_PATHS = {
    ">obj": "direct",
    ">nsubj:pass": "passive",
    **dict.fromkeys((">obj>conj", ">nsubj:pass>conj"), "coordinated"),
    **dict.fromkeys(("<acl", "<acl:relcl", "<amod", "<xcomp<acl:relcl", "<conj<acl:relcl", "<conj<acl"), "relative"),
}
# Copies of a feature share its penalty, so this one is held back less than the rest.
_OBJECT_COPIES = 4
_AXES = [f"axis {axis}" for axis in range(DIMENSIONS)]
# A feature's value sets how freely its weight moves. A verb's own weights are held closer to the shared ones.
_PER_VERB = 0.6
# The row of the shared weights in a WordScorer.
_EVERY_VERB = 1


def word_features(verb: str, noun: str, sources: FeatureSources) -> dict[str, float]:
    of_noun = _noun_features(noun, sources)
    if row := _vector_row(noun, sources):
        of_noun |= zip(_AXES, sources.evidence.matrix[row].tolist(), strict=True)
    if "lemma" not in sources.groups:
        return of_noun
    return of_noun | {f"{verb}\t{name}": _PER_VERB * value for name, value in of_noun.items()}


class WordScorer:
    """Gives the sum of each pair's `word_features` times their weights, without naming each feature."""

    def __init__(self, weights: Mapping[str, float], sources: FeatureSources) -> None:
        self._sources = sources
        # The table has a row for each verb and a column for each feature of a noun. Unknown ones get the zeros at 0.
        self._verbs: dict[str, int] = {}
        self._features = {axis: column for column, axis in enumerate(_AXES, 1)}
        rows, columns = [], []
        for name in weights:
            verb, has_verb, feature = name.rpartition("\t")
            rows.append(self._verbs.setdefault(verb, len(self._verbs) + 2) if has_verb else _EVERY_VERB)
            columns.append(self._features.setdefault(feature, len(self._features) + 1))
        shape = len(self._verbs) + 2, len(self._features) + 1
        self._table = scipy.sparse.csr_array(([*weights.values()], (rows, columns)), shape, float)
        self._axes = self._table[:, 1 : 1 + DIMENSIONS].toarray()
        self._of_noun = lru_cache(2**16)(self._describe)

    def scores(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        if not pairs:
            return np.zeros(0)
        numbers: dict[str, int] = {}
        nouns = np.array([numbers.setdefault(noun, len(numbers)) for _, noun in pairs])
        verbs = np.array([self._verbs.get(verb, 0) for verb, _ in pairs])
        columns, values, vector_rows = zip(*map(self._of_noun, numbers), strict=True)
        ends = np.cumsum([0, *map(len, columns)])
        columns, values = np.concatenate(columns), np.concatenate(values)
        vectors = self._sources.evidence.matrix[list(vector_rows)]

        def sums(verbs: np.ndarray, nouns: np.ndarray) -> np.ndarray:
            cells = ranges(ends[nouns], ends[nouns + 1])
            owners = np.repeat(np.arange(len(nouns)), np.diff(ends)[nouns])
            terms = self._table[verbs[owners], columns[cells]] * values[cells]
            return np.bincount(owners, terms) + np.vecdot(vectors[nouns], self._axes[verbs])

        shared = sums(np.full(len(numbers), _EVERY_VERB), np.arange(len(numbers)))
        return shared[nouns] + _PER_VERB * sums(verbs, nouns)

    def _describe(self, noun: str) -> tuple[np.ndarray, np.ndarray, int]:
        """The columns of its features, their values, and the row of its vector."""
        features = _noun_features(noun, self._sources)
        columns = np.array([self._features.get(name, 0) for name in features])
        return columns, np.array([*features.values()]), _vector_row(noun, self._sources)


def _vector_row(noun: str, sources: FeatureSources) -> int:
    return sources.evidence.rows.get(noun, 0) if "vectors" in sources.groups else 0


def _noun_features(noun: str, sources: FeatureSources) -> dict[str, float]:
    groups, evidence = sources.groups, sources.evidence
    of_noun: dict[str, float] = {"bias": 1.0}
    if "lemma" in groups:
        of_noun |= {f"noun {noun}": 1.5, f"start {noun[:4]}": 1.0, f"stem {noun[:6]}": 1.0}
    if "suffix" in groups:
        of_noun |= {f"end2 {noun[-2:]}": 0.5, f"end3 {noun[-3:]}": 0.5}
    if "verbal-stem" in groups:
        of_noun[f"verbal {evidence.verbal_stem(noun)}"] = 1.0
    if "wordnet" in groups and noun in evidence.classes:
        of_noun |= {name: 0.3 if name.startswith("under") else 0.6 for name in evidence.classes[noun].split()}
    return of_noun


def place_features(candidate: Candidate, sources: FeatureSources) -> list[str]:
    sentence, verb, noun, key, noun_key, path, _ = candidate
    groups, lemmas, pos = sources.groups, sentence.lemmas, sentence.pos
    if verb == noun:
        word, rest = lemmas[verb], lemmas[verb][len(noun_key) :]
        return ["one word", f"one {pos[verb]}", f"one {key}", f"one={word}", f"one-{word[-3:]}", f"one+{rest}"]
    key = key if "lemma" in groups else ""
    names = _of_noun_phrase(candidate, key, groups)
    if "lemma" in groups:
        names.append(f"verb {lemmas[verb]}")
    if not sentence.parsed:
        return names + _of_word_order(candidate, key, groups)
    names += _of_dependents(candidate, key)
    if role := _object_role(candidate):
        # *The decision she made* learns from *made a decision*, so its word order must not count against it.
        names += [f"object {copy}" for copy in range(_OBJECT_COPIES)] + [f"object {role}", f"object of {key}"]
        return names + _of_distance(candidate, key) if role == "direct" else names
    names += [f"link {path}", f"link {path} {noun > verb}", f"ends {path[:1]} {path.rpartition('>')[2]}"]
    names += [f"path={pos[verb]} {pos[noun]} {path}", f"noun is {sentence.deprels[noun]}"]
    names += [f"verb is {sentence.deprels[verb]}", *(f"no object {copy}" for copy in range(_OBJECT_COPIES))]
    return names + _of_word_order(candidate, key, groups)


def _object_role(candidate: Candidate) -> str | None:
    """How the noun is the verb's object in meaning, if it is."""
    sentence, verb = candidate.sentence, candidate.verb
    role = _OBJECT_PATHS.get(candidate.path)
    if role == "relative" and any(
        sentence.deprels[child] in COMPLEMENTS and not (sentence.pos[child] == "PRON" and child < verb)
        for child in sentence.children(verb)
    ):
        return None
    return role


def _of_noun_phrase(candidate: Candidate, key: str, groups: frozenset[Group]) -> list[str]:
    sentence, verb, noun, _, noun_key, _, _ = candidate
    names = [f"shape {key} {sentence.pos[noun]}"]
    if "context" in groups:
        opener, after = _opener(sentence, noun), _at(sentence.lemmas, noun + 1)
        names += [f"opener {opener}", f"opener {key} {opener}", f"opener={noun_key} {opener}"]
        names += [f"after {after}", f"after {key} {after}", f"after={noun_key} {after}"]
        names.append(f"before {_at(sentence.lemmas, noun - 1)}")
    if "morphology" in groups:
        form = sentence.forms[noun]
        ending = form[len(noun_key) :] if form.startswith(noun_key) else f"~{form[-2:]}"
        names += [f"ending {ending}", f"ending {key} {ending}", f"last2 {key} {form[-2:]}"]
        names += [f"form {key} {form}", f"form {form}"]
        if (mark := sentence.written[noun][-1].lower()) != form[-1]:
            # Folding took it off: the Persian ezafe, for one, which ties the noun to the next word.
            names.append(f"mark {mark} {max(-2, min(1, noun - verb))}")
        if case := sentence.feature(noun, "Case"):
            names += [f"case {sentence.pos[verb]} {case}", f"case {key} {case}"]
    return names


def _of_distance(candidate: Candidate, key: str) -> list[str]:
    side, gap = _side(candidate), abs(candidate.noun - candidate.verb) - 1
    return [f"{side}{min(gap, 8)}", f"near {key} {side[1]}{min(gap, 2)}"]


def _of_word_order(candidate: Candidate, key: str, groups: frozenset[Group]) -> list[str]:
    sentence, verb, noun, *_ = candidate
    lemmas, pos, side = sentence.lemmas, sentence.pos, _side(candidate)
    shape, order, between = f"{pos[verb]} {pos[noun]}", side[1], slice(min(verb, noun) + 1, max(verb, noun))
    names = [side, f"{side} {key}", f"shape {side} {shape}", *_of_distance(candidate, key)]
    if "pos-pattern" in groups:
        tags = pos[between]
        nouns, verbs = tags.count("NOUN") + tags.count("PROPN"), tags.count("VERB") + tags.count("AUX")
        names += [f"tags {side} {' '.join(tags[:5])}", f"rivals {side} {min(2, nouns)} {min(2, verbs)}"]
        names += [f"over {side} {tag}" for tag in dict.fromkeys(tags)]
        names += [f"prior {side} {_at(pos, noun - 1)}", f"next {side} {shape} {_at(pos, noun + 1)}"]
        names.append(f"round {side} {_at(pos, verb - 1)} {_at(pos, verb + 1)}")
    if "context" in groups:
        following = _at(lemmas, verb + 1)
        names += [f"verb-1 {order} {_at(lemmas, verb - 1)}", f"verb+1 {order} {following}", f"verb+1 {key} {following}"]
        if abs(noun - verb) <= 5:
            names += [f"between {side} {lemma}" for lemma in dict.fromkeys(lemmas[between])]
    if "morphology" in groups:
        form = sentence.forms[verb]
        names += [f"verb form {order} {form}", f"verb end {order} {pos[verb]} {form[-2:]}"]
        names.append(f"last {order} {shape} {sentence.forms[noun][-1]}")
    return names


def _side(candidate: Candidate) -> str:
    """Order and distance say less where there is a parse, so each case has its own weights."""
    return ("P" if candidate.sentence.parsed else "U") + (">" if candidate.noun > candidate.verb else "<")


def _of_dependents(candidate: Candidate, key: str) -> list[str]:
    sentence, verb, noun, _, _, path, _ = candidate
    deprels, lemmas = sentence.deprels, sentence.lemmas
    names = [f"path {path}", f"path {key} {path}"]
    if path.count(">") > 1:
        names.append(f"via {lemmas[sentence.heads[noun]]}")
    for token in sentence.children(noun):
        if token != verb:
            names += [f"noun has {deprels[token]}", f"noun has {key} {deprels[token]}"]
            if deprels[token] in ("det", "case", "amod"):
                names.append(f"noun has={deprels[token]} {lemmas[token]}")
    for token in sentence.children(verb):
        if token != noun:
            names += [f"verb has {path[:1]} {deprels[token]}", f"verb has {key} {deprels[token]}"]
    return list(dict.fromkeys(names))


def _opener(sentence: Sentence, noun: int) -> str:
    """The word before the noun and its modifiers: a determiner, an adposition, or else a part of speech."""
    token = noun - 1
    while token > 0 and sentence.pos[token] in MODIFIERS:
        token -= 1
    return _at(sentence.pos, token) if _at(sentence.pos, token) in MODIFIERS | VERBAL else _at(sentence.lemmas, token)


def _at(column: Sequence[str], token: int) -> str:
    return column[token] if 0 <= token < len(column) else ""
