"""The constructions by themselves (the paper's section 6.1), and the controls of that comparison."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np
import polars as pl
import pyarrow as pa
from pydantic import Field

from lightverb.analysis.answer import Answer
from lightverb.analysis.study.found_pairs import ROLES, FoundPair, find_pairs
from lightverb.analysis.study.pairs import MAX_CATEGORIES, StudyPair, paper_pairs, read_pairs
from lightverb.analysis.study.random_nouns import RandomNouns, random_nouns
from lightverb.analysis.study.statistics import (
    EXTREME_IQRS,
    OUTLIER_IQRS,
    beyond,
    paired_test,
    results_table,
    summarise,
)
from lightverb.analysis.study.validity import duration_checks
from lightverb.analysis.vectors.scales import Scale, ScaleRequest, directions_without_one, make_scale
from lightverb.analysis.vectors.space import Space, open_space
from lightverb.warehouse.deadline import check_time
from lightverb.warehouse.errors import LightverbError, TooLarge
from lightverb.warehouse.snapshot import Snapshot

# The column of `scores` that each composition sets against the full verb.
COMPOSITIONS = {"sum": "lvc_sum", "mean": "lvc_mean", "noun alone": "noun_score"}
TableName = Literal["tests", "scores", "summary", "groups", "random_nouns", "stability", "validity", "unscored"]
_NEEDS = {
    "random_nouns": "the controls, and other nouns to draw",
    "stability": "a scale with poles",
    "validity": "a built-in scale of duration",
}
_MAX_GROUPS = 500
_MAX_LEFT_OUT = 100


class IsolationSettings(ScaleRequest):
    controls: bool = Field(default=True, description="Check whether the effect survives the controls.")
    null_samples: int = Field(default=2000, ge=100, le=20_000, description="How often random nouns are drawn.")
    seed: int = Field(default=0, ge=0, lt=2**63, description="The seed of all that is drawn at random.")


class IsolationRequest(IsolationSettings):
    table: TableName = Field(default="tests", description="Which of the study's tables to give.")


class IsolationBatch(IsolationRequest):
    items: list[StudyPair] = Field(min_length=1, max_length=2000, description="Your own pairs.")

    @staticmethod
    def read_items(path: Path, encoding: str) -> list[StudyPair]:
        """A table of light_verb, noun and full_verb; else the paper's 158."""
        return read_pairs(path, encoding=encoding).pairs


@dataclass(frozen=True)
class Isolation:
    scored: list[FoundPair]
    tables: dict[str, pl.DataFrame]
    null: RandomNouns | None


def paper_isolation(snapshot: Snapshot, corpus: str, request: IsolationRequest) -> Answer:
    """The duration study in isolation, with its controls, on the paper's 158 pairs."""
    return _answer(snapshot, corpus, request, paper_pairs().pairs)


def own_isolation(snapshot: Snapshot, corpus: str, request: IsolationBatch) -> Answer:
    """The duration study in isolation, with its controls, on your own pairs."""
    return _answer(snapshot, corpus, request, request.items)


def _answer(snapshot: Snapshot, corpus: str, request: IsolationRequest, pairs: Sequence[StudyPair]) -> Answer:
    space = open_space(snapshot, corpus, request.space)
    scale = make_scale(space, request)
    if request.table == "stability" and len(scale.positive) + len(scale.negative) > _MAX_LEFT_OUT:
        raise TooLarge(f"The table stability is given here for up to {_MAX_LEFT_OUT} pole words. Run the command.")
    result = study_isolation(space, scale, pairs, request, [request.table])
    if request.table not in result.tables:
        raise LightverbError(f"There is no table {request.table}: it needs {_NEEDS[request.table]}.")
    counts = {"scored": len(result.scored), "unscored": len(pairs) - len(result.scored)}
    settings = request.model_dump(include={"table", "controls", "null_samples", "seed"})
    rows: pa.Table = result.tables[request.table].to_arrow(compat_level=pl.CompatLevel.oldest())
    return Answer(snapshot.id, rows, space.described() | scale.described() | settings | counts, notes=scale.notes())


