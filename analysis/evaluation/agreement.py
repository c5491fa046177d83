"""Evaluates measures against people's ratings or labels, as Fazly et al. (2007) and Taslimipoor et al. (2012) did."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np
import polars as pl
from pydantic import Field

from lightverb.analysis.answer import Answer, Request, Wording
from lightverb.analysis.evaluation import plots
from lightverb.analysis.evaluation.account import with_account
from lightverb.analysis.evaluation.class_files import read_classes, same_names
from lightverb.analysis.evaluation.comparison import BASELINES, Comparison
from lightverb.analysis.evaluation.ratings import Judging, Ratings, own_column, read_ratings
from lightverb.analysis.evaluation.statistics import fit_thresholds
from lightverb.analysis.lexicon.scores import MEASURES, AllScores, with_all_scores
from lightverb.analysis.measures.counting import counted_pairs, select
from lightverb.analysis.measures.scored_pairs import score_pairs
from lightverb.analysis.pairs import Pairs
from lightverb.analysis.tables.given_table import GivenTable
from lightverb.warehouse.errors import LightverbError, NotFound
from lightverb.warehouse.language.profile import Relation
from lightverb.warehouse.snapshot import Snapshot


class EvaluationRequest(AllScores, Judging):
    ratings: GivenTable = Field(description="A table with verb, noun, and rating, label or a column for each rater.")
    development: GivenTable | None = Field(default=None, description="Other ratings, on which buckets are fitted.")
    classes: GivenTable | None = Field(default=None, description="A table with class and word.")
    measure: list[Wording] = Field(
        default=list(MEASURES), min_length=1, max_length=30, description="Measures, or columns of the ratings."
    )
    min_frequency: int = Field(default=0, ge=0, le=10**12, description="Leave out pairs seen less often.")
    resamples: int = Field(default=1000, ge=0, le=100_000, description="The bootstrap's resamples; 0 for no intervals.")
    seed: int = Field(default=0, ge=0, le=2**32, description="The seed of the resamples and the random rankings.")
    alpha: float = Field(default=0.07, gt=0, lt=1, description="Below this p a correlation is significant.")
    report: Literal["statistics", "curves", "pairs", "account"] = Field(
        default="statistics", description="What the rows are."
    )
    plots: bool = Field(default=False, description="Add the plots, as SVG.")


class LabelsRequest(Request):
    relations: list[Relation] | None = Field(
        default=None, min_length=1, max_length=4, description="The relations that are counted; else the profile's."
    )
    basic_only: bool = Field(default=False, description="Only pairs with a basic verb.")


def evaluate(snapshot: Snapshot, corpus: str, request: EvaluationRequest) -> Answer:
    """How well each measure agrees with a table of ratings or labels, with an account of every row."""
    pairs = counted_pairs(snapshot, corpus, request)
    names = list(dict.fromkeys(name.lower() if name.lower() in MEASURES else name for name in request.measure))
    if taken := next((name for name in names if name.lower() in BASELINES), None):
        raise LightverbError(f"{taken!r} names a baseline, which comes unasked. Give a column of scores another name.")
    test, development, account = _read(pairs, request, [name for name in names if name not in MEASURES])
    scored, settings = scores_of(snapshot, corpus, pairs, test, request, names)
    scores = {name: scored[name].cast(pl.Float64).to_numpy() for name in names}

    thresholds, notes = {}, []
    if test.cuts is None:
        notes.append("No precision, agreement or productivity: give fair_from and good_from for this rating scale.")
    elif development is None and not test.are_labels:
        notes.append("No agreement or productivity: their buckets are fitted on development ratings.")
    elif development is not None:
        fitted_on, _ = scores_of(snapshot, corpus, pairs, development, request, names)
        thresholds = {n: fit_thresholds(fitted_on[n].cast(pl.Float64).to_numpy(), development.buckets) for n in names}

    if test.pairs["is_indefinite"].has_nulls() and not test.are_labels:
        indefinite = set(select(snapshot, corpus, "indefinite_pairs").rows())
        found = [pair in indefinite for pair in test.pairs.select("verb", "noun").rows()]
        test = replace(test, pairs=test.pairs.with_columns(is_indefinite=pl.Series(found)))
    is_frequent = scored["frequency"].to_numpy() >= request.threshold
    comparison = Comparison(test, scores, thresholds, is_frequent, request.resamples, request.seed, request.alpha)
    settings |= _settings(request, test, thresholds)
    drawn = plots.of_evaluation(comparison.statistics, comparison.curves) if request.plots else {}
    rows = {
        "statistics": lambda: comparison.statistics,
        "curves": lambda: comparison.curves,
        "pairs": lambda: test.pairs.select("verb", "noun", "rating", "classes").hstack(
            [scored[name].alias(_apart(name, test)) for name in dict.fromkeys(["frequency", *names])]
        ),
        "account": lambda: account,
    }[request.report]()
    table = rows.to_arrow(compat_level=pl.CompatLevel.oldest())
    return with_account(Answer(snapshot.id, table, settings, notes=notes, plots=drawn), account)


def gold_labels(snapshot: Snapshot, corpus: str, request: LabelsRequest) -> Answer:
    """Labels from a corpus of .cupt files: a pair is an LVC when most of its occurrences are marked as one."""
    measures = snapshot.corpus(corpus).profile.measures
    relations = list(request.relations or measures.relations)
    is_annotated = select(snapshot, corpus, "annotated_token").height
    labels = select(snapshot, corpus, "gold_labels", {"counted": relations}) if is_annotated else None
    if labels is None or not labels["marked"].sum():
        raise NotFound(f"No pair of {corpus!r} is marked as an LVC. Labels come from column 11 of .cupt files.")
    labels = labels.filter(pl.col("verb").is_in(measures.basic_verbs) | (not request.basic_only))
    settings = {"corpus": corpus, "relations": relations, "basic_only": request.basic_only}
    return Answer(snapshot.id, labels.to_arrow(), settings)


def scores_of(
    snapshot: Snapshot, corpus: str, pairs: Pairs, ratings: Ratings, request: AllScores, names: list[str]
) -> tuple[pl.DataFrame, dict[str, Any]]:
    """The rated pairs' frequency and the scores `names`, whether they are ours or the table's."""
    scored = score_pairs(pairs, ratings.pairs["verb"].to_list(), ratings.pairs["noun"].to_list())
    frame, settings = with_all_scores(snapshot, corpus, pairs, scored, request, names)
    return frame.with_columns(ratings.pairs[own_column(n)].alias(n) for n in names if n not in MEASURES), settings


def shown_thresholds(fitted: list[float]) -> dict[str, float | None]:
    """Null where no score reaches the bucket."""
    return {bucket: cut if np.isfinite(cut) else None for bucket, cut in zip(("fair", "good"), fitted, strict=True)}


def _read(pairs: Pairs, request: EvaluationRequest, own: list[str]) -> tuple[Ratings, Ratings | None, pl.DataFrame]:
    """The test ratings, the development ratings if there are any, and the account of all tables."""
    development, accounts = None, []
    if request.development is not None:
        development = read_ratings(request.development, "development", pairs, request, own, request.min_frequency)
        accounts.append(development.account)
    held_out = set(development.pairs.select("verb", "noun").rows()) if development else ()
    rated = read_ratings(request.ratings, "ratings", pairs, request, own, request.min_frequency, held_out)
    accounts.append(rated.account)
    if rated.pairs["is_development"].any():
        if development:
            raise LightverbError("The ratings have development rows of their own. Give those or another table.")
        development = rated.where(is_development=True)
    test = rated.where(is_development=False)
    if test.pairs.is_empty():
        raise LightverbError("All usable ratings are for development. Mark some as test in the column 'split'.")
    if development and (development.cuts, development.are_labels) != (test.cuts, test.are_labels):
        raise LightverbError("The development ratings and the others are not on one scale.")

    members = test.pairs.select("verb", "noun", "classes").explode("classes").drop_nulls()
    if request.classes is not None:
        listed, account = read_classes(request.classes, pairs, request.keep_unknown)
        accounts.append(account)
        members = pl.concat([members, test.pairs.join(listed, "noun").select("verb", "noun", classes="class")])
    members = (
        members.with_columns(same_names("classes")).group_by("verb", "noun").agg(pl.col("classes").unique().sort())
    )
    classed = test.pairs.drop("classes").join(members, ["verb", "noun"], "left", maintain_order="left")
    return replace(test, pairs=classed.with_columns(pl.col("classes").fill_null([]))), development, pl.concat(accounts)


def _settings(request: EvaluationRequest, test: Ratings, thresholds: dict[str, list[float]]) -> dict[str, Any]:
    cuts = shown_thresholds(list(test.cuts)) if test.cuts and not test.are_labels else None
    return request.model_dump(include={"threshold", "min_frequency", "resamples", "seed", "alpha", "keep_unknown"}) | {
        "judgements": "labels" if test.are_labels else "ratings",
        "columns": test.columns,
        "raters": test.raters,
        "pairs": test.pairs.height,
        "rating_thresholds": cuts,
        "thresholds": {name: shown_thresholds(fitted) for name, fitted in thresholds.items()},
    }


def _apart(name: str, test: Ratings) -> str:
    return own_column(name) if name in test.pairs else name
