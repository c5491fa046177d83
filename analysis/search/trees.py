"""Runs a dependency query over a part, from the dependents up."""

import numpy as np

from lightverb.analysis.arrays import distinct, ranges
from lightverb.analysis.cql.query_tree import Tree
from lightverb.analysis.search.tester import Tester
from lightverb.warehouse.deadline import check_time
from lightverb.warehouse.errors import TooLarge

# The tokens of all matches in one part. Several loose dependents match in every order, and so multiply.
_MOST_HELD = 2**25


def find_trees(tree: Tree, tester: Tester, allowed: np.ndarray | None) -> np.ndarray:
    """A row for each of `tree.words()`, and a column for each set of tokens that they match, in order.

    `allowed` has a flag a sentence.
    """
    part = tester.part
    rarest = min((word.head for word in tree.words()), key=tester.most)
    sentences = distinct(part.sentence_of(tester.tokens(rarest)))[0]
    if allowed is not None:
        sentences = sentences[allowed[sentences]]
    words = _matches(tree, tester, ranges(part.starts[sentences], part.starts[sentences + 1]))
    ordered = np.sort(words, axis=0)
    order = np.lexsort([*words[::-1], *ordered[::-1], ordered[-1], ordered[0]])
    return words[:, order[np.diff(ordered[:, order], prepend=-1).any(axis=0)]]


def _matches(tree: Tree, tester: Tester, among: np.ndarray) -> np.ndarray:
    def attached(dependent: Tree) -> tuple[np.ndarray, np.ndarray]:
        """Its matches in the order of their heads, and those heads."""
        found = _matches(dependent, tester, among)
        to_head = tester.part.heads_at(found[0])
        found, heads = found[:, to_head != 0], (found[0] + to_head)[to_head != 0]
        order = np.argsort(heads, kind="stable")
        return found[:, order], heads[order]

    check_time()
    words = among[tester.passes(tree.head, among)][np.newaxis]
    for dependent in tree.absent:
        words = words[:, ~np.isin(words[0], attached(dependent)[1])]
    siblings: list[int] = []
    for dependent in tree.dependents:
        found, heads = attached(dependent)
        first, last = heads.searchsorted(words[0]), heads.searchsorted(words[0], "right")
        if (last - first).sum() * (len(words) + len(found)) > _MOST_HELD:
            raise TooLarge("The dependents of this query match in too many ways. Name their relations or words.")
        row = len(words)
        words = np.vstack([words.repeat(last - first, axis=1), found[:, ranges(first, last)]])
        words = words[:, (words[siblings] != words[row]).all(axis=0)]
        siblings.append(row)
    return words
