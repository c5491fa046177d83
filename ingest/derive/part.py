"""Stores one part's positional index and views. They are made from its stored rows, and need no source."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial

from lightverb.analysis.index.indexing import index_recipe, make_index
from lightverb.analysis.index.text import TextPart
from lightverb.analysis.kernels.instances import PartInstances
from lightverb.ingest.derive.scope import Engine, Scope, stored_for
from lightverb.warehouse.language.profile import Profile
from lightverb.warehouse.manifest import Part, StoredFile
from lightverb.warehouse.writer import Destination

_PART_MB = 600


def derive_part(
    part: Part, profile: Profile, inputs: Sequence[StoredFile], destination: Destination, threads: int
) -> Part:
    """`inputs` are the corpus's."""
    if part.table:
        return part
    part = _with_index(part, destination)
    with closing(Engine(destination.scratch, threads, _PART_MB)) as engine:
        scope = Scope(destination, part.derived, engine)
        scope.given = [*inputs, *part.inputs]
        scope.derive(stored_for("part"), PartInstances(partial(TextPart, destination.root, part), scope.paths, profile))
    return part.model_copy(update={"derived": tuple(scope.made)})


def _with_index(part: Part, destination: Destination) -> Part:
    recipe = index_recipe(part)
    if part.index and part.index.recipe == recipe:
        return part
    file = destination.add("token_index", make_index(destination.root, part).write, recipe=recipe, suffix="arrow")
    return part.model_copy(update={"index": file})
