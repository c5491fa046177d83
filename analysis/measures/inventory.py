"""What a snapshot holds of its language's inventory and nouns, for looking up."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import polars as pl

from lightverb.analysis.measures.counting import stored_table
from lightverb.analysis.words import SortedStrings
from lightverb.warehouse.language.inventory import REFUSED
from lightverb.warehouse.snapshot import Snapshot

# A frame less its noun: the verb, and the noun's adposition or case.
Governor = tuple[str, str | None]

# Not for the odd sense alone, or nearly every noun would be predicative: to book, to table.
_PREDICATIVE_PERCENT = 10


class Listed(NamedTuple):
    category: str
    full_verb: str | None
    headword: str | None


class NounFacts(NamedTuple):
    """A row of the view `noun_facts`."""

    related_verb: str | None
    predicative: int
    event: int
    thought: int
    thing: int
    similar_nouns: str | None


class Inventory:
    """Each look-up is made ready when it is first needed, since a command asks for few."""

    def __init__(self, snapshot: Snapshot, corpus: str) -> None:
        self._table = partial(stored_table, snapshot, corpus)
        self.rows = pl.DataFrame(self._table("inventory"))
        by_noun = self.rows.sort("noun", maintain_order=True)
        self._entries = by_noun.select("verb", "marker", *Listed._fields)
        self._nouns = SortedStrings(by_noun.select("noun").to_arrow(compat_level=pl.CompatLevel.oldest())["noun"])
        self.verbs: set[str] = set(self.rows["verb"].unique())
        self.markers: set[str] = set(filter(None, self.rows["marker"].unique()))
        self.listed: Callable[[str], dict[Governor, Listed]] = lru_cache(2**16)(self._listed)

    @property
    def is_empty(self) -> bool:
        return self.rows.is_empty() and self._facts[1].is_empty()

    @cached_property
    def listed_nouns(self) -> Counter[Governor]:
        return Counter(self.rows.select("verb", "marker").iter_rows())

    @cached_property
    def accepted_nouns(self) -> dict[Governor, set[str]]:
        groups = self.rows.filter(pl.col("category") != REFUSED).group_by("verb", "marker", maintain_order=True)
        return {(verb, marker): set(nouns) for verb, marker, nouns in groups.agg("noun").iter_rows()}

    @cached_property
    def _facts(self) -> tuple[SortedStrings, pl.DataFrame]:
        table = self._table("noun_facts")
        return SortedStrings(table["noun"]), pl.DataFrame(table.select(NounFacts._fields))

    def _listed(self, noun: str) -> dict[Governor, Listed]:
        ((start, end),) = self._nouns.spans([noun])
        return {(verb, marker): Listed(*rest) for verb, marker, *rest in map(self._entries.row, range(start, end))}

    def accepted(self, noun: str) -> dict[Governor, Listed]:
        return {governor: row for governor, row in self.listed(noun).items() if row.category != REFUSED}

    def facts(self, noun: str) -> NounFacts | None:
        nouns, facts = self._facts
        ((start, end),) = nouns.spans([noun])
        return NounFacts(*facts.row(start)) if end > start else None

    def has_noun(self, noun: str) -> bool:
        return bool(self.listed(noun)) or self.facts(noun) is not None

    def related_verb(self, noun: str, governor: Governor | None = None) -> str | None:
        """The frame's own full verb; else the one that the inventory gives the noun most often; else WordNet's."""
        accepted = self.accepted(noun)
        if governor in accepted:
            return accepted[governor].full_verb
        # An idiom's verb is of the whole (take place, happen), and a causative's of the causing.
        votes = Counter(row.full_verb for row in accepted.values() if row.category == "LVC.full")
        if votes:
            verbs = [verb for verb, _ in votes.most_common() if verb]
            return verbs[0] if verbs else None
        return facts.related_verb if (facts := self.facts(noun)) else None

    def is_predicative(self, noun: str) -> bool:
        if any(row.category == "LVC.full" for row in self.listed(noun).values()):
            return self.related_verb(noun) is not None
        facts = self.facts(noun)
        return bool(facts and facts.related_verb and facts.predicative >= _PREDICATIVE_PERCENT)

    @cached_property
    def inflected_forms(self) -> dict[tuple[str, str | None], str]:
        """By lemma and marker, the noun as the headwords inflect it before their verb: részt, in részt vesz."""
        form = pl.col("headword").str.strip_suffix(" " + pl.col("verb"))
        rows = self.rows.with_columns(form=form).filter(form != pl.col("noun"), ~form.str.contains(" "))
        # The shortest has no plural or possessive ending.
        rows = rows.sort(pl.col("form").str.len_chars(), "form", descending=True)
        return {(noun, marker): form for noun, marker, form in rows.select("noun", "marker", "form").iter_rows()}

    @cached_property
    def inflected_nouns(self) -> dict[str, tuple[str, str | None]]:
        return {form: noun_and_marker for noun_and_marker, form in self.inflected_forms.items()}


def open_inventory(snapshot: Snapshot, corpus: str) -> Inventory:
    return snapshot.once(("inventory", corpus), lambda: Inventory(snapshot, corpus))
