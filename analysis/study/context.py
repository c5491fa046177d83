"""The constructions in their sentences (the paper's section 6.2), and the controls of that comparison."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from lightverb.analysis.resampling import own_generator
from lightverb.analysis.study.brunner_munzel import BrunnerMunzel, brunner_munzel
from lightverb.analysis.study.found_pairs import ROLES, FoundPair, construction_names
from lightverb.analysis.study.statistics import (
    POLICIES,
    benjamini_hochberg,
    beyond,
    bonferroni,
    results_table,
    summarise,
)

# The paper's comparison comes first.
ANALYSES = ("sum", "mean", "length-matched")
_MOST_MATCHES = 50
_TEXT, _REAL, _WHOLE = pl.String, pl.Float64, pl.Int64
_TESTS = {
    **dict.fromkeys(("analysis", "policy", *ROLES), _TEXT),
    **dict.fromkeys(("lvc_sentences", "fvc_sentences"), _WHOLE),
    **dict.fromkeys(("lvc_words", "fvc_words", *BrunnerMunzel._fields), _REAL),
}


def study_context(
    sentences: pl.DataFrame,
    pairs: Sequence[FoundPair],
    analyses: Sequence[str],
    permutations: int,
    seed: int,
    alpha: float,
    progress: Callable[[int, int], object],
) -> dict[str, pl.DataFrame]:
    by_name = {key[0]: rows for key, rows in sentences.partition_by("construction", as_dict=True).items()}
    tests, untested = [], []
    for done, pair in enumerate(pairs):
        progress(done, len(pairs))
        named = {role: word.lemma for role, word in zip(ROLES, pair.words, strict=True)}
        found = [by_name.get(name, sentences.clear()) for name in construction_names(pair)]
        # The test is for independent samples, so a sentence that holds both is in neither.
        lvc, fvc = (
            own.filter(status="ok").join(other, ["document", "sentence"], how="anti", maintain_order="left")
            for own, other in (found, found[::-1])
        )
        new_generator = partial(own_generator, seed, " ".join(named.values()))
        tests += [named | test for test in _compare(lvc, fvc, analyses, permutations, new_generator)]
        if short := [
            _shortage(*side)
            for side in zip(construction_names(pair), found, (lvc, fvc), strict=True)
            if side[2].height < 2
        ]:
            untested.append((*named.values(), "; ".join(short)))
    progress(len(pairs), len(pairs))

    families = pl.DataFrame(tests, _TESTS).partition_by("analysis", "policy", maintain_order=True)
    corrected = pl.concat(map(_corrected, families))
    usable = sentences.filter(status="ok")
    return {
        "tests": corrected,
        "summary": _summary(corrected, alpha),
        "lengths": _lengths(usable),
        "sample_sizes": _sample_sizes(corrected),
        "untested": pl.DataFrame(untested, dict.fromkeys([*ROLES, "reason"], _TEXT), orient="row"),
        "sentences": sentences,
    }


def _corrected(tests: pl.DataFrame) -> pl.DataFrame:
    """With both corrections, over the tests that have a p."""
    p = tests["p"].to_numpy()
    ran, columns = ~np.isnan(p), {}
    for name, correct in (("p_bonferroni", bonferroni), ("p_bh", benjamini_hochberg)):
        columns[name] = np.full(len(p), np.nan)
        columns[name][ran] = correct(p[ran])
    return tests.with_columns(pl.Series(name, values, nan_to_null=True) for name, values in columns.items())


def match_lengths(first: np.ndarray, second: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Which of two lists of lengths to keep, so that both have exactly the same distribution.

    At each length the larger list keeps k times as many as the smaller, for the k that gives the most precise test.
    """
    if len(first) > len(second):
        of_second, of_first = match_lengths(second, first, random)
        return of_first, of_second
    lengths, few = np.unique(first, return_counts=True)
    many = np.array([np.count_nonzero(second == length) for length in lengths], np.int64)
    ratio = max(range(1, _MOST_MATCHES + 1), key=lambda k: np.minimum(few, many // k).sum() * k / (k + 1))
    kept = np.zeros(len(first), bool), np.zeros(len(second), bool)
    for length, count in zip(lengths, np.minimum(few, many // ratio), strict=True):
        for mask, own, size in zip(kept, (first, second), (count, count * ratio), strict=True):
            mask[random.choice(np.flatnonzero(own == length), size, replace=False)] = True
    return kept


def _compare(
    lvc: pl.DataFrame,
    fvc: pl.DataFrame,
    analyses: Sequence[str],
    permutations: int,
    new_generator: Callable[[], np.random.Generator],
) -> Iterator[dict[str, Any]]:
    for analysis in analyses:
        column = "mean" if analysis == "mean" else "sum"
        # Where a policy trims nothing more, its test is the same one.
        known: dict[tuple[int, int], dict[str, Any]] = {}
        for policy, iqrs in POLICIES.items():
            first, second = (rows.filter(pl.Series(~beyond(rows[column].to_numpy(), iqrs))) for rows in (lvc, fvc))
            if (sizes := (first.height, second.height)) not in known:
                random = new_generator()
                if analysis == "length-matched":
                    kept = match_lengths(first["words"].to_numpy(), second["words"].to_numpy(), random)
                    first, second = first.filter(pl.Series(kept[0])), second.filter(pl.Series(kept[1]))
                known[sizes] = {
                    "lvc_sentences": first.height,
                    "fvc_sentences": second.height,
                    "lvc_words": first["words"].mean(),
                    "fvc_words": second["words"].mean(),
                }
                if min(first.height, second.height) >= 2:
                    test = brunner_munzel(first[column].to_numpy(), second[column].to_numpy(), permutations, random)
                    known[sizes] |= test._asdict()
            yield {"analysis": analysis, "policy": policy, **known[sizes]}


def _shortage(name: str, found: pl.DataFrame, usable: pl.DataFrame) -> str:
    statuses = found["status"].to_list()
    lost = {
        "with a word outside the vocabulary": statuses.count("unknown_word"),
        "outside the length bounds": statuses.count("length"),
        "with both forms": statuses.count("ok") - usable.height,
    }
    causes = ", ".join(f"{count} {cause}" for cause, count in lost.items() if count)
    return f"{name} has {usable.height} of the 2 sentences needed{f' (left out: {causes})' if causes else ''}"


def _summary(tests: pl.DataFrame, alpha: float) -> pl.DataFrame:
    return tests.group_by("analysis", "policy", maintain_order=True).agg(
        tests=pl.col("p").count(),
        rejected=(pl.col("p") <= alpha).sum(),
        rejected_bonferroni=(pl.col("p_bonferroni") <= alpha).sum(),
        rejected_bh=(pl.col("p_bh") <= alpha).sum(),
        median_relative_effect=pl.col("relative_effect").median(),
    )


def _lengths(usable: pl.DataFrame) -> pl.DataFrame:
    """Tables 9 and 8: the two kinds, then each construction."""
    groups = [
        ("combined", None, usable),
        *((f"all {kind.upper()}s", kind, usable.filter(kind=kind)) for kind in ("lvc", "fvc")),
    ]
    groups += [
        (name, kind, rows) for (name, kind), rows in usable.group_by("construction", "kind", maintain_order=True)
    ]
    return results_table(
        [{"group": name, "kind": kind, **summarise(rows["length"].to_numpy())._asdict()} for name, kind, rows in groups]
    )


def _sample_sizes(tests: pl.DataFrame) -> pl.DataFrame:
    """Table C1, over the pairs with a sentence on each side."""
    seen = tests.filter(pl.col("lvc_sentences") > 0, pl.col("fvc_sentences") > 0, analysis="sum")
    return results_table(
        [
            {"policy": policy, "kind": kind}
            | summarise(seen.filter(policy=policy)[f"{kind}_sentences"].to_numpy())._asdict()
            for policy in POLICIES
            for kind in ("fvc", "lvc")
        ]
    )
