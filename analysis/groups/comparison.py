"""Each group's ratio of hits to a size, with an interval over its documents, and a test that the groups differ."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from scipy.special import ndtri, stdtrit

from lightverb.analysis.arrays import distinct
from lightverb.analysis.groups.cells import Cells, ResampledRequest
from lightverb.analysis.groups.permutations import Statistic, adjusted, permutation_test
from lightverb.analysis.publishing.result import decimals
from lightverb.analysis.resampling import as_terms, own_generator, picked_sums, resampled_sums
from lightverb.warehouse.plurals import counted

CONFIDENCE = 0.95
TAILS = [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]
_TESTS_IN_NOTES = 4
_TEST_COLUMNS = {
    "compared": pa.list_(pa.string()),
    "documents": pa.int64(),
    **dict.fromkeys(("difference", "lower", "upper", "statistic", "p_value", "p_adjusted"), pa.float64()),
    "left_out": pa.int64(),
    "why_null": pa.string(),
}


class Measure(NamedTuple):
    name: str
    scale: float


RATE, SHARE = Measure("per_million", 1e6), Measure("share", 1)
# The lower bound, the upper one, and why either is missing.
_Interval = tuple[float | None, float | None, str | None]


@dataclass(frozen=True)
class Ratios:
    """For each cell: `hits` of `sizes`, which are tokens for a rate and all cases for a share.

    `hits` may have a row for each of several items. They share their draws, which are most of the work.
    """

    cells: Cells
    hits: np.ndarray
    sizes: np.ndarray
    measure: Measure
    request: ResampledRequest

    def columns(self, item: int = 0) -> dict[str, pa.Array]:
        """For each group. `documents` are those that have a size."""
        hits, sizes = self.cells.sums(self._items[item]), self.cells.sums(self.sizes)
        lower, upper, why_null = zip(*(of_group[item] for of_group in self._intervals), strict=True)
        return {
            self.measure.name: pa.array(self.measure.scale * hits / np.maximum(sizes, 1), mask=sizes == 0),
            "lower": pa.array(lower, pa.float64()),
            "upper": pa.array(upper, pa.float64()),
            "documents": pa.array(self.cells.sums(self.sizes > 0)),
            "why_null": pa.array(why_null, pa.string()),
        }

    def tests(self, among: int = 1) -> list[list[dict[str, Any]]]:
        """Each item has one for each `value_2`, between the values that are known and have two documents.

        The item is one `among` so many that are tested.
        """
        strata: dict[str | None, list[int]] = {}
        for group, (value, *second) in enumerate(self.cells.values):
            strata.setdefault(second[0] if second else None, []).extend([] if value is None else [group])
        rows: list[list[dict[str, Any]]] = [[] for _ in self._items]
        for second, groups in strata.items():
            label = {"value_2": second} if len(self.cells.names) > 1 else {}
            compared = [group for group in groups if len(self._members[group]) > 1]
            for own, row in zip(rows, self._test(compared, second or "", among * len(strata)), strict=True):
                own.append(label | {"left_out": len(groups) - len(compared)} | row)
        return rows

    @property
    def _items(self) -> np.ndarray:
        return np.atleast_2d(self.hits)

    @cached_property
    def _members(self) -> list[np.ndarray]:
        return [members[self.sizes[members] > 0] for members in self.cells.members()]

    @cached_property
    def _intervals(self) -> list[list[_Interval]]:
        """By group and item."""
        return [list(self._intervals_in(group)) for group in range(len(self._members))]

    def _intervals_in(self, group: int) -> Iterator[_Interval]:
        """The percentile interval, widened to the score interval."""
        items, sizes = self._items[:, self._members[group]], self.sizes[self._members[group]]
        scale, sums = self.measure.scale, None
        for item, hits in enumerate(items):
            if len(hits) < 2:
                yield None, None, "One document cannot be resampled." if len(hits) else "It has no cases."
            elif not hits.any():
                yield 0.0, None, "Resampling no hits gives no upper bound."
            elif (hits == sizes).all():
                yield None, scale, "Resampling hits alone gives no lower bound."
            else:
                if sums is None:
                    generator = self.cells.generator(group, self.request.seed)
                    sums = resampled_sums([*items, sizes], self.request.resamples, generator)
                # Alone, the draws of two documents would hold the true value half of the time.
                bounds = [*np.quantile(scale * sums[:, item] / sums[:, -1], TAILS), *scale * score_bounds(hits, sizes)]
                yield float(min(bounds)), float(max(bounds)), None

    def _test(self, groups: Sequence[int], name: str, among: int) -> list[dict[str, Any]]:
        """For each item."""
        members = np.concatenate([np.empty(0, np.int64), *(self._members[group] for group in groups)])
        items, sizes, documents = self._items[:, members], self.sizes[members], self.cells.document[members]
        compared = [self.cells.values[group][0] for group in groups]
        row = {"compared": compared, "documents": len(distinct(documents)[0])}
        if len(groups) < 2:
            return [row | {"why_null": "A test needs two groups of two documents or more."} for _ in items]
        rows = [row | {"why_null": f"{all_or_none(hits)}, so there is nothing to test."} for hits in items]
        varied = np.flatnonzero(items.any(axis=1) & (items != sizes).any(axis=1))
        if not len(varied):
            return rows
        lengths = np.array([len(self._members[group]) for group in groups])
        generator, draws = own_generator(self.request.seed, f"test {name.lower()}"), self.request.resamples
        statistic = spread(items[varied], sizes, lengths)
        found = permutation_test(statistic, len(varied), documents, draws, generator, among, apart=True)
        for item, observed, p_value in zip(varied.tolist(), *found, strict=True):
            rows[item] = row | {"statistic": observed, "p_value": p_value}
            if len(groups) == 2:
                ratios = np.add.reduceat(items[item], [0, lengths[0]]) / np.add.reduceat(sizes, [0, lengths[0]])
                intervals = [self._intervals[group][item][:2] for group in groups]
                rows[item] |= _difference(self.measure.scale * ratios, intervals)
        return rows


def score_bounds(hits: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Wilson's interval for as many independent cases as the documents are worth, by the jackknife and Student's t.

    Documents that happen to agree are worth no more than their cases.
    """
    cases, freedom = sizes.sum(), len(hits) - 1
    ratio = hits.sum() / cases
    variance, between_documents = case_variance(ratio), freedom * ((hits.sum() - hits) / (cases - sizes)).var()
    # The squared quantile, over the number of independent cases.
    reach = ndtri(TAILS[1]) ** 2 / cases
    reach = max(reach, stdtrit(freedom, TAILS[1]) ** 2 * between_documents / variance)
    margin = np.sqrt(reach * variance + reach**2 / 4)
    return (ratio + reach / 2 + np.array([-margin, margin])) / (1 + reach if ratio < 1 else 1)


