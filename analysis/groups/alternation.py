"""How often an LVC is chosen over its full verb: make a decision, or decide. It serves `alternation_with`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa
from pydantic import Field

from lightverb.analysis.answer import Answer, Wording
from lightverb.analysis.groups.breakdown import ComparedRequest
from lightverb.analysis.groups.cells import Cells, hit_sentences, open_cells, open_subcorpora
from lightverb.analysis.groups.comparison import SHARE, Ratios, notes_on_tests, table_of_tests
from lightverb.analysis.groups.searches import Searches
from lightverb.analysis.index.subcorpus import Subcorpus
from lightverb.analysis.search.request import FULL_VERB_HELP, PairRequest
from lightverb.analysis.search.variants import chosen_pairs, matched_pairs, verbs_at
from lightverb.warehouse.deadline import time_limit
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.snapshot import Snapshot

# The parameters that choose pairs, and so their full verbs too. All others are about the LVCs alone.
_OF_BOTH = ("verb", "noun", "marker", "full_verb", "exact", "where", "category", "detected")
_PAIR = ("verb", "noun", "marker", "full_verb")


class AlternationRequest(ComparedRequest, PairRequest):
    full_verb: Wording | None = Field(default=None, description=FULL_VERB_HELP)
    each: bool = Field(default=False, description="Give each pair its own rows and test, and do not pool them.")
    limit: int = Field(default=20, ge=1, le=2000, description="With each: the most pairs, the most frequent first.")


class Variants:
    """The searches for both sides of an alternation."""

    def __init__(self, subcorpora: Sequence[Subcorpus], parameters: Mapping[str, Any]) -> None:
        if len({own.text.snapshot.corpus(own.text.corpus).language for own in subcorpora}) > 1:
            raise LightverbError("Each language has its own pairs, so an alternation takes corpora of one language.")
        self.lvcs = Searches(subcorpora, {**parameters, "variant": "lvc"})
        of_both = {name: value for name, value in parameters.items() if name in _OF_BOTH}
        self.full_verbs = Searches(subcorpora, of_both | {"variant": "full_verb"})
        self.pairs = chosen_pairs(self.lvcs.first)

    def described(self) -> dict[str, Any]:
        full_verbs = self.pairs["full_verb"].unique().sort().to_list()
        against = " or ".join(full_verbs) if len(full_verbs) <= 3 else "their full verbs"
        return {"pairs": self.pairs.height, "full_verbs": len(full_verbs), "against": against}

    def lines(self, cells: Cells, narrowed: Mapping[str, Any]) -> dict[str, pa.Array]:
        sides = {"lines": self.lvcs, "full_verb_lines": self.full_verbs}
        return {name: searches.lines(cells, narrowed) for name, searches in sides.items()}

    def notes(self, is_pooled: bool) -> list[str]:
        notes = []
        if is_pooled and self.pairs["full_verb"].n_unique() > 1:
            notes.append("Pooled pairs also reflect which verbs a group uses. each=true compares pair by pair.")
        if self.pairs["literal"].any() and not self.lvcs.first.detected:
            notes.append("Literal uses of a pair are counted too. detected=true counts what the detector marked.")
        return notes


class _Compared(NamedTuple):
    # The columns that name a pair; none where all are pooled.
    pair: dict[str, str | None]
    # For each cell.
    lvcs: np.ndarray
    full_verbs: np.ndarray
    # What narrows the concordances to the pair.
    narrowed: dict[str, Any]


def alternation(snapshot: Snapshot, corpus: str, request: AlternationRequest) -> Answer:
    """LVCs against their full verbs in each group: the LVCs' share, with a 95% interval over documents, and a test."""
    with time_limit(request.time_limit_ms):
        subcorpora = open_subcorpora(snapshot, corpus, request.where, request.beside)
        variants, cells = Variants(subcorpora, request.search_parameters()), open_cells(subcorpora, request)
        counts = cells.counts(hit_sentences(variants.lvcs.all))
        if request.each:
            compared = list(_each_pair(variants, cells, request.limit))
        else:
            compared = [_Compared({}, counts, cells.counts(hit_sentences(variants.full_verbs.all)), {})]
        blocks, tested = [], []
        for pair, lvcs, full_verbs, narrowed in compared:
            ratios = Ratios(cells, lvcs, lvcs + full_verbs, SHARE, request)
            columns = {name: pa.array([word] * cells.groups.height, pa.string()) for name, word in pair.items()}
            columns |= cells.labels() | {"frequency": cells.sums(lvcs), "full_verb_frequency": cells.sums(full_verbs)}
            blocks.append(pa.table(columns | ratios.columns() | variants.lines(cells, narrowed)))
            tested += [pair | row for row in ratios.tests(len(compared))[0]] if request.test else []
        tests = table_of_tests(tested)
        settings = {"analysis": "alternation", "report": request.report, "each": request.each} | variants.described()
        notes = [*notes_on_tests(tests, SHARE), *variants.notes(is_pooled=not request.each)]
        tables = {"groups": pa.concat_tables(blocks).combine_chunks(), "tests": tests}
        return variants.lvcs.answer(cells, counts, request, tables, settings, notes)


def _each_pair(variants: Variants, cells: Cells, limit: int) -> Iterator[_Compared]:
    """The most frequent as LVCs. Pairs that share a full verb each have all of its uses."""
    lvcs, verbs = [pl.DataFrame(schema={"pair": pl.UInt32, "cell": pl.Int64})], []
    for side, search in enumerate(variants.lvcs.all):
        for hits in search.hits():
            matched = matched_pairs(search, hits, variants.pairs)
            lvcs.append(matched.select("pair", cell=cells.cells_of(side, hits.in_corpus)[matched["hit"].to_numpy()]))
    for side, search in enumerate(variants.full_verbs.all):
        for hits in search.hits():
            found = {"verb": verbs_at(search.subcorpus.text, hits.part, hits.start)}
            verbs.append(pl.DataFrame(found | {"cell": cells.cells_of(side, hits.in_corpus)}))
    of_lvcs, of_verbs = pl.concat(lvcs), pl.concat([pl.DataFrame(schema={"verb": pl.String, "cell": pl.Int64}), *verbs])
    frequencies = np.bincount(of_lvcs["pair"].to_numpy(), minlength=variants.pairs.height)
    for row in np.argsort(-frequencies, kind="stable")[: max(min(limit, np.count_nonzero(frequencies)), 1)].tolist():
        pair = variants.pairs.select(_PAIR).row(row, named=True)
        own = (of_lvcs.filter(pair=row), of_verbs.filter(verb=pair["full_verb"]))
        lvc_counts, verb_counts = (np.bincount(found["cell"].to_numpy(), minlength=len(cells)) for found in own)
        narrowed: dict[str, Any] = pair | {"marker": pair["marker"] or "none", "exact": True}
        narrowed["category"] = list(variants.lvcs.first.wanted.get("category", []))
        headword = variants.pairs["headword"][row] or " ".join(filter(None, map(pair.get, ("verb", "marker", "noun"))))
        yield _Compared({"headword": headword} | pair, lvc_counts, verb_counts, narrowed)
