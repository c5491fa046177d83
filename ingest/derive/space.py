"""Stores the views and arrays of one vector space."""

from functools import partial

import pyarrow as pa
from threadpoolctl import threadpool_limits

from lightverb.analysis.kernels.cooccurrence import EarlierCounts, SpaceInputs
from lightverb.analysis.vectors import reduction
from lightverb.analysis.vectors.space import sparse_matrix
from lightverb.ingest.derive.scope import Scope, stored_for, write_array
from lightverb.ingest.workers.run import Progress, Run
from lightverb.warehouse.files.checksums import digest
from lightverb.warehouse.files.integrity import checked_path
from lightverb.warehouse.manifest import Corpus, StoredFile
from lightverb.warehouse.snapshot import read_array
from lightverb.warehouse.spaces import SVD_SETTINGS
from lightverb.warehouse.writer import Destination


def derive_space(space: str, corpus: Corpus, scope: Scope, run: Run, memory_mb: int) -> list[StoredFile]:
    settings = corpus.spaces[space]
    renamed = {"space": space, "window_size": settings.window, "basis_words": settings.basis}
    scope.add_input("spaces", renamed | settings.model_dump(exclude=SVD_SETTINGS))
    scope.add_input("space_reductions", {"space": space, "svd": settings.svd})
    earlier = partial(_earlier_counts, scope, run.corpora.get(scope.destination.corpus))
    root, scratch = scope.destination.root, scope.destination.scratch
    inputs = SpaceInputs(
        settings, root, corpus.text_parts, scope.paths, scope.select, run.map, earlier, scratch, memory_mb
    )
    scope.derive([view for view in stored_for("space") if settings.has_slots or view != "context_array"], inputs)
    if settings.svd:
        scope.made.append(_reduced(space, corpus, scope, run.options.progress))
    return scope.made


def store_array(destination: Destination, space: str, view: str, table: pa.Table, recipe: str = "") -> StoredFile:
    return destination.add(view, partial(write_array, table), recipe=recipe, space=space, suffix="arrow")


def _earlier_counts(scope: Scope, previous: Corpus | None) -> EarlierCounts | None:
    """A file that was found damaged is no longer among those of `previous`, whose recipe then differs."""
    if previous is None:
        return None
    then = scope.on(list(previous.served_files()))
    settings_then, settings_now = (
        {f.sha256 for f in files if f.view == "spaces"} for files in (then.given, scope.made)
    )
    if settings_then != settings_now or not (cells := then.kernel_made("cooccurrence_cells")):
        return None
    path = checked_path(scope.destination.root, cells)
    return EarlierCounts(path, previous.text_parts, partial(then.select, "space_words"))


def _reduced(space: str, corpus: Corpus, scope: Scope, progress: Progress) -> StoredFile:
    settings, made = corpus.spaces[space], {file.view: file for file in scope.made}
    sources = made["vocabulary_array"], made["cell_array"]
    recipe = digest(reduction.VERSION, settings.model_dump(include=SVD_SETTINGS), [file.sha256 for file in sources])
    for file in corpus.files:
        if (file.space, file.recipe) == (space, recipe):
            return file
    words, cells = (read_array(checked_path(scope.destination.root, file)) for file in sources)
    matrix = sparse_matrix(cells, words.num_rows, int(cells["dimension"].to_numpy().max(initial=0)) + 1)
    # BLAS's threads wait by spinning, which on a busy machine makes this ten times slower than one thread.
    with threadpool_limits(1, "blas"):
        progress(f"{scope.destination.corpus}: SVD of {space}", 0, 1)
        vectors = reduction.reduce(matrix, settings)
    return store_array(scope.destination, space, "dense_array", pa.table({"value": vectors.ravel()}), recipe)
