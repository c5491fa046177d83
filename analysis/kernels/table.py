"""The table of kernels: which array code stands in for which view, and for which text of its SQL."""

from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from lightverb.analysis.kernels.cooccurrence import SpaceInputs, count_cells
from lightverb.analysis.kernels.instances import PartInstances
from lightverb.analysis.kernels.noun_space import count_noun_space
from lightverb.analysis.kernels.pair_counts import CorpusInstances
from lightverb.analysis.kernels.ppmi import positive_cells
from lightverb.sql.definitions import Definitions


@dataclass(frozen=True)
class Kernel:
    """Gives the rows of a view quicker than its SQL does. A property test holds the two to the same rows."""

    # Takes the inputs of the view's scope, such as a part or a space.
    run: Callable[[Any], Any]
    # The `sql_fingerprint` that the property test passed with. Any other SQL is run as SQL.
    tested_sql: str
    # Raise it when the kernel is mended. It is part of the recipe, so what the kernel wrote is rebuilt.
    revision: int
    suits: Callable[[Any], bool] = lambda _: True


KERNELS = {
    "part_word_counts": Kernel(PartInstances.part_word_counts, "026bb27a8de8", 1),
    "pattern_links": Kernel(PartInstances.no_pattern_links, "ba465fd14129", 1, PartInstances.is_all_parsed),
    "noun_occurrences": Kernel(PartInstances.noun_occurrences, "34021a23dea3", 1),
    "verb_noun_instances": Kernel(PartInstances.verb_noun_instances, "56d56608b983", 1),
    "gold_instances": Kernel(PartInstances.no_gold_instances, "e8ce268bef12", 1, PartInstances.has_no_gold),
    "pattern_counts": Kernel(CorpusInstances.pattern_counts, "5a7b6b99949a", 1, CorpusInstances.are_all_counts),
    "frame_counts": Kernel(CorpusInstances.frame_counts, "2f52983b3834", 1, CorpusInstances.are_all_counts),
    "cooccurrence_cells": Kernel(count_cells, "4027b565a0a5", 1, SpaceInputs.has_windows),
    "cell_array": Kernel(positive_cells, "00e55cfd64ac", 1, SpaceInputs.has_windows),
    "noun_space_counts": Kernel(count_noun_space, "f30350ba1439", 1),
}


def kernel_for(view: str, definitions: Definitions) -> Kernel | None:
    kernel = KERNELS.get(view)
    return kernel if kernel and kernel.tested_sql == sql_fingerprint(view, definitions) else None


def sql_fingerprint(view: str, definitions: Definitions) -> str:
    """A hash of the view's SELECT and all those under it, stored or not, since a kernel may rely on any of them."""
    selects = [definition.select for definition in definitions.needed_for([view]) if not definition.is_input]
    return sha256("\0".join(selects).encode()).hexdigest()[:12]
