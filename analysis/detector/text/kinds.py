"""The form that an LVC takes in its sentence, after section 2.2."""

import re
from typing import Literal, get_args

from lightverb.analysis.detector.text.sentences import NO_HEAD, VERBAL, Lvc, Sentence

Kind = Literal["verbal", "split", "passive", "participial", "nominal"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_IN_NOUN_PHRASE = frozenset({"ADJ", "ADP", "ADV", "DET", "NOUN", "NUM", "PART", "PROPN"})
# For English with neither parse nor features, such as the output of TreeTagger.
_ENGLISH_PARTICIPLE = re.compile("made|taken|given|done|had|got|gotten|held|paid|put|kept|struck|[a-z]{3,}ed")
_ENGLISH_PASSIVE = frozenset({"be", "get"})


def kind_of(sentence: Sentence, lvc: Lvc) -> Kind:
    """The first that applies of nominal, participial, passive, split and verbal."""
    pos = sentence.pos[lvc.verb]
    if pos in ("NOUN", "PROPN"):
        return "nominal"
    if pos not in VERBAL:
        return "participial"
    return _by_parse(sentence, lvc) if sentence.parsed else _by_tags(sentence, lvc)


def _by_parse(sentence: Sentence, lvc: Lvc) -> Kind:
    relation = sentence.deprels[lvc.verb]
    below = [sentence.deprels[child] for child in sentence.children(lvc.verb)]
    has_subject = any(deprel.startswith(("nsubj", "csubj")) for deprel in below)
    modifies = relation in ("acl", "amod") and not has_subject and "mark" not in below
    if modifies and sentence.feature(lvc.verb, "VerbForm") not in ("Fin", "Inf"):
        return "participial"
    if any(deprel.endswith(":pass") for deprel in below) or sentence.feature(lvc.verb, "Voice") == "Pass":
        return "passive"
    if sentence.heads[lvc.verb] == lvc.noun and relation.startswith("acl"):
        return "split"
    return "verbal" if all(_is_under(sentence, token, lvc.noun) for token in _gap(lvc)) else "split"


def _by_tags(sentence: Sentence, lvc: Lvc) -> Kind:
    before = lvc.verb - 1
    while before > 0 and sentence.pos[before] in ("ADV", "PART") and sentence.lemmas[before] != "to":
        before -= 1
    verb_form = sentence.feature(lvc.verb, "VerbForm")
    is_past_participle = verb_form in ("Part", "") and _ENGLISH_PARTICIPLE.fullmatch(sentence.forms[lvc.verb])
    after_auxiliary = before >= 0 and sentence.lemmas[before] in _ENGLISH_PASSIVE
    if before == lvc.noun and sentence.forms[lvc.verb] in ("making", "taking", "giving"):
        return "nominal"
    if before == lvc.noun and (verb_form == "Part" or is_past_participle):
        return "participial"
    if sentence.feature(lvc.verb, "Voice") == "Pass" or (is_past_participle and after_auxiliary):
        return "passive"
    in_phrase = all(sentence.pos[token] in _IN_NOUN_PHRASE or sentence.feature(token, "Poss") for token in _gap(lvc))
    return "verbal" if in_phrase else "split"


def _gap(lvc: Lvc) -> list[int]:
    return [token for token in range(lvc.tokens[0], lvc.tokens[-1]) if token not in lvc.tokens]


def _is_under(sentence: Sentence, token: int, head: int) -> bool:
    # Counted, since a faulty parse may hold a cycle.
    for _ in range(len(sentence)):
        token = sentence.heads[token]
        if token in (head, NO_HEAD):
            break
    return token == head
