"""Classes of nouns, from a table, from WordNet or from the corpus's vectors, and their productivity with each verb."""

import random
from typing import Any, Literal, Self

import numpy as np
import polars as pl
from pydantic import Field, model_validator

from lightverb.analysis.answer import BATCH_ITEMS, Answer, Request, Wording
from lightverb.analysis.evaluation import plots
from lightverb.analysis.evaluation.account import ACCOUNT, with_account
from lightverb.analysis.evaluation.agreement import scores_of, shown_thresholds
from lightverb.analysis.evaluation.class_files import read_classes
from lightverb.analysis.evaluation.ratings import Judging, read_ratings
from lightverb.analysis.evaluation.statistics import BUCKETS, buckets, fit_thresholds
from lightverb.analysis.lexicon.scores import AllScores, Measure, with_all_scores
from lightverb.analysis.lexicon.verbs import verb_frequencies
from lightverb.analysis.lexicon.wordnet import require_wordnet
from lightverb.analysis.measures.counting import counted_pairs
from lightverb.analysis.measures.noun_spaces import SpaceName, open_noun_space
from lightverb.analysis.measures.scored_pairs import score_pairs
from lightverb.analysis.pairs import Pairs, open_pairs
from lightverb.analysis.tables.given_table import GivenTable
from lightverb.warehouse.deadline import check_time
from lightverb.warehouse.errors import LightverbError, NotFound, TooLarge
from lightverb.warehouse.snapshot import Snapshot

# The paper asks for 50 uses as a verb in the BNC's 100 million words.
_VERB_USES_PER_WORD = 50 / 100_000_000
_MOST_CLUSTERED = 3000
_MEMBERS = pl.Schema({"class": pl.String, "noun": pl.String})
_ZERO_IS_FAIR = (
    "A score of 0 reaches the threshold of fair, so pairs that are never seen count as productive. "
    "Give more development ratings, or a fair_score above 0."
)


class ClassesRequest(Request):
    wordnet: list[Wording] = Field(
        default=[], max_length=100, description="Seeds, each for a class of WordNet sisters."
    )
    like: list[Wording] = Field(default=[], max_length=100, description="Seeds, each for a class of its nearest nouns.")
    clusters: int | None = Field(default=None, ge=2, le=500, description="Cluster the frequent nouns into so many.")
    space: SpaceName = Field(default="noun", description="The vectors for like and clusters.")
    size: int = Field(default=35, ge=2, le=1000, description="The most words in a seed's class.")
    min_noun_frequency: int = Field(
        default=10, ge=1, le=10**12, description="The least frequency of a noun, for like and clusters."
    )
    min_verb_frequency: int | None = Field(
        default=None,
        ge=0,
        le=10**12,
        description="A WordNet noun's least frequency as a verb; by default 0.5 per million words, and at least 1.",
    )
    seed: int = Field(default=0, ge=0, le=2**32, description="The seed of the choice from a larger WordNet class.")


class ProductivityRequest(ClassesRequest, AllScores, Judging):
    classes: GivenTable | None = Field(default=None, description="A table with class and word.")
    verb: list[Wording] = Field(default=[], max_length=200, description="By default the basic verbs.")
    measure: Measure = Field(default="accept_lvc", description="The score that is put in buckets.")
    development: GivenTable | None = Field(default=None, description="Ratings on which the buckets are fitted.")
    fair_score: float | None = Field(default=None, description="The lowest fair score, in place of ratings.")
    good_score: float | None = Field(default=None, description="The lowest good score, in place of ratings.")
    report: Literal["classes", "pairs", "account"] = Field(default="classes", description="What the rows are.")
    plots: bool = Field(default=False, description="Add the heat map, as SVG.")

    @model_validator(mode="after")
    def _has_thresholds(self) -> Self:
        given = [score for score in (self.fair_score, self.good_score) if score is not None]
        if len(given) != (2 if self.development is None else 0) or given != sorted(given):
            raise ValueError("the buckets need either development ratings, or fair_score and a good_score no lower")
        return self


