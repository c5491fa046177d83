"""Finds the lemmas in a pair as people type it: took, a rasp, into account, részt."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from lightverb.analysis.measures.forms import open_forms
from lightverb.analysis.measures.inventory import Inventory, open_inventory
from lightverb.analysis.measures.verdicts import DIRECT, open_verdicts
from lightverb.analysis.pairs import Names, Pairs, open_pairs
from lightverb.analysis.words import corpus_words
from lightverb.warehouse.language.profile import Profile
from lightverb.warehouse.snapshot import Snapshot

# A lemma this rare may be a lemmatiser's slip for a form of another: GUM has one verb `took`.
_SLIP_TOKENS = 3


class AskedWords(NamedTuple):
    lemmas: list[str]
    # Rows of `Names`, or -1.
    rows: np.ndarray
    # The frame that the wording names, if any.
    markers: list[str | None]


class AskedPairs(NamedTuple):
    verbs: list[str]
    nouns: list[str]
    verb_rows: np.ndarray
    noun_rows: np.ndarray
    markers: list[str | None]


def understood_pairs(snapshot: Snapshot, corpus: str, verbs: Sequence[str], nouns: Sequence[str]) -> AskedPairs:
    """A pair that the corpus has as it is typed stays so."""
    noun = understood_nouns(snapshot, corpus, nouns)
    verb = _understood_verbs(snapshot, corpus, verbs, noun.rows)
    markers = [of_verb or of_noun for of_verb, of_noun in zip(verb.markers, noun.markers, strict=True)]
    return AskedPairs(verb.lemmas, noun.lemmas, verb.rows, noun.rows, markers)


def one_pair(snapshot: Snapshot, corpus: str, verb: str, noun: str, marker: str | None) -> AskedPairs:
    """A word that neither the corpus nor any list has is refused, with near spellings."""
    asked, verdicts = understood_pairs(snapshot, corpus, [verb], [noun]), open_verdicts(snapshot, corpus)
    judged = verdicts.frames.judged.get(asked.nouns[0], {})
    if asked.verb_rows[0] < 0 and asked.verbs[0] not in {*verdicts.inventory.verbs, *(verb for verb, _ in judged)}:
        verdicts.pairs.verbs.require(verb)
    if asked.noun_rows[0] < 0 and not (judged or verdicts.inventory.has_noun(asked.nouns[0])):
        verdicts.pairs.nouns.require(noun)
    if marker:
        spellings = {known.lower(): known for known in (*verdicts.inventory.markers, DIRECT)}
        return asked._replace(markers=[spellings.get(marker.lower(), marker)])
    return asked


def asked_at(pairs: Pairs, verbs: np.ndarray, nouns: np.ndarray) -> AskedPairs:
    lemmas = pairs.verbs.values.gather(verbs).to_list(), pairs.nouns.values.gather(nouns).to_list()
    return AskedPairs(*lemmas, verbs, nouns, [None] * len(verbs))


def verb_row(snapshot: Snapshot, corpus: str, typed: str) -> int:
    """Of a verb that the corpus must have."""
    return open_pairs(snapshot, corpus).verbs.require(_understood_verbs(snapshot, corpus, [typed]).lemmas[0])


def noun_row(snapshot: Snapshot, corpus: str, typed: str) -> int:
    return open_pairs(snapshot, corpus).nouns.require(understood_nouns(snapshot, corpus, [typed]).lemmas[0])


def _understood_verbs(
    snapshot: Snapshot, corpus: str, typed: Sequence[str], nouns: np.ndarray | None = None
) -> AskedWords:
    pairs, inventory = open_pairs(snapshot, corpus), open_inventory(snapshot, corpus)
    lemmas, rows = pairs.verbs.find(typed)
    doubtful = [place for place, lemma in enumerate(lemmas) if lemma not in inventory.verbs]
    doubtful = [place for place in doubtful if rows[place] < 0 or pairs.verbs.frequencies[rows[place]] <= _SLIP_TOKENS]
    if doubtful and nouns is not None:
        is_met = pairs.rows(rows[doubtful], nouns[doubtful]) >= 0
        doubtful = [place for place, met in zip(doubtful, is_met, strict=True) if not met]
    markers: list[str | None] = [None] * len(lemmas)
    if not doubtful:
        return AskedWords(lemmas, rows, markers)
    phrases = {place: _without_infinitive_mark(lemmas[place].split() or [""], inventory) for place in doubtful}
    heads = sorted({phrase[0] for phrase in phrases.values()})
    meant = dict(zip(heads, _verb_lemmas(snapshot, corpus, heads), strict=True))
    join = pairs.profile.syntax.join_particles
    for place, (head, *rest) in phrases.items():
        if rest and rest[-1] in inventory.markers and not _is_known(join(meant[head], *rest), pairs.verbs, inventory):
            markers[place] = rest.pop()
        if _is_known(verb := join(meant[head], *rest), pairs.verbs, inventory):
            lemmas[place] = verb
    return AskedWords(lemmas, pairs.verbs.rows(pl.Series(lemmas, dtype=pl.String)), markers)


def _verb_lemmas(snapshot: Snapshot, corpus: str, heads: Sequence[str]) -> list[str]:
    listed, lemmas = open_inventory(snapshot, corpus).verbs, []
    for head, word in zip(heads, corpus_words(snapshot, corpus).find([f"{head}_VERB" for head in heads]), strict=True):
        if head in listed or word.frequency > _SLIP_TOKENS:
            lemmas.append(head)
            continue
        forms = open_forms(snapshot, corpus, ["VERB"])
        lemma, count = forms.lemmas.get(head) or (forms.guess(head, listed.__contains__) or head, 1)
        lemmas.append(lemma if count > word.frequency else head)
    return lemmas


def _without_infinitive_mark(words: list[str], inventory: Inventory) -> list[str]:
    return words[1:] if len(words) > 1 and words[0] in inventory.markers else words


def understood_nouns(snapshot: Snapshot, corpus: str, typed: Sequence[str]) -> AskedWords:
    pairs, inventory = open_pairs(snapshot, corpus), open_inventory(snapshot, corpus)
    lemmas, rows = pairs.nouns.find(typed)
    markers: list[str | None] = [None] * len(lemmas)
    lacking = [place for place in (rows < 0).nonzero()[0].tolist() if not inventory.listed(lemmas[place])]
    if not lacking:
        return AskedWords(lemmas, rows, markers)
    bare = {lemmas[place]: _without_function_words(lemmas[place], pairs.profile, inventory) for place in lacking}
    forms = sorted({form for form, _ in bare.values()})
    is_lemma = pairs.nouns.rows(pl.Series(forms)) >= 0
    meant = {form: form for form, found in zip(forms, is_lemma, strict=True) if found or inventory.has_noun(form)}
    unknown = [form for form in forms if form not in meant and form not in inventory.inflected_nouns]
    for form in unknown:
        seen = open_forms(snapshot, corpus, pairs.profile.syntax.nominal_pos)
        if form in seen.lemmas:
            meant[form] = seen.lemmas[form][0]
        elif "s" in pairs.profile.syntax.plural_endings and inventory.has_noun(form.removesuffix("s")):
            meant[form] = form.removesuffix("s")
        else:
            meant[form] = seen.guess(form, inventory.listed) or ""
    for place in lacking:
        form, marker = bare[lemmas[place]]
        if form not in meant:
            lemmas[place], case = inventory.inflected_nouns[form]
            markers[place] = case or DIRECT
        elif meant[form]:
            lemmas[place], markers[place] = meant[form], marker
    return AskedWords(lemmas, pairs.nouns.rows(pl.Series(lemmas, dtype=pl.String)), markers)


def _is_known(verb: str, names: Names, inventory: Inventory) -> bool:
    return verb in inventory.verbs or names.rows(pl.Series([verb]))[0] >= 0


def _without_function_words(phrase: str, profile: Profile, inventory: Inventory) -> tuple[str, str | None]:
    """The noun of `to a hasty conclusion`, and its marker. A determiner alone names the direct frame."""
    words, marker = phrase.split(), None
    if len(words) > 1 and words[0] in inventory.markers:
        marker = words.pop(0)
    elif len(words) > 1 and profile.headwords.has_postpositions and words[-1] in inventory.markers:
        marker = words.pop()
    if len(words) > 1 and words[-1] in inventory.rows["preposition"]:
        # It belongs to the complement: take care of.
        marker, words = marker or DIRECT, words[:-1]
    articles = *profile.syntax.definite, *profile.syntax.indefinite, *profile.words.articles
    if len(words) > 1 and words[0] in (*articles, *profile.headwords.determiners):
        marker, words = marker or DIRECT, words[1:]
        # Modifiers follow their noun in some languages, so the inventory has to say which word it is.
        words = words if inventory.has_noun(" ".join(words)) or not inventory.listed(words[-1]) else words[-1:]
    return " ".join(words), marker