def study_isolation(
    space: Space,
    scale: Scale,
    pairs: Sequence[StudyPair],
    settings: IsolationSettings,
    wanted: Collection[TableName] = get_args(TableName),
) -> Isolation:
    """The slower tables are made only if they are `wanted`."""
    scored, unscored = find_pairs(space, pairs)
    if not scored:
        raise LightverbError(
            f"No pair can be scored in the space {space.name!r}. The first fails since {unscored['reason'][0]}."
        )
    rows = np.array([pair.rows for pair in scored])
    check_time()
    places = scale.independent_places(space)
    scores = _scores(scored, places[rows].T)
    compositions = COMPOSITIONS if settings.controls else {"sum": COMPOSITIONS["sum"]}
    fvc = scores["fvc"].to_numpy()
    described = [*compositions.values(), "fvc", "difference"]
    tables = {
        "scores": scores,
        "summary": results_table(
            [{"score": name, **summarise(scores[name].to_numpy())._asdict()} for name in described]
        ),
        "tests": results_table(_tests(scores, compositions)),
        "unscored": unscored,
    }
    if "groups" in wanted:
        tables["groups"] = _groups(scores, scored, compositions)
    if "validity" in wanted and scale.is_of_duration:
        tables["validity"] = results_table([check._asdict() for check in duration_checks(space, places)])
    if "stability" in wanted and not scale.fit:
        tables["stability"] = _stability(space, scale, rows)
    null = None
    if settings.controls and "random_nouns" in wanted:
        others = float(np.mean(scores["light_verb_score"].to_numpy() - fvc))
        nouns = [pair.words[1] for pair in scored]
        null = random_nouns(space, scale, places, nouns, rows[:, 1], others, settings.null_samples, settings.seed)
        if null:
            tables["random_nouns"] = results_table([null.described()])
    return Isolation(scored, tables, null)


def _project(space: Space, direction: np.ndarray, rows: np.ndarray) -> np.ndarray:
    check_time()
    distinct, places = np.unique(rows, return_inverse=True)
    return space.products(direction, distinct)[places.reshape(rows.shape)].T


def _scores(scored: Sequence[FoundPair], projected: np.ndarray) -> pl.DataFrame:
    light, noun, full = projected
    difference = light + noun - full
    kinds = beyond(difference, OUTLIER_IQRS).astype(int) + beyond(difference, EXTREME_IQRS)
    columns = {role: [pair.words[index].lemma for pair in scored] for index, role in enumerate(ROLES)} | {
        "light_verb_score": light,
        "noun_score": noun,
        "lvc_sum": light + noun,
        "lvc_mean": (light + noun) / 2,
        "fvc": full,
        "difference": difference,
        "outlier": pl.Series([(None, "outlier", "extreme")[kind] for kind in kinds], dtype=pl.String),
    }
    for name, values in _categories(scored).items():
        columns[f"category {name}" if name in columns else name] = pl.Series(values, dtype=pl.String)
    return pl.DataFrame(columns)


def _categories(scored: Sequence[FoundPair]) -> dict[str, list[str | None]]:
    names = dict.fromkeys(name for pair in scored for name in pair.categories)
    if len(names) > MAX_CATEGORIES:
        raise TooLarge(f"The pairs have over {MAX_CATEGORIES} categories. Give them the same few.")
    return {name: [_group_name(pair.categories.get(name, "")) for pair in scored] for name in names}


def _group_name(typed: str) -> str | None:
    """`Punctive.` and `punctive` are one group."""
    return " ".join(unicodedata.normalize("NFKC", typed).lower().split()).removesuffix(".") or None


def _tests(scores: pl.DataFrame, compositions: dict[str, str]) -> list[dict[str, Any]]:
    """Under `sum` the difference is the light verb's score plus that between noun and full verb; so its share."""
    light, rows = float(scores["light_verb_score"].to_numpy().mean()), []
    for composition, column in compositions.items():
        test = paired_test(scores[column].to_numpy(), scores["fvc"].to_numpy())
        rows.append({"composition": composition, **test._asdict()})
        if len(compositions) > 1:
            own = light if composition == "sum" else None
            share = own / test.mean_difference if own is not None and test.mean_difference else None
            rows[-1] |= {"from_light_verb": own, "light_verb_share": share}
    return rows


def _groups(scores: pl.DataFrame, scored: Sequence[FoundPair], compositions: dict[str, str]) -> pl.DataFrame:
    columns = [("light_verb", scores["light_verb"].to_list()), *_categories(scored).items()]
    if sum(len(set(values)) for _, values in columns) > _MAX_GROUPS:
        raise TooLarge(f"The light verbs and categories make over {_MAX_GROUPS} groups. Use fewer categories.")
    rows = []
    for by, values in columns:
        for group, _ in sorted(Counter(filter(None, values)).items(), key=lambda item: (-item[1], item[0])):
            check_time()
            own = scores.filter(pl.Series([value == group for value in values]))
            rows += [{"by": by, "group": group, **test} for test in _tests(own, compositions)]
    return results_table(rows)


def _stability(space: Space, scale: Scale, rows: np.ndarray) -> pl.DataFrame:
    """The paper's test once more for each pole word left out."""
    tests = []
    for word, pole, direction in directions_without_one(space, scale):
        tests.append({"left_out": word, "pole": pole, "mean_difference": None, "t": None, "p": None})
        if direction is not None:
            light, noun, full = _project(space, direction, rows)
            test = paired_test(light + noun, full)
            tests[-1] |= {"mean_difference": test.mean_difference, "t": test.t, "p": test.p}
    return results_table(tests)
