"""What is typical of one corpus or subcorpus against another. It serves `keyness_with`."""

from typing import Literal

import numpy as np
import pyarrow as pa
from pydantic import Field

from lightverb.analysis.answer import Answer
from lightverb.analysis.arrays import sorted_union
from lightverb.analysis.cql.query_tree import AllOf, Not, Test
from lightverb.analysis.explore.association import Table, conservative_log_ratio
from lightverb.analysis.explore.ranking import Ranked
from lightverb.analysis.index.subcorpus import Subcorpus, SubcorpusRequest, Where, open_subcorpus
from lightverb.analysis.index.units import (
    UNIT_HELP,
    Unit,
    having_pos,
    is_pair,
    item_columns,
    items_of,
    tally_of,
)
from lightverb.analysis.search.links import item_lines
from lightverb.analysis.search.tester import Tester
from lightverb.warehouse.deadline import time_limit
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.snapshot import Snapshot

# The chance that any item's conservative log ratio overstates it.
ALPHA = 0.05


class KeynessRequest(SubcorpusRequest, Ranked):
    reference: str | None = Field(default=None, description="The corpus to compare with; by default the same one.")
    reference_where: Where = Field(default=[], description="The subcorpus to compare with; by default the rest.")
    unit: Unit = Field(default="word", description=UNIT_HELP)
    sort: Literal["log_likelihood", "log_ratio", "conservative_log_ratio", "frequency"] = Field(
        default="log_likelihood", description="Highest first, and what is typical of the reference after all else."
    )
    typical_of: Literal["focus", "reference", "both"] | None = Field(
        default=None, description="Whose items to list: both sides' if a reference is named, and else the focus's."
    )


def keyness(snapshot: Snapshot, corpus: str, request: KeynessRequest) -> Answer:
    """Words or LVCs by how typical they are of a subcorpus, against a reference: by default the corpus's rest."""
    with time_limit(request.time_limit_ms):
        other = corpus if request.reference is None else request.reference
        focus = open_subcorpus(snapshot, corpus, request.where)
        # A sentence on both sides would be counted twice in one table.
        reference = open_subcorpus(snapshot, other, request.reference_where, less=focus if other == corpus else None)
        if not reference.tokens:
            raise LightverbError(
                "The reference has no sentence outside the focus. "
                "Narrow the focus with `where`, or name another corpus as `reference`."
            )
        notes = [*focus.notes, *reference.notes, *_unlike(focus, reference, request.unit)]
        sides = [(side, items_of(side.text, request.unit)) for side in (focus, reference)]
        lists = [items.values for _, items in sides]
        values, places = (lists[0], [slice(None)] * 2) if other == corpus else sorted_union(lists)
        frequency, documents = np.zeros((2, 2, len(values)), np.int64)
        is_listed = np.zeros(len(values), bool)
        for row, (side, items) in enumerate(sides):
            frequency[row, places[row]], documents[row, places[row]] = tally_of(side, items)
        both, n = frequency.sum(axis=0), focus.tokens + reference.tokens
        # An item must pass the floors on the side that it is typical of.
        is_focal = frequency[0] / focus.tokens >= frequency[1] / reference.tokens
        for row, (side, _) in enumerate(sides):
            passes = request.admits(frequency[row], documents[row], side.documents)
            is_listed |= passes & (is_focal if side is focus else ~is_focal)
        is_seen = (both > 0) & having_pos(request.unit, values, request.pos)
        tested = max(int(is_seen.sum()), 1)
        typical_of = request.typical_of or ("both" if request.reference or request.reference_where else "focus")
        is_seen &= {"focus": is_focal, "reference": ~is_focal, "both": True}[typical_of]
        listed = np.flatnonzero(is_listed & is_seen)
        table = Table(frequency[0, listed], focus.tokens, both[listed], n, both[listed])
        scores = _scores(table, ALPHA / tested)
        if typical_of == "reference":
            ranked = frequency[1, listed] if request.sort == "frequency" else -scores[request.sort]
        else:
            ranked = frequency[0, listed] if request.sort == "frequency" else scores[request.sort]
        # The focus's items come first by any score, and log-likelihood breaks the conservative ratio's ties at 0.
        ties = -np.abs(scores["log_likelihood"]) * (request.sort == "conservative_log_ratio")
        order = np.lexsort((ties, -ranked, ~is_focal[listed]))
        page = order[request.offset : request.offset + request.limit]
        rows = listed[page]

        columns = item_columns(request.unit, values.take(rows))
        for row, (prefix, side) in enumerate([("", focus), ("reference_", reference)]):
            columns[f"{prefix}frequency"] = frequency[row, rows]
            columns[f"{prefix}per_million"] = 1e6 * frequency[row, rows] / side.tokens
            columns[f"{prefix}documents"] = documents[row, rows]
        columns |= {name: pa.array(score[page], from_pandas=True) for name, score in scores.items()}
        columns["typical_of"] = pa.array(np.where(is_focal[rows], "focus", "reference"), pa.string())
        for name, side in (("lines", focus), ("reference_lines", reference)):
            columns[name] = item_lines(request.unit, values.take(rows), side.where)
        settings = focus.described() | request.described(focus.documents, len(listed), int(is_seen.sum()) - len(listed))
        settings |= {
            "typical_of": typical_of,
            "items_tested": tested,
            "reference": other,
            "reference_where": request.reference_where,
            "reference_tokens": reference.tokens,
            "reference_documents": reference.documents,
        }
        return Answer(snapshot.id, pa.table(columns), settings, notes=notes)


def _scores(table: Table, alpha: float) -> dict[str, np.ndarray]:
    likelihood, ratio = table.score("log_likelihood"), table.score("log_ratio")
    # Half an occurrence in a small side would make an item look typical of the side that lacks it.
    is_reversed = ((table.o == 0) & (ratio >= 0)) | ((table.o == table.c1) & (ratio <= 0))
    return {
        "log_likelihood": likelihood,
        "log_ratio": np.where(is_reversed, np.nan, ratio),
        "conservative_log_ratio": conservative_log_ratio(table, alpha),
    }


def _unlike(focus: Subcorpus, reference: Subcorpus, unit: Unit) -> list[str]:
    """Annotation that only one side has would pass for a difference of usage. Refused, or else noted."""

    def has(side: Subcorpus, column: str) -> bool:
        # An untagged token is stored as X.
        given = Test(column, pattern="(?s).*")
        known = AllOf((given, Not(Test(column, ("X",))))) if column == "pos" else given
        return any(side.only(part, Tester(part).passes(known)).any() for part in side.parts())

    if unit == "form":
        return []
    needed = unit if unit in ("xpos", "deprel") else "pos"
    if unit != "lemma" and (in_focus := has(focus, needed)) != has(reference, needed):
        lacking = "reference" if in_focus else "focus"
        raise LightverbError(f"The {lacking} has no {needed}, so it cannot be compared by {unit}. Use the unit form.")
    if unit == "lemma" and has(focus, "pos") != has(reference, "pos"):
        return ["One side is untagged. If it has no lemmas either, its forms stand in for them: use the unit form."]
    if is_pair(unit) and has(focus, "deprel") != has(reference, "deprel"):
        return ["Only one side is parsed. The other's pairs were found by their tags, so the rates differ by that too."]
    return []
