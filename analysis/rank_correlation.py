"""Spearman's correlation of two arrays."""

import numpy as np


def rank_correlation(first: np.ndarray, second: np.ndarray) -> float | None:
    """None for under three values, or where either side is constant or has a NaN."""
    if len(first) < 3 or not (first.min() < first.max() and second.min() < second.max()):
        return None
    return float(np.corrcoef(_ranks(first), _ranks(second))[0, 1])


def _ranks(values: np.ndarray) -> np.ndarray:
    """Ties share their mean rank. SciPy's own would take half a second to import."""
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right") + 1) / 2
