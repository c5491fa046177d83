"""The factors of one pair's scores. They are the columns of the SQL views, worked out from what is stored."""

from math import log2, sqrt
from typing import Any

import numpy as np
import polars as pl

from lightverb.analysis.lexicon.verb_rows import rows_of_verbs
from lightverb.analysis.measures.counting import rows_where
from lightverb.analysis.pairs import Pairs
from lightverb.warehouse.snapshot import Snapshot

_Z = 1.959964


def figness_factors(pairs: Pairs, verb: int, noun: int) -> dict[str, Any]:
    """As `figness_with` has them, for a pair that is seen."""
    (row,) = pairs.rows(np.array([verb]), np.array([noun]))
    every, pos, neg = (pairs.scores[name].to_numpy() for name in ("frequency", "frequency_pos", "frequency_neg"))
    n, n_pos = pairs.total("frequency"), pairs.total("frequency_pos")
    factors: dict[str, Any] = {"instances": n, "instances_pos": n_pos, "instances_neg": pairs.total("frequency_neg")}
    factors |= {"verb_instances": int(every[pairs.rows_with(verb, None)].sum())}
    factors |= {f"noun_instances{kind}": pairs.total(f"frequency{kind}", noun) for kind in ("", "_pos")}
    factors["p_pos_lower"] = _wilson_bound(int(pos[row]), n, -_Z) if pos[row] else None
    factors["p_neg_upper"] = _wilson_bound(int(neg[row]), n, _Z)
    for name, p in (("pos", factors["p_pos_lower"]), ("neg", factors["p_neg_upper"])):
        in_set = factors[f"instances_{name}"]
        factors[f"assoc_{name}"] = log2(p * n * n / (int(every[row]) * in_set)) if p and in_set else None
    return factors


def accept_factors(snapshot: Snapshot, corpus: str, pairs: Pairs, verb: str, noun: int) -> dict[str, Any]:
    """As `accept_lvc_with` has them. A pair never seen shares the noun's, and its own are 0."""
    if noun < 0:
        return {}
    basic_verbs = pairs.profile.measures.basic_verbs
    has_noun = pl.col("noun") == pairs.nouns.values.item(noun)
    if verb in basic_verbs:
        counts = rows_of_verbs(snapshot, corpus, "canonical_pairs", basic_verbs).filter(has_noun)
    else:
        counts = rows_where(snapshot, corpus, "canonical_pairs", has_noun & pl.col("verb").is_in([verb, *basic_verbs]))
    tokens = int(pairs.nouns.frequencies[noun]) if pairs.has_noun_counts else None
    factors = {
        "words": pairs.words,
        "noun_frequency": tokens,
        "p_noun": tokens and pairs.words and tokens / pairs.words,
    }
    for bare, canonical in (("", pairs.canonical_frequency[noun]), ("_bare", pairs.canonical_frequency_bare[noun])):
        of_verb = dict(counts.select("verb", f"verb_frequency{bare}").iter_rows())
        own, basic = of_verb.get(verb, 0), sum(of_verb.get(other, 0) for other in basic_verbs)
        factors |= {f"canonical_frequency{bare}": int(canonical) if pairs.has_noun_counts else None}
        factors |= {f"basic_frequency{bare}": basic, f"verb_frequency{bare}": own}
        if canonical:
            factors |= {f"p_lvc{bare}": basic / int(canonical), f"p_verb{bare}": own / int(canonical)}
    return factors


def _wilson_bound(successes: int, trials: int, z: float) -> float:
    return (successes + z * z / 2 + z * sqrt(successes * (trials - successes) / trials + z * z / 4)) / (trials + z * z)
