"""Why a pair scores as it does: each score's factors, the counts by pattern, sentences, and LVC_SIM's neighbours."""

import numpy as np
import polars as pl
import pyarrow as pa
from pydantic import Field

from lightverb.analysis.answer import Answer, Wording
from lightverb.analysis.index.narrowing import in_subcorpus
from lightverb.analysis.index.subcorpus import Where
from lightverb.analysis.lexicon.examples import Examples
from lightverb.analysis.lexicon.factors import accept_factors, figness_factors
from lightverb.analysis.lexicon.scores import MEASURES, AllScores, with_all_scores
from lightverb.analysis.lexicon.verb_rows import rows_of_verbs
from lightverb.analysis.lexicon.verbs import as_spelled
from lightverb.analysis.measures.counting import counted_pairs
from lightverb.analysis.measures.lines import frame_lines, pattern_lines
from lightverb.analysis.measures.lvc_sim import FACTORS, open_lenders
from lightverb.analysis.measures.pair_measures import Marker
from lightverb.analysis.measures.ranks import RANKED, with_percentiles
from lightverb.analysis.measures.scored_pairs import score_asked
from lightverb.analysis.measures.typed_pairs import noun_row, one_pair, verb_row
from lightverb.analysis.measures.verdicts import open_verdicts
from lightverb.analysis.pairs import Pairs
from lightverb.warehouse.snapshot import Snapshot

_ACCEPT_FACTORS = ("canonical_frequency", "basic_frequency", "verb_frequency", "p_lvc", "p_verb")
_FACTORS = {
    "pmi": ("frequency", "instances", "verb_instances", "noun_instances"),
    "pmi_lvc": ("frequency_pos", "noun_instances_pos"),
    "figness": (
        "frequency_neg",
        "instances_pos",
        "instances_neg",
        "p_pos_lower",
        "p_neg_upper",
        "assoc_pos",
        "assoc_neg",
    ),
    "accept_lvc": ("words", "noun_frequency", "p_noun", *_ACCEPT_FACTORS),
    "accept_lvc_bare": tuple(f"{factor}_bare" for factor in _ACCEPT_FACTORS),
}
_LVC_SIM = "p_noun * p_lvc * p_verb of the neighbours, each averaged first; accept_lvc from `threshold` instances up."
_LVC_SCORE = "1 / (1 + exp(-sum)) of the terms above, unless the user has judged the frame; NULL if it is never seen."
# In the order of the column `terms` of lvc_frames.
_TERMS = {
    "base": "What the inventory says of the frame: that it is an LVC, literal too, no LVC, or nothing.",
    "verb": "How common and how light the verb is.",
    "noun": "How far the noun names an event, and is used as the noun of an LVC is.",
    "pair": "The verb's share of the noun's uses, and how fixed the pair's form is.",
    "analogy": "What the inventory says of the verb with similar nouns.",
}
_FRAMES = pa.schema(
    {"headword": pa.string(), "marker": pa.string(), "frequency": pa.int64(), "all_frequency": pa.int64()}
    | {"lvc_score": pa.float64(), "corpus_score": pa.float64(), "known": pa.string()}
)
_ROWS = pl.Schema({"measure": pl.String, "factor": pl.String, "value": pl.Float64, "meaning": pl.String})


class PairRequest(AllScores):
    verb: Wording = Field(description="A verb, with any particles.")
    noun: Wording = Field(description="A noun, as walk or a walk.")
    where: Where = Field(default=[])


class ExplanationRequest(PairRequest):
    marker: Marker = Field(default=None)
    lines: bool = Field(default=False, description="Add the concordance's parameters to frames and patterns.")
    examples: int = Field(default=2, ge=0, le=100, description="The most sentences for each pattern.")


