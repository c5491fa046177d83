"""What JSON gives beside the rows, in sentences, where it bears on reading them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lightverb.analysis.answer import Answer


def remarks(answer: Answer) -> Iterator[str]:
    yield from _on_given_tables(answer)
    yield from _on_searches(answer.settings)
    yield from _on_vectors(answer.settings)
    yield from _on_scores(answer.settings)
    yield from answer.notes
    yield from _on_rows_not_shown(answer)


def _on_given_tables(answer: Answer) -> Iterator[str]:
    settings, account = answer.settings, answer.tables["account"].to_pylist() if "account" in answer.tables else []
    for row in account:
        if row["status"] != "below_minimum":
            words = " ".join(word for word in (row["verb"], row["noun"]) if word)
            fate = "used" if row["used"] else "left out"
            yield f"{row['table']}, line {row['line']} ({words}): {fate}: {row['detail']}"
    if rare := sum(row["status"] == "below_minimum" for row in account):
        yield f"{rare:,} rows are below --min-frequency. `--report account` lists them."
    if settings.get("rows_read"):
        yield "{rows_used:,} of {rows_read:,} rows are used.".format_map(settings)
    if "judgements" in settings and (columns := settings.get("columns")):
        read = ", ".join(columns["judgements"])
        ignored = f" Not read: {', '.join(columns['ignored'])}." if columns["ignored"] else ""
        yield f"The {settings['judgements']} of {settings['pairs']:,} pairs are from {read}.{ignored}"


def _on_searches(settings: Mapping[str, Any]) -> Iterator[str]:
    if "per_million" in settings:
        pair = " ".join(filter(None, (settings.get("verb"), settings.get("noun"))))
        kind = "LVCs" if settings.get("detected") or settings.get("variant") else "instances"
        sought = settings.get("word") or settings.get("cql") or pair or f"the {kind} asked for"
        sought += f" in {settings['corpus']}" if settings.get("beside") else ""
        yield "Hits of {}: {total:,} in {tokens:,} tokens, {per_million:,.2f} per million.".format(sought, **settings)
    if "by" in settings and settings.get("sample"):
        yield f"FIGNESS is on samples of {settings['sample']:,} instances; a smaller group has none."
    if "reference_tokens" in settings:
        yield "{tokens:,} tokens against {reference_tokens:,}.".format_map(settings)


def _on_vectors(settings: Mapping[str, Any]) -> Iterator[str]:
    if "space_settings" in settings and "word" in settings:
        yield f"Neighbours of {settings['word']}."
    if "projection" in settings:
        what = " ".join(settings["words"]) or "The length of the scale"
        yield f"{what}: {settings['projection']:.6g} over all dimensions."
    if settings.get("positive") and settings["scale"] is None:
        # A bare lemma may have been taken in another part of speech than the user meant: second_ADJ.
        yield f"The scale runs from {' '.join(settings['negative'])} to {' '.join(settings['positive'])}."
    if settings.get("positive") and (missing := settings["missing"]):
        yield f"Pole words that the space lacks: {' '.join(missing)}"
    if unknown := settings.get("unknown"):
        yield f"Calibration words that the space lacks: {' '.join(unknown)}"
    if (spearman := settings.get("spearman")) is not None:
        yield f"Spearman's correlation with the true order: {spearman:.3f}"


def _on_scores(settings: Mapping[str, Any]) -> Iterator[str]:
    if scores := settings.get("scores"):
        yield "{headword}: {verdict}. {reason}".format_map(scores)
        yield from filter(None, [scores["why_null"]])
    thresholds = settings.get("thresholds", {})
    # Productivity has one measure, and evaluation several.
    by_measure = {settings["measure"]: thresholds} if "fair" in thresholds else thresholds
    for name, cuts in {"A rating": settings.get("rating_thresholds"), **by_measure}.items():
        if cuts:
            fair, good = ("never" if cut is None else f"from {cut:.6g}" for cut in cuts.values())
            yield f"{name} is fair {fair} and good {good}."


def _on_rows_not_shown(answer: Answer) -> Iterator[str]:
    settings = answer.settings
    if following := settings.get("next_offset"):
        yield f"--offset {following} gives the next page, and --all every line."
    elif "below_minimum" in settings and settings.get("listed", 0) > answer.rows.num_rows:
        yield f"{answer.rows.num_rows:,} of {settings['listed']:,} rows; --limit gives more."
    if hidden := settings.get("below_minimum"):
        floors = {"--min-frequency": settings["min_frequency"], "--min-documents": settings["min_documents"]}
        named = " or ".join(f"{option} {floor}" for option, floor in floors.items() if floor)
        yield f"{hidden:,}{' more' if answer.rows.num_rows else ''} are below {named}."
