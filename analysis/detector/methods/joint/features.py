"""The hashed features of candidates: those that say whether the two words are linked, and how they are meant."""

from copy import copy
from functools import cached_property
from typing import Self

import numpy as np

from lightverb.analysis.detector.features.sources import Group
from lightverb.analysis.detector.learners.hashed import mixed, only, slots_of
from lightverb.analysis.detector.methods.joint.candidates import Candidates
from lightverb.analysis.detector.methods.joint.known_pairs import PairIndex, case_of
from lightverb.analysis.detector.text.columns import NOWHERE, Columns
from lightverb.analysis.detector.text.sentences import MODIFIERS

_LONGEST_PHRASE, _LONGEST_GAP = 5, 9


class Surroundings:
    """What stands around and between verbs and nouns. Nothing here reads the parse."""

    def __init__(self, text: Columns, verbs: np.ndarray, nouns: np.ndarray) -> None:
        self.text, self.verbs, self.nouns = text, verbs, nouns
        self.follows, self.distance = nouns > verbs, abs(nouns - verbs)
        # The word before the noun and its modifiers.
        self.opener, is_modifier = text.beside(nouns, -1), text.pos.among(MODIFIERS) | text.lemmas.among({"-"})
        for _ in range(_LONGEST_PHRASE):
            self.opener = np.where(
                is_modifier[self.opener] & (self.opener != verbs), text.beside(self.opener, -1), self.opener
            )
        self.is_inflected = text.forms.derived(str.lower, nouns) != text.lemmas[nouns]
        self.noun_ending = self.ending(nouns, 2)
        self.verb_form, self.verb_ending = text.forms.derived(str.lower, verbs), self.ending(verbs, 2)

    def __getitem__(self, rows: np.ndarray) -> Self:
        """Those of some of the pairs, with all that has been worked out for them."""
        some = copy(self)
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray):
                setattr(some, name, value.take(rows, axis=-1))
        return some

    def tag(self, tokens: np.ndarray) -> np.ndarray:
        return self.text.tags.take(tokens)

    def ending(self, tokens: np.ndarray, letters: int) -> np.ndarray:
        return self.text.forms.derived(lambda form: form[-letters:].lower(), tokens)

    @cached_property
    def gap(self) -> np.ndarray:
        """The tokens between, from the verb towards the noun, and then NOWHERE."""
        step, away = np.sign(self.nouns - self.verbs), np.arange(1, _LONGEST_GAP)[:, np.newaxis]
        return np.where(away < self.distance, self.verbs + away * step, NOWHERE)

    def count_between(self, *pos: str) -> np.ndarray:
        return self.text.pos.among(pos).take(self.gap).sum(axis=0, dtype=np.int8)

    @cached_property
    def link_slots(self) -> np.ndarray:
        """Of word order alone. They name no verb or noun, so all the verbs of a treebank can teach them."""
        text, verbs, nouns, side, tag, pos = self.text, self.verbs, self.nouns, self.follows, self.tag, self.text.pos
        far, shape = np.minimum(self.distance, 9), mixed("shape", side, pos[verbs], pos[nouns])
        before_verb, after_verb, after_noun = (
            [text.beside(own, way * away) for away in (1, 2, 3)] for own, way in ((verbs, -1), (verbs, 1), (nouns, 1))
        )
        pos_after_verb, pos_after_noun = ([pos[tokens] for tokens in own] for own in (after_verb, after_noun))
        opener, before_opener = tag(self.opener), text.beside(self.opener, -1)
        gap_tags = tag(self.gap)
        # The way to the noun's phrase, whatever modifiers that has.
        way = np.where(side & (self.gap > self.opener), NOWHERE, self.gap)
        way_pos, way_tags = mixed("way", side, *pos[way]), mixed("tags", side, *tag(way))
        rivals = [
            np.minimum(self.count_between(*own), 2) for own in (("NOUN", "PROPN"), ("VERB",), ("ADP",), ("PUNCT",))
        ]
        ending, next_tag, next_pos = self.verb_ending, tag(after_noun[0]), pos_after_noun[0]
        auxiliary = tag(np.where(text.pos.among({"ADV"})[before_verb[0]], before_verb[1], before_verb[0]))
        features = [
            *(shape, way_pos, way_tags, mixed("far", side, far), mixed("rivals", side, *rivals)),
            mixed("all between", side, *pos[self.gap]),
            mixed("way next", way_pos, next_pos),
            mixed("way after", way_pos, pos_after_verb[0], auxiliary),
            mixed("way ending", way_pos, ending),
            mixed("way opener", way_pos, pos[before_opener]),
            mixed("verb side", side, gap_tags[0], gap_tags[1]),
            mixed("auxiliary", side, auxiliary, ending),
            mixed("auxiliary after", side, auxiliary, pos_after_verb[0]),
            mixed("verb-2", side, tag(before_verb[0]), tag(before_verb[1])),
            mixed("verb-3", side, *(pos[tokens] for tokens in before_verb)),
            mixed("verb+1", side, tag(after_verb[0])),
            mixed("verb+2", side, pos_after_verb[0], pos_after_verb[1]),
            mixed("verb+3", side, tag(after_verb[0]), pos_after_verb[1], pos_after_verb[2]),
            mixed("verb form", side, self.verb_form),
            mixed("verb ending", side, ending, np.minimum(far, 3), pos_after_verb[0]),
            mixed("opener", side, opener),
            mixed("opener+", side, opener, tag(before_opener)),
            mixed("opener of", side, opener, text.lemmas[before_opener]),
            mixed("opener rivals", side, pos[self.opener], pos[before_opener], rivals[0], rivals[1]),
            mixed("noun-1", side, tag(text.beside(nouns, -1))),
            mixed("noun+1", side, next_tag),
            mixed("noun+1 form", side, next_pos, self.is_inflected),
            mixed("noun+2", side, next_pos, pos_after_noun[1]),
            mixed("noun+3", side, next_tag, pos_after_noun[1], pos_after_noun[2]),
            mixed("noun+1 rivals", side, next_tag, np.minimum(far, 4), rivals[1]),
            mixed("noun ending", shape, self.ending(nouns, 1), np.minimum(far, 2)),
            mixed("noun ending+", side, self.noun_ending),
            *(
                only(is_token, mixed("over", side, tags))
                for is_token, tags in zip(self.gap != NOWHERE, gap_tags, strict=True)
            ),
        ]
        return slots_of(features)


