"""The report's figures, as SVG."""

import warnings
from collections.abc import Callable

import matplotlib
import numpy as np
import polars as pl
import scipy
from matplotlib.axes import Axes

from lightverb.analysis.drawing import as_label, as_svg, new_figure
from lightverb.analysis.study.duration import Study

_BLUE, _ORANGE, _GREEN, _GREY = "#0072b2", "#d55e00", "#009e73", "#666666"
_STYLE = {
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    # The browser draws the text, in any script.
    "svg.fonttype": "none",
    "legend.frameon": False,
}
_LABELLED_WORDS = 40
_LONGEST_LABEL = 40
_PAIRS_SHOWN = 40
_VERBS_SHOWN = 10


def draw_figures(study: Study) -> dict[str, bytes]:
    """Those for which the study has data, by name."""
    wanted: dict[str, Callable[[Axes, Study], None]] = {"scale": _fit if study.scale.fit else _scale, "scores": _scores}
    if len(study.isolation.scored) > 2:
        wanted["qq"] = _qq
    if study.settings.controls:
        wanted["light-verbs"] = _light_verbs
    if study.isolation.null:
        wanted["random-nouns"] = _random_nouns
    if study.settings.context and study.tables["context-tests"].filter(analysis="sum")["p"].count():
        wanted["context"] = _context
    drawn = {}
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():  # pyright: ignore[reportArgumentType]
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        for name, draw in wanted.items():
            figure = new_figure(8, 4)
            draw(figure.subplots(), study)
            drawn[name] = as_svg(figure).encode()
    return drawn


def _axis_name(study: Study) -> str:
    return "Projection (higher is shorter)" if study.scale.is_of_duration else "Projection (higher is more positive)"


def _label(word: str) -> str:
    return as_label(word, _LONGEST_LABEL)


def _fit(axes: Axes, study: Study) -> None:
    rated = study.tables["scale-calibration"].drop_nulls("rating")
    axes.scatter(rated["held_out"], rated["rating"], color=_BLUE, s=10, alpha=0.6, linewidths=0)
    rating = "Rated duration, negated" if study.scale.is_of_duration else "Rating"
    axes.set(xlabel=f"{_axis_name(study)}, held out", ylabel=rating)


def _scale(axes: Axes, study: Study) -> None:
    """The paper's Figure 1."""
    axes.figure.set_figheight(5.5)  # pyright: ignore[reportAttributeAccessIssue]
    table, space = study.tables["scale-calibration"], study.space
    rows = space.rows_of(table["word"].to_list())
    products = space.products_of(rows, rows)
    # The first principal component, from the words' products alone: their vectors may be very wide.
    squares, components = np.linalg.eigh(products - products.mean(0) - products.mean(1)[:, None] + products.mean())
    x, y = table["projection"].to_numpy(), components[:, -1] * np.sqrt(max(squares[-1], 0))
    y = y * np.sign(y[np.abs(y).argmax()])
    poles, centres = np.array(table["pole"].fill_null("").to_list()), []
    for pole, colour, name in (
        ("negative", _ORANGE, "negative pole"),
        ("positive", _BLUE, "positive pole"),
        ("", _GREY, "other words"),
    ):
        if (own := poles == pole).any():
            axes.scatter(x[own], y[own], color=colour, s=22, label=name)
        if pole:
            centres.append((x[own].mean(), y[own].mean()))
    axes.plot(
        *zip(*centres, strict=True), "D--", color="black", markerfacecolor="white", linewidth=1, label="centroids"
    )
    axes.margins(0.12)
    axes.set(xlabel=_axis_name(study), ylabel="First principal component")
    axes.figure.legend(loc="outside upper center", ncols=4)
    if len(x) <= _LABELLED_WORDS:
        words = [word.rpartition("_")[0] if space.is_tagged else word for word in table["word"]]
        _annotate_apart(axes, words, np.array([*zip(x, y, strict=True), *centres]))


def _annotate_apart(axes: Axes, words: list[str], marks: np.ndarray) -> None:
    """Labels the first `marks`. Each label takes the nearest place that no mark or other label has."""
    axes.figure.draw_without_rendering()  # pyright: ignore[reportAttributeAccessIssue]
    points = axes.transData.transform(marks) * 72 / axes.figure.dpi
    taken = [(left - 3, bottom - 3, left + 3, bottom + 3) for left, bottom in points]
    for word, place, (left, bottom) in zip(map(_label, words), marks.tolist(), points, strict=False):
        width = 5.2 * len(word)
        offsets = [(dx, dy) for rise in range(0, 90, 10) for dy in (rise - 4, -rise - 4) for dx in (5, -5 - width)]
        boxes = [(left + dx, bottom + dy, left + dx + width, bottom + dy + 9) for dx, dy in offsets]
        free = (
            i
            for i, a in enumerate(boxes)
            if all(a[2] < b[0] or b[2] < a[0] or a[3] < b[1] or b[3] < a[1] for b in taken)
        )
        chosen = next(free, 0)
        taken.append(boxes[chosen])
        line = {"arrowstyle": "-", "color": _GREY, "linewidth": 0.5, "shrinkA": 0} if chosen > 3 else None
        axes.annotate(word, place, offsets[chosen], textcoords="offset points", size=9, va="bottom", arrowprops=line)


