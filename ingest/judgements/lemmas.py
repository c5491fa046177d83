"""From words as people type them (took, a stroll, figyelembe) to the lemmas of a pair and its frame."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import polars as pl

from lightverb.analysis.words import split_word
from lightverb.ingest.judgements.meetings import meetings
from lightverb.ingest.judgements.table import Row
from lightverb.ingest.tagging.tagger.model import load_tagger, shipped_taggers
from lightverb.warehouse.language.folding import Words, fold, fold_all, token_lemma
from lightverb.warehouse.language.inventory import KEY, REFUSED, load_inventory
from lightverb.warehouse.language.profile import Profile, Syntax

_DIRECT_CASES = ("Acc", "Nom")
_SOMETIMES = 0.05
_CASE = pl.col("feats").str.extract(r"(?:^|\|)Case=([^|]+)").fill_null("").alias("case")


class Frame(NamedTuple):
    # With its particle.
    verb: str
    noun: str
    # The empty text for a direct object.
    marker: str


class _Reading(NamedTuple):
    lemma: str
    pos: str
    case: str


class _Listed:
    """What an inventory says of words and their frames."""

    def __init__(self, language: str, words: Words, syntax: Syntax) -> None:
        inventory = load_inventory(language)
        # By verb and noun: the markers of all the pair's frames, and of its accepted ones.
        self.markers: dict[tuple[str, str], set[str]] = {}
        self.accepted: dict[tuple[str, str], set[str]] = {}
        self.headwords: dict[str, Frame] = {}
        folded = fold(pl.col("headword"), pl.lit("X"), words)
        listed = inventory.select(*KEY, "category", folded).fill_null("")
        for verb, particle, noun, marker, category, headword in listed.iter_rows():
            pair = syntax.join_particles(verb, particle), noun
            self.markers.setdefault(pair, set()).add(marker)
            if category != REFUSED:
                self.accepted.setdefault(pair, set()).add(marker)
                self.headwords[headword] = Frame(*pair, marker)
        markers = set(inventory["marker"].drop_nulls())
        self.cases = {marker for marker in markers if marker[0].isupper()}
        self.adpositions = markers - self.cases
        self.particles = {*inventory["particle"].drop_nulls(), *syntax.particles} - markers


_listed = lru_cache(4)(_Listed)


class Lemmas:
    """What the inventory, the built-in tagger and some text know of the words of `rows`."""

    def __init__(self, rows: Sequence[Row], texts: Iterable[pl.DataFrame], language: str, profile: Profile) -> None:
        self._profile, self._join = profile, profile.syntax.join_particles
        cells = {cell for row in rows for cell in (row.verb, row.particle, row.noun, row.marker or "", row.expression)}
        typed = list({word for cell in cells for word in (cell, *_words(cell))})
        self._folded, self._as_verb = (
            dict(zip(typed, fold_all(typed, [pos] * len(typed), profile.words), strict=True)) for pos in ("X", "VERB")
        )
        self._listed = _listed(language, profile.words, profile.syntax)  # pyright: ignore[reportArgumentType]
        self._readings: defaultdict[str, Counter[_Reading]] = defaultdict(Counter)
        self.in_text: set[str] = set()
        self._met: set[tuple[str, str]] = set()
        as_typed = {self._as_typed(row) for row in rows if not row.expression}
        for tokens in texts:
            self._learn_forms(tokens.group_by("form", "lemma", "pos", "feats").len().with_columns(_form(profile.words)))
            self.in_text.update(tokens["lemma"].unique())
            self._met.update(meetings(tokens, as_typed, profile)["verb", "noun"].unique().rows())
        needs_forms = any(row.expression or not self._is_in_lemmas(row) for row in rows)
        if needs_forms and language in shipped_taggers():
            self._learn_forms(_tagger_forms(language, profile.words))

    def frames(self, row: Row) -> list[Frame]:
        """One, unless an accepted row names none and the inventory has its pair only with markers."""
        frame = self._frame(row)
        marker = self._marker(row.marker) if row.marker else frame.marker
        names_frame = marker or row.marker is not None or row.expression or row.place
        if row.accepted and not names_frame and "" not in self._listed.markers.get(frame[:2], ()):
            return [frame._replace(marker=own) for own in sorted(self._listed.accepted.get(frame[:2], [""]))]
        return [frame._replace(marker=marker)]

    def is_headword(self, row: Row) -> bool:
        return bool(row.expression) and self._folded[row.expression] in self._listed.headwords

    def _learn_forms(self, types: pl.DataFrame) -> None:
        asked = types.filter(pl.col("form").is_in(list(self._folded.values()))).with_columns(_CASE)
        for form, count, *reading in asked["form", "len", "lemma", "pos", "case"].iter_rows():
            self._readings[form][_Reading(*reading)] += count

    def _as_typed(self, row: Row) -> tuple[str, str]:
        return self._join(self._as_verb[row.verb], self._folded[row.particle]), self._folded[row.noun]

    def _is_in_lemmas(self, row: Row) -> bool:
        verb, noun = self._as_typed(row)
        # The *into* of *take into* and *account* is the noun's marker, unless the table has a column for that.
        head, _, last = verb.rpartition(" ")
        ends_in_marker = row.marker is None and last in self._listed.accepted.get((head, noun), ())
        return (verb, noun) in self._listed.markers or ((verb, noun) in self._met and not ends_in_marker)

    def _frame(self, row: Row) -> Frame:
        if row.expression:
            return self._listed.headwords.get(self._folded[row.expression]) or self._of_expression(
                _words(row.expression)
            )
        # An export has lemmas, and some of them are forms of other words too: found, arms.
        if self._is_in_lemmas(row):
            return Frame(*self._as_typed(row), "")
        words = _words(row.verb)
        if self._profile.syntax.particles_join == "prefix":
            *particles, verb = words
        else:
            verb, *particles = self._without_infinitive_mark(words)
        return self._of_words(verb, [self._folded[word] for word in (*particles, row.particle)], _words(row.noun))

    def _of_expression(self, words: list[str]) -> Frame:
        bare = self._without_infinitive_mark(words)
        first, last = self._verb_share(bare[0]), self._verb_share(words[-1])
        # The noun of *have a look* is mostly a verb, and its verb is often not.
        if last > first and first < _SOMETIMES:
            return self._of_words(words[-1], [], words[:-1])
        return self._of_words(bare[0], [], bare[1:] or bare)

    def _without_infinitive_mark(self, words: list[str]) -> list[str]:
        return words[1:] if len(words) > 1 and self._pos(words[0]) in ("PART", "ADP") else words

    def _of_words(self, verb: str, particles: list[str], phrase: list[str]) -> Frame:
        is_marking = [self._is_marking(word) for word in phrase]
        head = max((at for at, marks in enumerate(is_marking) if not marks), default=len(phrase) - 1)
        before = [self._folded[word] for word, marks in zip(phrase[:head], is_marking, strict=False) if marks]
        after = " ".join(self._folded[word] for word in phrase[head + 1 :])
        small = [*filter(None, particles), *before]
        usual = len(small) - len(before) + bool(before and before[0] in self._listed.particles)
        verbs, nouns = self._lemmas(verb, as_verb=True), self._lemmas(phrase[head], as_verb=False)
        # The small words are particles up to some point, and the noun's marker from there on.
        frames = [
            Frame(self._join(own.lemma, *small[:cut]), noun.lemma, " ".join(small[cut:]) or marker)
            for cut, own, noun in product([usual, *range(len(small) + 1)], verbs, nouns)
            for marker in [self._case_of(noun, phrase[head])]
        ]
        listed = (frame for frame in frames if frame.marker in self._listed.markers.get(frame[:2], ()))
        frame = next(listed, frames[0])
        # A word after the noun starts a complement, as in *take part in*, unless it is the pair's postposition.
        is_listed = after and after in self._listed.markers.get(frame[:2], ())
        return frame._replace(marker=after) if is_listed and self._profile.headwords.has_postpositions else frame

    def _lemmas(self, word: str, as_verb: bool) -> list[_Reading]:
        """The likeliest first, and the word itself last."""
        readings = sorted(self._readings[self._folded[word]].items(), key=lambda own: (-own[1], own[0]))
        fitting = [own for own, _ in readings if own.pos in (("VERB", "AUX") if as_verb else ("NOUN",))]
        return [*fitting, _Reading((self._as_verb if as_verb else self._folded)[word], "", "")]

    def _case_of(self, noun: _Reading, word: str) -> str:
        return noun.case if noun.case in self._listed.cases and noun.lemma != self._folded[word] else ""

    def _pos(self, word: str) -> str:
        readings = self._readings[self._folded[word]]
        return max(sorted(readings), key=readings.__getitem__).pos if readings else ""

    def _verb_share(self, word: str) -> float:
        """A word that only a verb's folding changes is an infinitive."""
        readings = self._readings[self._folded[word]]
        if self._as_verb[word] != self._folded[word]:
            return 1
        return sum(count for own, count in readings.items() if own.pos == "VERB") / max(readings.total(), 1)

    def _is_marking(self, word: str) -> bool:
        folded = self._folded[word]
        return self._pos(word) == "ADP" or folded in self._listed.adpositions or folded in self._listed.particles

    def _marker(self, typed: str) -> str:
        if typed.capitalize() in _DIRECT_CASES:
            return ""
        is_case = typed.capitalize() in self._listed.cases or (
            typed.istitle() and len(typed) == 3 and not self._pos(typed)
        )
        return typed.capitalize() if is_case else " ".join(self._folded[typed].split())


def _form(words: Words) -> pl.Expr:
    return fold(pl.col("form"), pl.lit("X"), words).alias("form")


def _words(cell: str) -> list[str]:
    return [split_word(word)[0] for word in cell.split()]


@lru_cache(4)
def _tagger_forms(language: str, words: Words) -> pl.DataFrame:
    """As a corpus's, with the count of each in `len`."""
    vocabulary = load_tagger(shipped_taggers()[language]).vocabulary
    seen = vocabulary.readings.join(vocabulary.labels, "label").select(
        "lower", "lemma", "pos", "feats", len="frequency"
    )
    forms = pl.concat([seen, vocabulary.inflections.with_columns(len=1)], how="diagonal_relaxed")
    forms = forms.rename({"lower": "form"}).drop_nulls("pos")
    return forms.with_columns(_form(words), lemma=token_lemma(pl.col("form"), pl.col("lemma"), pl.col("pos"), words))
