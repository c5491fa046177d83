"""Runs the whole study."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import polars as pl
from pydantic import Field

from lightverb.analysis.answer import Answer, Wording
from lightverb.analysis.study.context import ANALYSES, study_context
from lightverb.analysis.study.isolation import Isolation, IsolationSettings, study_isolation
from lightverb.analysis.study.pairs import PairList
from lightverb.analysis.study.sentences import SentenceSettings, project_sentences
from lightverb.analysis.vectors.calibration import CalibrationRequest, calibration, stability
from lightverb.analysis.vectors.projections import ContributionsRequest, contributions
from lightverb.analysis.vectors.scales import Scale, ScaleRequest, make_scale
from lightverb.analysis.vectors.space import Space, open_space
from lightverb.warehouse.snapshot import Snapshot


class StudySettings(IsolationSettings, SentenceSettings):
    calibrate: list[Wording] = Field(default=[], description="Words in their true order, from the negative end.")
    context: bool = Field(default=True, description="Also compare the constructions' sentences.")
    permutations: int = Field(
        default=10_000, ge=100, le=1_000_000, description="The permutations of each Brunner-Munzel test."
    )
    alpha: float = Field(default=0.05, gt=0, lt=0.5, description="The significance level.")


@dataclass(frozen=True)
class Study:
    snapshot: Snapshot
    settings: StudySettings
    pairs: PairList
    space: Space
    scale: Scale
    calibration: Answer
    isolation: Isolation
    # By the name of each one's file.
    tables: dict[str, pl.DataFrame]


def run_study(
    snapshot: Snapshot,
    corpus: str,
    pairs: PairList,
    settings: StudySettings,
    progress: Callable[[str, float, float], object] = lambda _step, _done, _total: None,
) -> Study:
    progress("scoring the pairs", 0, 1)
    space = open_space(snapshot, corpus, settings.space)
    scale = make_scale(space, settings)
    isolation = study_isolation(space, scale, pairs.pairs, settings)
    on_scale = {name: getattr(settings, name) for name in ScaleRequest.model_fields}
    probes = CalibrationRequest(**on_scale, word=settings.calibrate)
    calibrated = calibration(snapshot, corpus, probes)
    tables = {
        "scale-calibration": pl.DataFrame(calibrated.rows),
        "scale-dimensions": pl.DataFrame(contributions(snapshot, corpus, ContributionsRequest(**on_scale)).rows),
        **_named("isolation", isolation.tables),
    }
    if not scale.fit:
        tables["scale-stability"] = pl.DataFrame(stability(snapshot, corpus, probes).rows)
    if settings.context:
        progress("finding the sentences", 0, 1)
        sentences = project_sentences(snapshot, space, scale, isolation.scored, settings)
        analyses, testing = ANALYSES if settings.controls else ANALYSES[:1], partial(progress, "testing in context")
        in_context = study_context(
            sentences, isolation.scored, analyses, settings.permutations, settings.seed, settings.alpha, testing
        )
        tables |= _named("context", in_context)
    return Study(snapshot, settings, pairs, space, scale, calibrated, isolation, tables)


def _named(part: str, tables: dict[str, pl.DataFrame]) -> dict[str, pl.DataFrame]:
    return {f"{part}-{name.replace('_', '-')}": table for name, table in tables.items()}