def _scores(axes: Axes, study: Study) -> None:
    scores = study.tables["isolation-scores"]
    names = {"fvc": "full verb", "lvc_sum": "construction, sum"}
    names |= {"lvc_mean": "construction, mean", "noun_score": "noun alone"} if study.settings.controls else {}
    axes.boxplot(
        [scores[c].to_numpy() for c in names],
        tick_labels=list(names.values()),
        orientation="horizontal",
        showfliers=False,
        widths=0.6,
        medianprops={"color": "black"},
    )
    jitter = np.random.default_rng(0).uniform(-0.2, 0.2, scores.height)
    for row, column in enumerate(names, 1):
        axes.scatter(scores[column], row + jitter, s=8, alpha=0.45, color=_ORANGE if column == "fvc" else _BLUE)
    axes.invert_yaxis()
    axes.set(xlabel=_axis_name(study))


def _qq(axes: Axes, study: Study) -> None:
    """The paper's Figure 2."""
    differences = np.sort(study.tables["isolation-scores"]["difference"].to_numpy())
    normal = scipy.stats.norm.ppf((np.arange(len(differences)) + 0.5) / len(differences))
    axes.plot(normal, differences.mean() + differences.std(ddof=1) * normal, color=_GREY, linewidth=1)
    axes.scatter(normal, differences, s=12, color=_BLUE)
    axes.set(xlabel="Normal quantile", ylabel="Construction (sum) less full verb")


def _light_verbs(axes: Axes, study: Study) -> None:
    groups = study.tables["isolation-groups"].filter(by="light_verb", composition="sum").head(_VERBS_SHOWN)
    places, own = np.arange(groups.height), groups["from_light_verb"].to_numpy()
    axes.barh(places - 0.2, own, 0.4, color=_ORANGE, label="the light verb's own score")
    axes.barh(places + 0.2, groups["mean_difference"].to_numpy() - own, 0.4, color=_BLUE, label="noun less full verb")
    axes.set_yticks(places, [f"{_label(verb)} ({count})" for verb, count in groups.select("group", "pairs").rows()])
    axes.axvline(0, color="black", linewidth=0.8)
    axes.invert_yaxis()
    axes.set(xlabel="Part of the mean difference under sum", ylabel="Light verb (pairs)")
    axes.figure.legend(loc="outside upper center", ncols=2)


def _random_nouns(axes: Axes, study: Study) -> None:
    if null := study.isolation.null:
        axes.hist(null.drawn, 40, color=_GREY, alpha=0.6, label="random nouns of like frequency")
        axes.axvline(null.observed, color=_ORANGE, linewidth=2, label="the real nouns")
    axes.set(xlabel="Mean difference: construction (sum) less full verb", ylabel="Draws")
    axes.figure.legend(loc="outside upper center", ncols=2)


def _context(axes: Axes, study: Study) -> None:
    tests = study.tables["context-tests"].filter(pl.col("p").is_not_null(), policy="all")
    tests = tests.with_columns(pair=pl.format("{} {} / {}", "light_verb", "noun", "full_verb"))
    shown = tests.filter(analysis="sum").sort("lvc_sentences", "pair", descending=[True, False]).head(_PAIRS_SHOWN)
    shown = shown.sort("relative_effect", "pair").with_row_index("place")
    axes.figure.set_figheight(1.5 + 0.22 * shown.height)  # pyright: ignore[reportAttributeAccessIssue]
    axes.hlines(shown["place"].to_numpy(), shown["low"].to_numpy(), shown["high"].to_numpy(), color=_BLUE, linewidth=1)
    for analysis, colour, marker in (("sum", _BLUE, "o"), ("mean", _ORANGE, "x"), ("length-matched", _GREEN, "+")):
        if (own := tests.filter(analysis=analysis).join(shown.select("pair", "place"), "pair").sort("place")).height:
            axes.scatter(own["relative_effect"], own["place"], color=colour, marker=marker, s=26, label=analysis)
    axes.axvline(0.5, color="black", linewidth=0.8)
    axes.set_yticks(
        shown["place"].to_numpy(),
        [f"{_label(pair)} ({n})" for pair, n in shown.select("pair", "lvc_sentences").rows()],
        size=9,
    )
    axes.set(
        xlabel="Relative effect (above 0.5: the construction's sentences score higher)",
        xlim=(-0.02, 1.02),
        ylim=(-1, shown.height),
    )
    axes.figure.legend(loc="outside upper center", ncols=3)
