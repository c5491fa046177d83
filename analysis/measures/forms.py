"""The lemmas of inflected words, going by those that a corpus has."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property

import polars as pl

from lightverb.analysis.measures.counting import select
from lightverb.warehouse.costs import count_as_costly
from lightverb.warehouse.language.folding import fold
from lightverb.warehouse.snapshot import Snapshot

# A rewrite that fewer forms show may be a lemmatiser's slip.
_LEAST_FORMS = 2


class Forms:
    def __init__(self, snapshot: Snapshot, corpus: str, tags: Sequence[str]) -> None:
        # By folded form: its commonest lemma, and how often it has that one.
        self.lemmas: dict[str, tuple[str, int]] = {}
        if (own := snapshot.corpus(corpus)).has_tokens:
            # It reads every token, and each request that comes meanwhile would too.
            count_as_costly()
            found = select(snapshot, corpus, "lemmas_of_forms", {"tags": list(tags)})
            form = fold(pl.col("form"), pl.repeat(tags[0], pl.len()), own.profile.words)
            found = found.with_columns(form=form).group_by("form", "lemma").agg(pl.sum("frequency"))
            rows = found.sort("frequency", "lemma", descending=[False, True]).iter_rows()
            self.lemmas = {form: (lemma, count) for form, lemma, count in rows}

    def guess(self, form: str, is_known: Callable[[str], object]) -> str | None:
        """For a form that the corpus lacks: heaved is to heave as saved is to save."""
        for cut in range(1, len(form) - 1):
            for ending, count in self._rewrites.get(form[cut:], Counter()).most_common():
                if count >= _LEAST_FORMS and is_known(form[:cut] + ending):
                    return form[:cut] + ending
        return None

    @cached_property
    def _rewrites(self) -> dict[str, Counter[str]]:
        """The endings of forms and of their lemmas, each from the last letter that the two share."""
        from rapidfuzz.distance import Prefix

        rewrites: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for form, (lemma, _) in self.lemmas.items():
            if form != lemma and (shared := Prefix.similarity(form, lemma)):
                rewrites[form[shared - 1 :]][lemma[shared - 1 :]] += 1
        return rewrites


def open_forms(snapshot: Snapshot, corpus: str, tags: Sequence[str]) -> Forms:
    return snapshot.once(("forms", corpus, *tags), lambda: Forms(snapshot, corpus, tags))
