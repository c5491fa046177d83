"""The runs that add a vector space to a corpus or drop one."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa

from lightverb.analysis.vectors.word2vec import read_word2vec
from lightverb.analysis.words import WORD_TAGS
from lightverb.ingest.derive.space import store_array
from lightverb.ingest.derive.views import derive
from lightverb.ingest.jobs import publish, running, storage_faults
from lightverb.ingest.workers.run import Run, RunOptions
from lightverb.warehouse.errors import LightverbError, NotFound
from lightverb.warehouse.files.checksums import sha256_of
from lightverb.warehouse.language.folding import fold_all
from lightverb.warehouse.manifest import NAME_PATTERN, Corpus
from lightverb.warehouse.runs import logged_run
from lightverb.warehouse.settings import Settings
from lightverb.warehouse.snapshot import Snapshot
from lightverb.warehouse.spaces import BUILT_IN_SPACES, PRESETS, SVD_SETTINGS, ImportedSpace, SpaceSettings, over_preset
from lightverb.warehouse.store import Warehouse
from lightverb.warehouse.validation import choices, validated


class Place(NamedTuple):
    """Which space a run is about."""

    warehouse: Warehouse
    corpus: str
    space: str
    settings: Settings = Settings()
    options: RunOptions | None = None


def build_space(place: Place, given: dict[str, Any], replace: bool = False) -> Snapshot:
    """`given` are its settings. Without any, it is the space that lightverb.toml or the release has by that name."""
    name = place.space
    if given and name in place.settings.spaces:
        raise LightverbError(f"lightverb.toml sets {name!r}, and a sync would undo this. Change it there.")
    if given and name in PRESETS:
        raise LightverbError(f"{name!r} is built in. Give your space another name, with --like {name}.")

    def change(corpus: Corpus, run: Run) -> Corpus:
        try:
            wanted = validated(SpaceSettings, over_preset(name, given)) if given else None
        except ValueError as error:
            raise LightverbError(str(error)) from None
        known = {**PRESETS, **corpus.spaces, **(PRESETS if replace else {}), **place.settings.spaces}
        if not (wanted := wanted or known.get(name)):
            raise NotFound(f"Give {name!r} settings, such as --window 2, or name a known space. {choices(name, known)}")
        if given and corpus.all_spaces.get(name, wanted) != wanted:
            _refuse_taken(place, replace)
        if not wanted.svd and given.keys() & (SVD_SETTINGS - {"svd"}):
            raise LightverbError("The --svd-… options shape an SVD. Give --svd too.")
        if wanted.contexts == "dependency" and not _is_parsed(run, place.corpus):
            raise LightverbError(f"Dependency contexts need a parse, and {place.corpus!r} has none. See --pipeline.")
        changed = {"spaces": {**corpus.spaces, name: wanted}, "imported_spaces": _less(corpus.imported_spaces, name)}
        if name not in place.settings.spaces and wanted != corpus.spaces.get(name):
            changed["space_files"] = _less(corpus.space_files, name)
        return derive(place.corpus, corpus.model_copy(update=changed), None, run)

    return _change(place, "vectors build", change)


def import_space(
    place: Place, path: Path, binary: bool, limit: int | None = None, replace: bool = False
) -> tuple[Snapshot, int]:
    """Also gives the number of words left out because they fold to another's spelling."""
    name, merged = place.space, 0
    if name in PRESETS or name in place.settings.spaces:
        raise LightverbError(f"{name!r} is built in, or set in lightverb.toml. Give the imported space another name.")

    def change(corpus: Corpus, run: Run) -> Corpus:
        nonlocal merged
        if name in corpus.all_spaces:
            _refuse_taken(place, replace)
        written, matrix = read_word2vec(path, binary, limit, partial(run.options.progress, f"reading {path.name}"))
        words, tagged = _folded(written, corpus)
        merged = len(written) - words.height
        store = partial(store_array, run.writer.destination(place.corpus), name)
        files = (
            store("imported_word_array", pa.table({"word": words["word"].to_arrow().cast(pa.large_string())})),
            store("dense_array", pa.table({"value": np.ravel(matrix[words["row"].to_numpy()])})),
        )
        imported = ImportedSpace(file=path.name, sha256=sha256_of(path), tagged=tagged, limit=limit)
        corpus = _without(corpus, name)
        changed = {"imported_spaces": {**corpus.imported_spaces, name: imported}, "files": (*corpus.files, *files)}
        return corpus.model_copy(update=changed)

    snapshot = _change(place, "vectors import", change)
    return snapshot, merged