def classes(snapshot: Snapshot, corpus: str, request: ClassesRequest) -> Answer:
    """Classes of nouns, from seeds by WordNet or by the corpus's vectors, or by clustering those."""
    pairs = open_pairs(snapshot, corpus)
    members, settings = _made_classes(snapshot, corpus, pairs, request)
    if members.is_empty():
        raise LightverbError("Give a seed for wordnet or like, or a number of clusters.")
    frequency = np.append(pairs.nouns.frequencies, 0)[pairs.nouns.rows(members["noun"])]
    rows = members.select("class", word="noun", frequency=frequency)
    return Answer(snapshot.id, rows.to_arrow(), {"corpus": corpus} | settings)


def productivity(snapshot: Snapshot, corpus: str, request: ProductivityRequest) -> Answer:
    """For each class and verb, the share of its nouns that make a fair or good LVC (Fazly et al., 6.3.3)."""
    pairs = counted_pairs(snapshot, corpus, request)
    members, settings = _made_classes(snapshot, corpus, pairs, request)
    accounts = [pl.DataFrame(schema=ACCOUNT)]
    if request.classes is not None:
        listed, account = read_classes(request.classes, pairs, request.keep_unknown)
        members = pl.concat([listed, members]).unique(maintain_order=True)
        accounts.append(account)
    if members.is_empty():
        raise LightverbError("Give a table of classes, a seed for wordnet or like, or a number of clusters.")
    verbs = _verbs(pairs, request)
    if members.height * len(verbs) > BATCH_ITEMS:
        raise TooLarge(f"The classes and verbs make over {BATCH_ITEMS:,} pairs. Give fewer of either.")

    thresholds = [score for score in (request.fair_score, request.good_score) if score is not None]
    if request.development is not None:
        rated = read_ratings(request.development, "development", pairs, request)
        fitted_on, _ = scores_of(snapshot, corpus, pairs, rated, request, [request.measure])
        thresholds = fit_thresholds(fitted_on[request.measure].cast(pl.Float64).to_numpy(), rated.buckets)
        accounts.append(rated.account)
        settings["development_pairs"] = rated.pairs.height

    grid = members.join(pl.DataFrame({"verb": verbs}), how="cross", maintain_order="left_right")
    scored = score_pairs(pairs, grid["verb"].to_list(), grid["noun"].to_list())
    scored, scoring = with_all_scores(snapshot, corpus, pairs, scored, request, [request.measure])
    bucket = pl.Series(BUCKETS).gather(buckets(scored[request.measure].cast(pl.Float64).to_numpy(), thresholds))
    grid = grid.select("class", "verb", "noun", score=scored[request.measure], bucket=bucket, status=scored["status"])
    grid = grid.with_columns(bucket=pl.when((pl.col("status") != "unknown_noun") | request.keep_unknown).then("bucket"))
    by_class = grid.group_by("class", "verb", maintain_order=True).agg(
        pl.col("bucket").count().alias("nouns"),
        (pl.col("status") == "unknown_noun").sum().alias("unknown"),
        *((pl.col("bucket") == name).sum().alias(name) for name in BUCKETS),
        productivity=(pl.col("bucket") != "poor").mean(),
    )
    account = pl.concat(accounts)
    settings |= scoring | {"measure": request.measure, "thresholds": shown_thresholds(thresholds)}
    notes = [_ZERO_IS_FAIR] if thresholds[0] == 0 and (grid["score"] == 0).any() else []
    drawn = {"productivity": plots.productivity_map(by_class, request.measure)} if request.plots else {}
    rows = {"classes": by_class, "pairs": grid, "account": account}[request.report]
    return with_account(Answer(snapshot.id, rows.to_arrow(), settings, notes=notes, plots=drawn), account)


def _verbs(pairs: Pairs, request: ProductivityRequest) -> list[str]:
    basic = pairs.profile.measures.basic_verbs
    verbs = list(dict.fromkeys([pairs.verbs.values[pairs.verbs.require(verb)] for verb in request.verb] or basic))
    if not verbs:
        raise LightverbError("The language's profile has no basic verbs. Name some with basic_verbs.")
    others = [verb for verb in verbs if verb not in basic]
    if others and request.measure.startswith(("accept_lvc", "lvc_sim")):
        raise LightverbError(f"{request.measure} scores only basic verbs. Add {others[0]!r} to basic_verbs.")
    return verbs


