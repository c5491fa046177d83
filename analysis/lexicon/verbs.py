"""How a corpus uses and spells the verbs that nouns are related to."""

import re
from collections.abc import Sequence

import polars as pl

from lightverb.analysis.measures.counting import rows_where
from lightverb.analysis.pairs import open_pairs
from lightverb.warehouse.snapshot import Snapshot

_ISE_OR_IZE = re.compile(r"(?<=[a-z]{3}[iy])[sz]e$")


def verb_frequencies(snapshot: Snapshot, corpus: str) -> dict[str, int]:
    """The tokens of each verb; its instances where it has a particle, or the corpus has no tokens."""

    def count() -> dict[str, int]:
        verbs = open_pairs(snapshot, corpus).verbs
        words = rows_where(snapshot, corpus, "word_frequencies", pl.col("pos") == "VERB")
        lemmas = verbs.values.to_list() + words["lemma"].to_list()
        return dict(zip(lemmas, verbs.frequencies.tolist() + words["frequency"].to_list(), strict=True))

    return snapshot.once(("verb frequencies", corpus), count)


def as_spelled(snapshot: Snapshot, corpus: str, verbs: Sequence[str | None]) -> list[str | None]:
    """Each in the spelling that the corpus has more of: recognise or recognize."""

    def commoner(verb: str) -> str:
        uses = verb_frequencies(snapshot, corpus)
        return max((verb, *(_ISE_OR_IZE.sub(end, verb) for end in ("se", "ze"))), key=lambda other: uses.get(other, 0))

    return [commoner(verb) if verb and _ISE_OR_IZE.search(verb) else verb for verb in verbs]
