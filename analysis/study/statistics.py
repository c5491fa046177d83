"""The study's statistics on plain arrays. What is undefined is None."""

import math
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import polars as pl
import scipy

Policy = Literal["all", "no-extremes", "no-outliers"]
OUTLIER_IQRS, EXTREME_IQRS = 1.5, 3.0
# How many interquartile ranges beyond its quartiles a sample is trimmed.
POLICIES: dict[Policy, float | None] = {"all": None, "no-extremes": EXTREME_IQRS, "no-outliers": OUTLIER_IQRS}


class Summary(NamedTuple):
    count: int  # pyright: ignore[reportIncompatibleMethodOverride]
    min: float | None = None
    q1: float | None = None
    median: float | None = None
    mean: float | None = None
    sd: float | None = None
    q3: float | None = None
    max: float | None = None


class PairedTest(NamedTuple):
    pairs: int
    mean_difference: float | None = None
    t: float | None = None
    df: int | None = None
    # One-sided, as is the 95% bound of the mean difference.
    p: float | None = None
    lower_bound: float | None = None
    # Cohen's d for repeated measures, with its 95% interval.
    d: float | None = None
    d_low: float | None = None
    d_high: float | None = None
    d_z: float | None = None
    # Of the differences.
    shapiro_w: float | None = None
    shapiro_p: float | None = None
    wilcoxon_p: float | None = None
    outliers: int = 0
    extremes: int = 0


def results_table(rows: Sequence[dict[str, Any]]) -> pl.DataFrame:
    """A column with no value is a statistic that was never defined."""
    return pl.DataFrame(rows, infer_schema_length=None).with_columns(pl.col(pl.Null).cast(pl.Float64))


def summarise(values: np.ndarray) -> Summary:
    if not len(values):
        return Summary(0)
    low, q1, median, q3, high = np.quantile(values, [0, 0.25, 0.5, 0.75, 1]).tolist()
    sd = float(np.std(values, ddof=1)) if len(values) > 1 else None
    return Summary(len(values), low, q1, median, float(np.mean(values)), sd, q3, high)


def beyond(values: np.ndarray, iqrs: float | None) -> np.ndarray:
    """Which values lie more than `iqrs` interquartile ranges outside the quartiles."""
    if iqrs is None or not len(values):
        return np.zeros(len(values), bool)
    q1, q3 = np.quantile(values, [0.25, 0.75])
    return (values < q1 - iqrs * (q3 - q1)) | (values > q3 + iqrs * (q3 - q1))


def paired_test(first: np.ndarray, second: np.ndarray) -> PairedTest:
    """Whether `first` is greater than `second`."""
    differences, n = first - second, len(first)
    mean = float(differences.mean()) if n else None
    if mean is None or not _varies(differences):
        return PairedTest(n, mean)
    sd = float(differences.std(ddof=1))
    t, d_z = mean / sd * math.sqrt(n), mean / sd
    d = d_low = d_high = None
    if n > 2 and _varies(first) and _varies(second):
        spread = max(2 * (1 - float(np.corrcoef(first, second)[0, 1])), 0)
        d = d_z * math.sqrt(spread)
        margin = float(scipy.stats.t.ppf(0.975, n - 1)) * math.sqrt((1 / n + d**2 / (2 * n)) * spread)
        d_low, d_high = d - margin, d + margin
    # SciPy's p holds for up to 5,000 values.
    shapiro_w, shapiro_p = map(float, scipy.stats.shapiro(differences)) if 3 <= n <= 5000 else (None, None)
    return PairedTest(
        pairs=n,
        mean_difference=mean,
        t=t,
        df=n - 1,
        p=float(scipy.stats.t.sf(t, n - 1)),
        lower_bound=mean - float(scipy.stats.t.ppf(0.95, n - 1)) * sd / math.sqrt(n),
        d=d,
        d_low=d_low,
        d_high=d_high,
        d_z=d_z,
        shapiro_w=shapiro_w,
        shapiro_p=shapiro_p,
        wilcoxon_p=_wilcoxon_p(differences),
        outliers=int(beyond(differences, OUTLIER_IQRS).sum()),
        extremes=int(beyond(differences, EXTREME_IQRS).sum()),
    )


def bonferroni(p: np.ndarray) -> np.ndarray:
    return np.minimum(p * len(p), 1)


def benjamini_hochberg(p: np.ndarray) -> np.ndarray:
    return scipy.stats.false_discovery_control(p) if len(p) else p


def _wilcoxon_p(differences: np.ndarray) -> float:
    # Left to choose, SciPy spends seconds on permuting a dozen values with ties.
    is_plain = len(differences) <= 50 and len(np.unique(np.abs(differences[differences != 0]))) == len(differences)
    _, p = scipy.stats.wilcoxon(differences, alternative="greater", method="exact" if is_plain else "asymptotic")
    return float(p)  # pyright: ignore[reportArgumentType]


def _varies(values: np.ndarray) -> bool:
    """By more than rounding: the same light verb added to a noun and taken off again leaves a trace."""
    return len(values) > 1 and bool(np.ptp(values) > 1e-9 * max(np.abs(values).max(), 1e-3))