def all_or_none(hits: np.ndarray) -> str:
    return "Every case is a hit" if hits.any() else "There are no hits"


def _difference(ratios: np.ndarray, intervals: Sequence[tuple[float | None, float | None]]) -> dict[str, float]:
    """The first less the second. Its interval is Newcombe's, from their own, if they have them."""
    difference = ratios[0] - ratios[1]
    below, above = np.abs(np.array(intervals, np.float64).T - ratios)
    bounds = {"lower": difference - np.hypot(below[0], above[1]), "upper": difference + np.hypot(above[0], below[1])}
    return {"difference": difference} | ({} if np.isnan([below, above]).any() else bounds)


def spread(hits: np.ndarray, sizes: np.ndarray, lengths: np.ndarray) -> Statistic:
    """Welch's weighted sum of squares between groups, which have `lengths` cells each, one group after another.

    A group's variance is that over its documents, but no less than independent cases would have.
    """
    hits, sizes = np.atleast_2d(hits).astype(np.float64), sizes.astype(np.float64)
    least, starts = case_variance(hits.sum(axis=1) / sizes.sum()), np.cumsum(lengths) - lengths
    cells = lengths[:, np.newaxis]

    @lru_cache(1)
    def terms_of(items: bytes) -> np.ndarray:
        own = hits[np.frombuffer(items, np.int64)]
        return as_terms([sizes, sizes**2, *own, *own**2, *own * sizes])

    def statistic(orders: np.ndarray, items: np.ndarray) -> np.ndarray:
        sums = picked_sums(terms_of(items.tobytes()), orders, starts)
        s, ss, (h, hh, hs) = sums[..., :1], sums[..., 1:2], np.split(sums[..., 2:], 3, axis=2)
        ratio = h / s
        between_documents = cells / (cells - 1) * (hh - 2 * ratio * hs + ratio**2 * ss) / s**2
        weight = 1 / np.maximum(between_documents, least[items] / s)
        mean = (weight * ratio).sum(axis=1, keepdims=True) / weight.sum(axis=1, keepdims=True)
        return (weight * (ratio - mean) ** 2).sum(axis=1).T

    return statistic