@in_subcorpus
def explain(snapshot: Snapshot, corpus: str, request: ExplanationRequest) -> Answer:
    """One row a factor of each score of a pair; beside them its verdict, frames, patterns, sentences and neighbours."""
    pairs, verdicts = counted_pairs(snapshot, corpus, request), open_verdicts(snapshot, corpus)
    asked = one_pair(snapshot, corpus, request.verb, request.noun, request.marker)
    verb, noun = asked.verb_rows.item(), asked.noun_rows.item()
    scored = Answer(snapshot.id, score_asked(snapshot, corpus, pairs, asked)).rows
    ranks, among = with_percentiles(snapshot, corpus, pairs, scored)
    scored, settings = with_all_scores(snapshot, corpus, pairs, scored, request, MEASURES)
    scores, meanings = scored.row(0, named=True), snapshot.definitions["figness_with"].comments
    values = accept_factors(snapshot, corpus, pairs, scores["verb"], noun) | scores
    values |= figness_factors(pairs, verb, noun) if scores["frequency"] else {}
    rows = [
        (measure, name, values.get(name), meanings[name])
        for measure, factors in _FACTORS.items()
        for name in (*factors, measure)
    ]
    neighbours = _neighbours(snapshot, corpus, pairs, verb, noun, request)
    if scores["borrowed_from"]:
        rows += [("lvc_sim", name, neighbours[name].mean(), f"The neighbours' mean {name}.") for name in FACTORS]
    rows.append(("lvc_sim", "lvc_sim", scores["lvc_sim"], _LVC_SIM))
    frames = rows_of_verbs(snapshot, corpus, "lvc_frames", [scores["verb"]]).filter(noun=scores["noun"])
    frames = frames.sort("frequency", descending=True, maintain_order=True)
    for terms in frames.filter(
        pl.col("marker").eq_missing(pl.lit(scores["marker"], pl.String)), pl.col("frequency") > 0
    )["terms"]:
        rows += [
            ("lvc_score", name, term, meaning) for (name, meaning), term in zip(_TERMS.items(), terms, strict=True)
        ]
    rows.append(("lvc_score", "lvc_score", scores["lvc_score"], _LVC_SCORE))

    examples = Examples(snapshot, corpus, scored)
    patterns = examples.patterns(pairs.profile.measures)
    related = verdicts.inventory.related_verb(scores["noun"], (scores["verb"], scores["marker"]))
    settings |= {
        "scores": scores,
        "related_verb": as_spelled(snapshot, corpus, [related])[0],
        "percentiles_among": among,
    }
    settings["percentiles"] = {name: ranks[f"{name}_percentile"][0].as_py() for name in RANKED}
    named = [
        frame | {"headword": verdicts.headword((frame["verb"], frame["marker"]), frame["noun"], noun)}
        for frame in frames.iter_rows(named=True)
    ]
    tables = {
        "frames": pa.Table.from_pylist(named, _FRAMES),
        "patterns": patterns.drop("verb", "noun").to_arrow(),
        "sentences": examples.sentences(patterns, request.examples).drop("verb", "noun").to_arrow(),
        "neighbours": (neighbours if scores["frequency"] < request.threshold else neighbours.clear()).to_arrow(),
    }
    if request.lines:
        of_frames = frame_lines(frames.to_arrow(), request.where)
        for name, lines in (("frames", of_frames), ("patterns", pattern_lines(patterns.to_arrow(), request.where))):
            tables[name] = tables[name].append_column("lines", lines)
    return Answer(snapshot.id, pl.DataFrame(rows, _ROWS, orient="row").to_arrow(), settings, tables=tables)


@in_subcorpus
def similar_nouns(snapshot: Snapshot, corpus: str, request: PairRequest) -> Answer:
    """The nouns that LVC_SIM borrows from while the pair is rare, each with its cosine and its factors for the verb."""
    pairs = counted_pairs(snapshot, corpus, request)
    verb, noun = verb_row(snapshot, corpus, request.verb), noun_row(snapshot, corpus, request.noun)
    settings = {"corpus": corpus, "verb": pairs.verbs.values[verb], "noun": pairs.nouns.values[noun]}
    settings |= request.model_dump(include={"lvc_sim", "k", "threshold"})
    settings |= {"basic_verbs": pairs.profile.measures.basic_verbs, "is_basic": bool(pairs.is_basic[verb])}
    return Answer(snapshot.id, _neighbours(snapshot, corpus, pairs, verb, noun, request).to_arrow(), settings)


def _neighbours(
    snapshot: Snapshot, corpus: str, pairs: Pairs, verb: int, noun: int, request: AllScores
) -> pl.DataFrame:
    asked = slice(int(pairs.is_basic[verb] and noun >= 0))
    lenders = open_lenders(snapshot, corpus, pairs, request.lvc_sim, request)
    loans = lenders.loans(np.array([verb])[asked], np.array([noun])[asked])
    found = loans.nouns >= 0
    nouns, factors = loans.nouns[found], np.where(loans.lends[..., None], loans.factors, np.nan)[found]
    rows = pairs.rows(np.full(len(nouns), verb), nouns)
    frequency = np.where(rows >= 0, pairs.scores["frequency"].to_numpy()[rows], 0)
    columns = {"noun": pairs.nouns.values.gather(nouns), "similarity": loans.cosines[found], "frequency": frequency}
    return pl.DataFrame(columns | dict(zip(FACTORS, factors.T, strict=True)), nan_to_null=True)