def context_slots(found: Candidates, around: Surroundings, index: PairIndex, groups: frozenset[Group]) -> np.ndarray:
    """All that bears on whether a candidate is an LVC."""
    text, verbs, nouns, row = around.text, found.verbs, found.nouns, found.frames.row
    lemmas, pos, side, far = text.lemmas, text.pos, around.follows, np.minimum(around.distance, 3)
    # Without the group `lemma`, every verb and every noun is the same word.
    verb, noun, pair = (hashes * ("lemma" in groups) for hashes in (found.verb_hashes, found.noun_hashes, found.hashes))
    parsed, whole = text.parsed[text.sentence[verbs]], verbs == nouns
    listing = mixed("listing", row != NOWHERE, index.accepted[row], index.literal[row], index.has_marker[row])
    opener, before, after = around.tag(around.opener), text.beside(nouns, -1), text.beside(nouns, 1)
    features = [
        *(mixed("one word", whole), mixed("verb", verb, whole), mixed("noun", noun), mixed("pair", pair, whole)),
        *(mixed("pair shape", pair, pos[verbs]), mixed("verb lemma", lemmas[verbs] * ("lemma" in groups))),
        *(mixed("verb place", verb, side, far), mixed("shape", verb, pos[verbs], pos[nouns])),
        mixed("listing shape", listing, pos[verbs], pos[nouns]),
        mixed("listing after", listing, side, pos[after]),
        *(listing, mixed("listing verb", listing, verb), mixed("listing place", listing, side, far)),
        mixed("listed determiner", index.determiner[row], index.literal[row], opener, side),
        mixed("listed number", index.number[row], index.literal[row], around.is_inflected),
        mixed("listed preposition", index.preposition[row] == lemmas[after], index.literal[row]),
    ]
    if "lemma" in groups:
        features += [
            mixed(f"start {size}", lemmas.derived(lambda lemma, size=size: lemma[:size], nouns)) for size in (4, 6)
        ]
    if "suffix" in groups:
        for size in (2, 3):
            suffix = lemmas.derived(lambda lemma, size=size: lemma[-size:], nouns)
            features += [mixed(f"suffix {size}", suffix, whole), mixed(f"verb suffix {size}", verb, suffix)]
    if "context" in groups:
        subject, modifier = around.tag(text.beside(verbs, -1)), lemmas[before]
        for name, hashes in (
            ("opener", opener),
            ("after", around.tag(after)),
            ("before", modifier),
            ("subject", subject),
        ):
            features += [mixed(f"{name} verb", hashes, verb, side), mixed(f"{name} pair", hashes, pair)]
        features += [
            mixed("modifier", modifier),
            mixed("after", lemmas[after]),
            mixed("literal subject", listing, subject),
        ]
        features += [
            mixed("verb+1 verb", lemmas[text.beside(verbs, 1)], verb),
            mixed("after noun", lemmas[after], noun),
        ]
    if "morphology" in groups:
        case, ending = text.feats.derived(case_of, nouns), around.noun_ending
        features += [mixed("form", verb, text.forms.derived(str.lower, nouns)), mixed("ending", verb, ending)]
        features += [mixed("case", case, pos[verbs]), mixed("case verb", case, verb)]
        features += [mixed("inflected", verb, around.is_inflected), mixed("pair voice", pair, around.verb_form)]
    if "syntax" in groups:
        path, role = _paths(text, verbs, nouns), found.roles
        of_parse = [mixed("role", role, listing), mixed("role verb", role, verb), mixed("role shape", role, pos[verbs])]
        of_parse += [mixed("path", path), mixed("path verb", path, verb), mixed("path side", path, side, far)]
        of_parse += [mixed("noun is", text.deprels[nouns], role), mixed("verb is", text.deprels[verbs], role)]
        of_parse += [mixed("via", path, lemmas[np.where(text.heads[nouns] == verbs, NOWHERE, text.heads[nouns])])]
        for relation in ("det", "case", "nsubj"):
            word = lemmas[text.dependent({relation})[verbs if relation == "nsubj" else nouns]]
            of_parse += [mixed(f"has {relation}", word, role), mixed(f"verb has {relation}", word, verb)]
        features += [only(parsed, feature) for feature in of_parse]
    slots = slots_of(features)
    return np.vstack([slots, around.link_slots * ~whole]) if "pos-pattern" in groups else slots


def _paths(text: Columns, verbs: np.ndarray, nouns: np.ndarray) -> np.ndarray:
    """A hash of the relations that lead from the verb to the noun in one or two steps; farther pairs share one."""
    above_verb, above_noun = text.heads[verbs], text.heads[nouns]
    are_sisters = (above_verb == above_noun) & (above_verb != NOWHERE)
    two_down, two_up = text.heads[above_noun] == verbs, text.heads[above_verb] == nouns
    steps = (
        (nouns, (above_noun == verbs) | two_down | are_sisters),
        (above_noun, two_down),
        (verbs, (above_verb == nouns) | two_up | are_sisters),
        (above_verb, two_up),
    )
    return mixed("path", *(text.deprels[np.where(is_taken, tokens, NOWHERE)] for tokens, is_taken in steps))
