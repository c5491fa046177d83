"""The figure of a breakdown, an alternation, a profile or a trend: points with their 95% intervals."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from lightverb.analysis.drawing import as_label, new_figure
from lightverb.analysis.publishing.result import UNKNOWN, Result, Row
from lightverb.warehouse.errors import LightverbError, TooLarge

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# In inches: that of a page's text.
_WIDTH = 6.3
_MOST_POINTS = 600
_LONGEST_NAME = 36
# An axis reaches up to so many times the highest point.
_MOST_ROOM = 2
# Okabe and Ito's colours, which colour-blind readers tell apart. The markers do so in grey.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_MARKERS = "osD^vPX*"
_FONT_SIZE = 9


class _Point(NamedTuple):
    # Its label on the axis, or its time.
    place: Any
    series: str
    value: float | None
    lower: float | None
    upper: float | None

    @property
    def interval(self) -> list[float]:
        """Empty unless it has both bounds."""
        return [] if self.lower is None or self.upper is None else [self.lower, self.upper]


def draw(result: Result) -> Figure:
    if result.analysis is None:
        raise LightverbError("Only breakdown, alternation, profile, trend and trends have a figure.")
    rows = result.groups.to_pylist()
    if len(rows) > _MOST_POINTS:
        raise TooLarge(f"A figure holds {_MOST_POINTS} points, and there are {len(rows):,}. Use bins, groups or limit.")
    points = [_point(result, row) for row in rows]
    series = list(dict.fromkeys(point.series for point in points))
    if result.analysis == "trend":
        figure = _over_time(result, rows, points, series)
    else:
        panels: dict[str, list[_Point]] = {}
        for row, point in zip(rows, points, strict=True):
            panel = row.get("feature", "")
            if len(series) > len(_COLOURS):
                # Each label gets a panel, in which the series are the labels.
                panel, point = f"{panel} {point.place}".strip(), point._replace(place=point.series, series="")
            panels.setdefault(panel, []).append(point)
        series = series if len(series) <= len(_COLOURS) else [""]
        figure = _listed(result, panels or {"": []}, series)
    figure.suptitle(textwrap.fill(as_label(result.title, 160), 75).replace("\\\n$", "\n\\$"), fontsize=10)
    if len(series) > 1:
        _add_legend(figure, series)
    return figure


def _point(result: Result, row: Row) -> _Point:
    if result.analysis == "trends":
        logs = (row[name] and result.settings["span"] * row[name] for name in ("slope", "lower", "upper"))
        return _Point(row["item"], "", *(None if log is None else 2 ** min(max(log, -60), 60) for log in logs))
    measure, scale = ("share", 100) if result.is_share else ("per_million", 1)
    numbers = (None if row[name] is None else scale * row[name] for name in (measure, "lower", "upper"))
    if result.analysis == "trend":
        return _Point(row["time"], row.get("value_2", "") or UNKNOWN, *numbers)
    groups = [result.group_name(row, name) for name in ("value", "value_2") if name in row]
    if "feature" in row:
        return _Point(result.item_name(row), ", ".join(groups), *numbers)
    if "full_verb" in row:
        return _Point(f"{row['headword']} / {row['full_verb']}", ", ".join(groups), *numbers)
    # What is compared stands side by side, unless it would take too many colours.
    is_few = len(groups) > 1 and len(result.groups["value"].unique()) <= len(result.groups["value_2"].unique())
    place, *series = reversed(groups) if is_few else groups
    return _Point(place, "".join(series), *numbers)


def _listed(result: Result, panels: Mapping[str, Sequence[_Point]], series: Sequence[str]) -> Figure:
    """One line for each label, with a point for each series."""
    labels = [list(dict.fromkeys(point.place for point in points)) for points in panels.values()]
    heights = [max(len(own), 1) * (0.14 + 0.08 * max(len(series), 1)) for own in labels]
    legend = 0.2 * math.ceil(len(series) / _legend_columns(series)) if len(series) > 1 else 0
    figure = new_figure(_WIDTH, sum(heights) + 0.28 * len(panels) + 0.9 + legend)
    all_axes = figure.subplots(len(panels), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    end = _end_of_axis(result, [point for points in panels.values() for point in points])
    for axes, (name, points), own in zip(all_axes, panels.items(), labels, strict=True):
        for point in points:
            number = series.index(point.series)
            line = own.index(point.place) + 0.7 * ((number + 0.5) / len(series) - 0.5)
            if point.interval:
                _draw_interval(axes, point.interval, line, number, end, is_upright=False)
            if point.value is not None:
                axes.plot(point.value, line, **_marker(number, point))
        axes.set_yticks(range(len(own)), [as_label(label, _LONGEST_NAME) for label in own])
        axes.set_ylim(max(len(own), 1) - 0.5, -0.5)
        axes.set_title(as_label(name, 2 * _LONGEST_NAME), loc="left", fontsize=_FONT_SIZE, fontweight="bold", pad=3)
        _tidy(axes, "x")
    last = all_axes[-1]
    if not labels[0]:
        last.text(0.02, 0.5, "Nothing was found.", transform=last.transAxes, va="center", fontsize=_FONT_SIZE)
    last.set_xlabel(f"{result.measure_name}, with 95% intervals", fontsize=_FONT_SIZE)
    if result.analysis == "trends":
        last.axvline(1, color="0.4", linewidth=0.8)
        last.set_xscale("log")
        _factor_ticks(last)
    else:
        last.set_xlim(0, min(last.get_xlim()[1], end))
    return figure


def _over_time(result: Result, rows: Sequence[Row], points: Sequence[_Point], series: Sequence[str]) -> Figure:
    figure = new_figure(_WIDTH, 3.5 + 0.2 * math.ceil(len(series) / _legend_columns(series)))
    axes, scale, end = figure.subplots(), 100 if result.is_share else 1, _end_of_axis(result, points)
    for number, name in enumerate(series):
        own = [(point, row["fitted"]) for point, row in zip(points, rows, strict=True) if point.series == name]
        line = [(point.place, scale * fitted) for point, fitted in own if fitted is not None]
        axes.plot(*zip(*line, strict=True), **_bar(number), linestyle="--")
        for point, _ in own:
            if point.place is not None and point.interval:
                _draw_interval(axes, point.interval, point.place, number, end, is_upright=True)
            if point.place is not None and point.value is not None:
                axes.plot(point.place, point.value, **_marker(number, point))
    axes.set_ylim(0, min(axes.get_ylim()[1], end))
    axes.ticklabel_format(style="plain", useOffset=False)
    axes.locator_params("x", integer=True)
    axes.set_xlabel(as_label(result.settings["by"], _LONGEST_NAME), fontsize=_FONT_SIZE)
    axes.set_ylabel(f"{result.measure_name}, with 95% intervals", fontsize=_FONT_SIZE)
    _tidy(axes, "y")
    return figure


def _end_of_axis(result: Result, points: Sequence[_Point]) -> float:
    """The interval of a group of two documents would else press all points into a corner."""
    if result.analysis == "trends":
        return math.inf
    end = _MOST_ROOM * max((point.value or 0 for point in points), default=0) or math.inf
    return min(end, 100) if result.is_share else end


def _draw_interval(
    axes: Axes, bounds: Sequence[float], place: float, series: int, end: float, is_upright: bool
) -> None:
    """One that goes on past the `end` of the axis has an arrowhead there."""
    if is_upright:
        line, tip, arrow = ([place, place], bounds), (place, end), "^"
    else:
        line, tip, arrow = (bounds, [place, place]), (end, place), ">"
    axes.plot(*line, **_bar(series))
    if bounds[1] > end:
        axes.scatter(*tip, marker=arrow, s=8, clip_on=False, **_bar(series))


def _factor_ticks(axes: Axes) -> None:
    """Matplotlib's ticks on a log scale are for powers of ten, and most factors lie near 1."""
    from matplotlib.ticker import LogLocator, MaxNLocator

    low, high = axes.get_xlim()
    steps = (1, 2, 5) if high / low < 1000 else (1,)
    axes.xaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]) if high / low < 5 else LogLocator(subs=steps))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.minorticks_off()