def case_variance(ratio: np.ndarray) -> np.ndarray:
    """Binomial. Hits of a dependency query can outnumber the tokens, and then Poisson's stands in."""
    return np.where(ratio < 1, ratio * (1 - ratio), ratio)


def table_of_tests(rows: Sequence[Mapping[str, Any]], own: Mapping[str, pa.DataType] = _TEST_COLUMNS) -> pa.Table:
    """With the columns that name them first, and their p-values adjusted for their number."""
    labels = {name: pa.string() for row in rows for name in row if name not in own}
    corrected = adjusted(np.array([row.get("p_value", np.nan) for row in rows], np.float64))
    rows = [{**row, "p_adjusted": None if np.isnan(p) else p} for row, p in zip(rows, corrected, strict=True)]
    return pa.Table.from_pylist(rows, pa.schema(labels | dict(own)))


def notes_on_tests(tests: pa.Table, measure: Measure) -> list[str]:
    """A few tests in words, or else how many there are."""
    rows = [row for row in tests.to_pylist() if row["p_value"] is not None]
    if not rows:
        return [row["why_null"] for row in tests.to_pylist() if len(row["compared"]) > 1][:1]
    if len(rows) > _TESTS_IN_NOTES:
        passed = sum(row["p_adjusted"] < 1 - CONFIDENCE for row in rows)
        return [f"{passed} of {len(rows)} tests have p < 0.05, corrected for their number. report=tests lists them."]
    return [
        f"{labelled(row)}{_on_groups(row, measure)}: {on_p_value(row, len(rows))}{_on_left_out(row['left_out'])}."
        for row in rows
    ]


def labelled(row: Mapping[str, Any]) -> str:
    """What a sentence about one of several tests starts with."""
    words = [row.get(name) for name in ("headword", "feature", "item")]
    label = " ".join(filter(None, [*words, row["value_2"] or "(unknown)" if "value_2" in row else None]))
    return f"{label}: " if label else ""


def on_p_value(row: Mapping[str, Any], tests: int) -> str:
    corrected = f" ({row['p_adjusted']:.2g} corrected for {tests} tests)" if tests > 1 else ""
    return f"p = {row['p_value']:.2g}{corrected}, by permuting {row['documents']:,} documents"


def _on_left_out(groups: int) -> str:
    return f", without {counted(groups, 'group')} of fewer than two" if groups else ""


def _on_groups(row: Mapping[str, Any], measure: Measure) -> str:
    if row["difference"] is None:
        return f"Whether {len(row['compared'])} groups differ"
    scale, unit = (1, "per million") if measure == RATE else (100, "percentage points")
    numbers = [scale * (row[name] or 0) for name in ("difference", "lower", "upper")]
    difference, lower, upper = (f"{number:z,.{decimals([max(numbers, key=abs)])}f}" for number in numbers)
    interval = "" if row["lower"] is None else f" (95% interval {lower} to {upper})"
    return f"The difference, {' minus '.join(row['compared'])}, is {difference} {unit}{interval}"