def drop_space(place: Place) -> Snapshot:
    """Earlier snapshots still hold it, until they are collected."""
    name = place.space
    if name in BUILT_IN_SPACES:
        raise LightverbError(f"Every corpus has {name!r}, so it cannot be dropped.")
    if name in place.settings.spaces:
        raise LightverbError(f"lightverb.toml sets {name!r}, and a sync would build it again. Remove it there first.")

    def change(corpus: Corpus, _run: Run) -> Corpus:
        if name not in corpus.all_spaces:
            raise NotFound(f"{place.corpus!r} has no space {name!r}. {choices(name, corpus.all_spaces)}")
        return _without(corpus, name)

    return _change(place, "vectors drop", change)


def _change(place: Place, command: str, change: Callable[[Corpus, Run], Corpus]) -> Snapshot:
    if not re.fullmatch(NAME_PATTERN, place.space):
        raise LightverbError(
            f"{place.space!r} cannot name a space. Use a letter or digit, then up to 63 of those, '_', '.' and '-'."
        )
    if not place.warehouse.snapshot().corpus(place.corpus).has_tokens:
        raise NotFound(f"{place.corpus!r} was loaded from counts and has no tokens, so it has no spaces.")
    with (
        running(place.warehouse, place.settings, place.options) as run,
        logged_run(place.warehouse.root, run.writer.id, command, place.corpus) as row,
        storage_faults(),
    ):
        run.corpora[place.corpus] = change(run.writer.previous.corpus(place.corpus), run)
        snapshot = publish(run)
        row.update(status="unchanged" if snapshot.id == run.writer.previous.id else "published", snapshot=snapshot.id)
    return snapshot


def _refuse_taken(place: Place, replace: bool) -> None:
    if not replace:
        raise LightverbError(f"{place.corpus!r} already has a space {place.space!r}. Say --replace, or rename yours.")


def _is_parsed(run: Run, corpus: str) -> bool:
    return bool(run.writer.previous.table(corpus, "corpora")["parsed_sentences"][0].as_py())


def _less(spaces: dict[str, Any], name: str) -> dict[str, Any]:
    return {other: space for other, space in spaces.items() if other != name}


def _without(corpus: Corpus, name: str) -> Corpus:
    kept = {key: _less(getattr(corpus, key), name) for key in ("spaces", "space_files", "imported_spaces")}
    return corpus.model_copy(update=kept | {"files": tuple(file for file in corpus.files if file.space != name)})


def _folded(written: Sequence[str], corpus: Corpus) -> tuple[pl.DataFrame, bool]:
    """Each `word` as queries spell it, in order, with its `row`; and whether the words are lemma_POS."""
    parts = [word.rpartition("_") for word in written]
    tags = [WORD_TAGS.get(tag) if lemma else None for lemma, _, tag in parts]
    # Malcolm_X alone does not make a file tagged.
    tagged = 2 * sum(tag is not None for tag in tags) > len(tags)
    tags = tags if tagged else [None] * len(tags)
    lemmas = [part[0] if tag else word for word, part, tag in zip(written, parts, tags, strict=True)]
    columns = {"lemma": lemmas, "folded": fold_all(lemmas, tags, corpus.profile.words), "pos": tags}
    words = pl.DataFrame(columns, dict.fromkeys(columns, pl.String)).with_row_index("row")
    # Of May and may, the second is the lemma; of Paris and PARIS, the first is the commoner.
    return (
        words.with_columns(word=pl.concat_str("folded", "pos", separator="_", ignore_nulls=True))
        .sort("word", pl.col("lemma") != pl.col("folded"), "row")
        .unique("word", keep="first", maintain_order=True)
    ), tagged