def _bar(series: int) -> dict[str, Any]:
    return {"color": _COLOURS[series % len(_COLOURS)], "linewidth": 1.1}


def _marker(series: int, point: _Point | None = None) -> dict[str, Any]:
    """A point that has no interval is hollow."""
    colour = _COLOURS[series % len(_COLOURS)]
    face = colour if point is None or point.interval else "white"
    shape = {"marker": _MARKERS[series % len(_MARKERS)], "markersize": 4.5, "linestyle": "", "clip_on": False}
    return {"color": colour, "markerfacecolor": face, "zorder": 3, **shape}


def _tidy(axes: Axes, measured: Any) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis=measured, color="0.9")
    axes.set_axisbelow(True)
    axes.tick_params(which="both", labelsize=_FONT_SIZE)


def _legend_columns(series: Sequence[str]) -> int:
    return max(min(len(series), 75 // (min(max(map(len, series), default=0), _LONGEST_NAME) + 8)), 1)


def _add_legend(figure: Figure, series: Sequence[str]) -> None:
    from matplotlib.lines import Line2D

    handles = [Line2D([], [], **_marker(number)) for number in range(len(series))]
    # A label that starts with _ would be left out.
    names = [f" {as_label(name, _LONGEST_NAME)}" for name in series]
    style = {"frameon": False, "fontsize": _FONT_SIZE, "handletextpad": 0}
    figure.legend(handles, names, loc="outside lower center", ncols=_legend_columns(series), **style)