def _made_classes(
    snapshot: Snapshot, corpus: str, pairs: Pairs, request: ClassesRequest
) -> tuple[pl.DataFrame, dict[str, Any]]:
    made: dict[str, list[str]] = {}
    settings: dict[str, Any] = {}
    if request.wordnet:
        floor = request.min_verb_frequency
        if floor is None:
            floor = max(round((snapshot.table(corpus, "corpora")["words"][0].as_py() or 0) * _VERB_USES_PER_WORD), 1)
        made |= _from_wordnet(snapshot, corpus, pairs, request, floor)
        settings |= {"size": request.size, "min_verb_frequency": floor, "seed": request.seed}
    if request.like or request.clusters:
        made |= _from_vectors(snapshot, corpus, pairs, request)
        settings |= request.model_dump(include={"size", "space", "min_noun_frequency"})
    rows = [(name, noun) for name, nouns in made.items() for noun in nouns]
    return pl.DataFrame(rows, _MEMBERS, orient="row"), settings


def _from_wordnet(
    snapshot: Snapshot, corpus: str, pairs: Pairs, request: ClassesRequest, floor: int
) -> dict[str, list[str]]:
    """Section 6.1.1: the seed's sisters that are both nouns and verbs, and not rare as verbs."""
    wordnet = require_wordnet(snapshot, corpus, "A class from a seed")
    as_verb = verb_frequencies(snapshot, corpus)
    made = {}
    for seed in pairs.nouns.find(request.wordnet)[0]:
        check_time()
        if not (wordnet.has(seed, "noun") or wordnet.has(seed, "verb")):
            raise NotFound(f"WordNet has no noun or verb {seed!r}. Give a lemma, such as knock.")
        sisters = (word for word in sorted(wordnet.sisters(seed) - {seed}) if as_verb.get(word, 0) >= floor)
        fit = [word for word in sisters if wordnet.has(word, "noun") and wordnet.has(word, "verb")]
        chosen = random.Random(request.seed).sample(fit, min(len(fit), request.size - 1))
        made[f"WN-{seed}"] = [seed, *sorted(chosen)]
    return made


def _from_vectors(snapshot: Snapshot, corpus: str, pairs: Pairs, request: ClassesRequest) -> dict[str, list[str]]:
    space, names, frequencies = open_noun_space(snapshot, corpus, request.space), pairs.nouns, pairs.nouns.frequencies
    among = np.flatnonzero((frequencies >= request.min_noun_frequency) & (space.norms > 0))
    made = {}
    for seed in map(names.require, request.like):
        check_time()
        if not space.norms[seed]:
            raise NotFound(f"{names.values[seed]!r} has no vector in the {request.space} space. Try the other space.")
        (places,), _ = space.nearest(np.array([seed]), among, request.size - 1)
        made[f"like-{names.values[seed]}"] = names.values.gather([seed, *among[places[places >= 0]]]).to_list()
    if request.clusters:
        # Imported here, as it takes time that most requests need not spend.
        from scipy.cluster.hierarchy import fcluster, ward
        from scipy.spatial.distance import squareform

        among = among[np.argsort(-frequencies[among], kind="stable")[:_MOST_CLUSTERED]]
        if len(among) < request.clusters:
            raise LightverbError(f"Only {len(among)} nouns have a vector. Lower clusters or min_noun_frequency.")
        vectors = space.vectors[among].toarray()
        distances = np.sqrt((2 - 2 * vectors @ vectors.T).round(12).clip(0))
        check_time()
        cluster_of = fcluster(ward(squareform(distances, checks=False)), request.clusters, "maxclust")
        for cluster in dict.fromkeys(cluster_of):
            nouns = names.values.gather(among[cluster_of == cluster]).to_list()
            made[f"cluster-{nouns[0]}"] = nouns
    return made
