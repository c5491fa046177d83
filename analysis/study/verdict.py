"""Says in words what a study found, and how it departs from the paper."""

from typing import Any, NamedTuple

import polars as pl

from lightverb.analysis.study.duration import Study
from lightverb.analysis.study.pairs import paper_pairs
from lightverb.analysis.study.validity import DurationCheck
from lightverb.warehouse.spaces import PRESETS, SpaceSettings

# Below this, the scale does not put its own known words in order.
_CALIBRATED = 0.7
_MEASURES_DURATION = 0.4
_ON_ASPECT = {
    True: "It separates punctive from durative verbs.",
    False: "It does not separate punctive from durative verbs.",
    None: "Whether it separates punctive from durative verbs could not be tested.",
}
_CONTROLS = {"mean": "mean composition", "noun alone": "the noun alone", "length-matched": "matched lengths"}


class Check(NamedTuple):
    name: str
    # None where it could not be run.
    passed: bool | None
    evidence: str


class Verdict(NamedTuple):
    part: str
    headline: str
    checks: list[Check]


def verdicts(study: Study) -> list[Verdict]:
    return [_in_isolation(study), *([_in_context(study)] if study.settings.context else []), *_of_scale(study)]


def as_p(p: float) -> str:
    return f"{p:.3f}" if p >= 0.001 else f"{p:.1e}"


def _higher(study: Study) -> str:
    return "shorter" if study.scale.is_of_duration else "higher on the scale"


def _in_isolation(study: Study) -> Verdict:
    alpha, tests = study.settings.alpha, study.tables["isolation-tests"].to_dicts()
    checks = [_t_check(_CONTROLS.get(row["composition"], "the paper's test (sum)"), row, alpha) for row in tests]
    if null := study.isolation.null:
        evidence = f"random nouns give {null.drawn.mean():.3g} on average, the real ones {null.observed:.3g}"
        checks.append(Check("random nouns", null.p <= alpha, f"{evidence}, p = {as_p(null.p)}"))
    elif study.settings.controls:
        checks.append(Check("random nouns", None, "the space has no other nouns to draw"))
    paper, *controls = checks
    claim = f"light verb constructions are {_higher(study)} than their full verbs"
    if paper.passed is None:
        headline = f"No test: {paper.evidence}."
    elif not paper.passed:
        other_way = " The difference goes the other way." if tests[0]["p"] >= 1 - alpha else ""
        headline = f"No effect to control: the paper's test does not find that {claim}.{other_way}"
    elif not controls:
        headline = f"The paper's test finds that {claim}. The controls were turned off."
    elif failed := [check.name for check in controls if check.passed is False]:
        headline = f"The effect does not survive the controls. The paper's test finds that {claim}, but it fails with: "
        headline += f"{', '.join(failed)}."
    elif unrun := [check.name for check in controls if check.passed is None]:
        headline = f"The paper's test finds that {claim}, but these controls could not be run: {', '.join(unrun)}."
    else:
        headline = f"The effect survives every control: {claim}."
    return Verdict("In isolation", headline, checks)


def _t_check(name: str, test: dict[str, Any], alpha: float) -> Check:
    if test["p"] is None:
        return Check(name, None, "it takes two or more pairs whose differences vary")
    evidence = (
        f"mean difference {test['mean_difference']:.3g}, t({test['df']}) = {test['t']:.2f}, p = {as_p(test['p'])}"
    )
    if test["composition"] == "sum" and test.get("light_verb_share") is not None:
        evidence += f"; the light verb alone adds {test['from_light_verb']:.3g} ({test['light_verb_share']:.0%} of it)"
    return Check(name, test["p"] <= alpha, evidence)


def _in_context(study: Study) -> Verdict:
    tests = study.tables["context-tests"].filter(pl.col("p").is_not_null(), policy="all")
    checks, significant, tested = [], [], []
    for row in study.tables["context-summary"].filter(policy="all").to_dicts():
        own = tests.filter(analysis=row["analysis"])
        tested.append(_pair_names(own))
        significant.append(_pair_names(own.filter(pl.col("p_bh") <= study.settings.alpha)))
        evidence = (
            f"{row['rejected']} of {row['tests']} tests reject, {row['rejected_bh']} after Benjamini-Hochberg "
            f"and {row['rejected_bonferroni']} after Bonferroni"
        )
        name = _CONTROLS.get(row["analysis"], "the paper's test (sum)")
        checks.append(Check(name, bool(row["rejected_bh"]) if row["tests"] else None, evidence))
    count, surviving = tests.filter(analysis="sum").height, sorted(set.intersection(*significant))
    # A control that could not be run on a pair has not refuted it.
    refuted = set().union(*(ran - passed for ran, passed in zip(tested, significant, strict=True)))
    undecided = len(significant[0] - refuted) - len(surviving)
    found = f"The paper's test finds an effect for {len(significant[0])} of {count} pairs, after Benjamini-Hochberg."
    if not count:
        headline = "No test: no pair has two usable sentences of each kind."
    elif not significant[0]:
        none = "the one pair is not" if count == 1 else f"none of the {count} pairs is"
        headline = f"No effect to control: {none} significant after Benjamini-Hochberg."
    elif len(checks) == 1:
        headline = f"{found} The controls were turned off."
    elif not surviving and undecided:
        failing = len(significant[0] & refuted)
        headline = f"The effect is not shown to survive the controls. {found} A control fails for {failing}."
    elif not surviving:
        headline = f"The effect does not survive the controls. {found} None stays so under both controls."
    else:
        shown = ", ".join(surviving[:10]) + (", …" if len(surviving) > 10 else "")
        headline = f"{found} It survives the controls for {len(surviving)}: {shown}."
    if undecided:
        headline += f" For {undecided}, no control fails, but too few sentences are of equal length to match them."
    if count > study.settings.alpha * (study.settings.permutations + 1):
        headline += " The permutations are too few for one p alone to pass the corrections; raise --permutations."
    return Verdict("In context", headline, checks)


