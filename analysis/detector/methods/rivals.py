"""How candidates that compete for a word stand to each other."""

import numpy as np

# The score that a candidate with no rival leads.
_NO_RIVAL = -9.0


def leads(tokens: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """By how much each candidate beats the best other one for the same token."""
    order = np.lexsort((-scores, tokens))
    ranked, is_best = scores[order], np.diff(tokens[order], prepend=-1) != 0
    best = ranked[is_best][np.cumsum(is_best) - 1]
    runner_up = np.where(np.append(is_best[1:], True), _NO_RIVAL, np.append(ranked[1:], 0))[: len(order)]
    leads = np.empty(len(order))
    leads[order] = ranked - np.where(is_best, runner_up, best)
    return leads