def _pair_names(tests: pl.DataFrame) -> set[str]:
    return {f"{light} {noun} / {full}" for light, noun, full in tests.select("light_verb", "noun", "full_verb").rows()}


def _of_scale(study: Study) -> list[Verdict]:
    """Whether the scale measures what it is meant to. The other verdicts are worth no more than this one."""
    sentences, checks = study.scale.notes(), []
    if study.scale.is_of_duration:
        ratings, aspect = (DurationCheck(**row) for row in study.tables["isolation-validity"].to_dicts())
        checks = [_duration_check(study, ratings, "Spearman"), _duration_check(study, aspect, "probability")]
        sentences = [_on_ratings(ratings), _ON_ASPECT[checks[1].passed]]
    spearman = study.calibration.settings["spearman"]
    if spearman is not None and spearman < _CALIBRATED:
        sentences.append(
            f"It orders its calibration words poorly (Spearman {spearman:.2f}), so it may not measure what they name."
        )
    return [Verdict("The scale", " ".join(sentences), checks)] if sentences else []


def _duration_check(study: Study, found: DurationCheck, statistic: str) -> Check:
    if found.value is None or found.p is None:
        return Check(found.check, None, "the space has too few of the verbs")
    evidence = f"{statistic} {found.value:.2f} over {found.verbs} verbs, p = {as_p(found.p)}"
    return Check(found.check, found.p <= study.settings.alpha, evidence)


def _on_ratings(found: DurationCheck) -> str:
    if found.value is None:
        return "The space has too few rated verbs to tell whether the scale measures how long events last."
    agreement = f"The scale agrees with people's ratings of how long events last at Spearman {found.value:.2f}"
    if found.value >= _MEASURES_DURATION:
        return f"{agreement}."
    return f"{agreement}, so a higher score is weak evidence of a shorter event."


def departures(study: Study) -> list[str]:
    """Each way in which this run differs from de Huybrecht and Wiggins's."""
    settings, space, scale, paper = study.settings, study.space, study.scale, PRESETS["duration-paper"]
    if isinstance(space.settings, SpaceSettings):
        theirs = paper.model_dump()
        other = [f"{k} {v} (theirs: {theirs[k]})" for k, v in space.settings.described().items() if v != theirs[k]]
        of_space = other and f"The space differs from theirs: {', '.join(other)}."
    else:
        of_space = f"The vectors are imported from {space.settings.file}; theirs are counted."
    listed = [
        f"The corpus is {space.corpus}; theirs is the spoken BNC1994 with the Spoken BNC2014.",
        "Words have Universal parts of speech. Where the corpus tags them apart, auxiliaries are not verbs and "
        "proper nouns not nouns; the BNC's classes join both.",
        of_space,
        not space.is_tagged and "The vectors have no parts of speech, so the noun kiss and the verb kiss share one.",
        not (scale.fit or scale.name) and "The scale is your own, not that of their Table 3.",
        scale.fit and "The scale is fitted to ratings, and each rated lemma is scored by the fit that leaves it out.",
        not scale.fit and scale.missing and f"The space lacks these pole words: {', '.join(scale.missing)}.",
        scale.without and f"These words were left out on request: {', '.join(scale.without)}.",
        study.pairs != paper_pairs() and f"The pairs come from {study.pairs.source}, not from their Table 6.",
        (lost := study.tables["isolation-unscored"].height) and f"Pairs that could not be scored: {lost}.",
        settings.alpha != 0.05 and f"The significance level is {settings.alpha}; theirs is 0.05.",
        settings.controls and "The controls are additions.",
        "The Shapiro-Wilk and Wilcoxon tests, the results by group and the held-out scores are additions.",
    ]
    return [text for text in (*listed, *_context_departures(study)) if text]


def _context_departures(study: Study) -> list[Any]:
    settings = study.settings
    if not settings.context:
        return ["The comparison in context was turned off."]
    size = study.snapshot.table(study.space.corpus, "corpora").to_pylist()[0]
    unparsed = size["sentences"] - size["parsed_sentences"]
    return [
        "Sentences are scored with the same sign as words. The authors' published sentence scores have the opposite "
        "sign to their word scores, so their one-sided test in context points the other way.",
        "Constructions come from the corpus's own parse, not from Stanza's.",
        unparsed and f"In the {unparsed:,} of {size['sentences']:,} sentences with no parse, tag patterns find them.",
        "The rule of their section 2.1 is applied to every sentence: no passive, of either form, and no determiner "
        "but an article. A verb with a particle is not the light verb.",
        "A sentence counts once for a construction, and one that holds both forms of a pair counts for neither.",
        "Only pairs that are scored in isolation are tested in context.",
        settings.min_length and f"Sentences of under {settings.min_length} cleansed tokens are left out.",
        settings.max_length and f"Sentences of over {settings.max_length} cleansed tokens are left out.",
        settings.window is not None and f"Only the construction and {settings.window} tokens either side are scored.",
        settings.unknown_words == "skip-word" and "A word with no vector is skipped; they leave out its sentence.",
        f"Each test takes {settings.permutations:,} permutations, or all where there are no more. The interval of the "
        "relative effect is cut at 0 and 1.",
    ]
