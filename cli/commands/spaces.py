"""`lightverb vectors`: builds, exports, imports and drops vector spaces."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Option

from lightverb.cli.options import (
    ConfigOption,
    CorpusOption,
    JobsOption,
    SnapshotOption,
    SpaceOption,
    WarehouseOption,
    existing_warehouse,
    open_snapshot,
    read_settings,
)
from lightverb.cli.output import say, shown_progress
from lightverb.warehouse.drafts import refuse_to_overwrite
from lightverb.warehouse.errors import LightverbError

if TYPE_CHECKING:
    from lightverb.warehouse.snapshot import Snapshot

commands = typer.Typer(no_args_is_help=True, help="Build, show, score, export and import vector spaces.")

ReplaceOption = Annotated[bool, typer.Option("--replace", help="Replace a space that has this name.")]
BinaryOption = Annotated[bool | None, typer.Option(help="word2vec's binary format; the default for a .bin file.")]


@commands.command()
def build(
    corpus: CorpusOption,
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="similarity, or a name of your own.")] = None,
    space: Annotated[str | None, typer.Option(metavar="NAME", help="The same as NAME.")] = None,
    like: Annotated[str | None, Option(help="The built-in space to start from; else default.")] = None,
    min_count: Annotated[int | None, Option(help="The lowest frequency of a word.")] = None,
    window: Annotated[int | None, Option(help="The positions on either side of a word.")] = None,
    min_sentence_length: Annotated[int | None, Option(help="The fewest cleansed tokens in a sentence.")] = None,
    skip: Annotated[int | None, Option(help="How many of the commonest words the basis passes over.")] = None,
    basis_size: Annotated[int | None, Option(help="The most basis words.")] = None,
    basis: Annotated[Literal["content", "all"] | None, Option(help="Which words the basis takes.")] = None,
    contexts: Annotated[
        Literal["window", "directional", "positional", "dependency"] | None, Option(help="What a dimension is.")
    ] = None,
    weighting: Annotated[Literal["flat", "linear", "harmonic"] | None, Option(help="How distance counts.")] = None,
    smoothing: Annotated[float | None, Option(help="The power of the contexts' counts, such as 0.75.")] = None,
    shrinkage: Annotated[float | None, Option(help="Added to observed and expected counts, such as 0.2.")] = None,
    svd: Annotated[int | None, Option(help="Reduce to this many dimensions.")] = None,
    svd_skip: Annotated[int | None, Option(help="How many of the first singular vectors to leave out.")] = None,
    svd_power: Annotated[float | None, Option(help="The power of the singular values; else 0.5.")] = None,
    svd_unit_length: Annotated[bool | None, Option(help="Scale each reduced vector to length 1.")] = None,
    replace: ReplaceOption = False,
    jobs: JobsOption = None,
    warehouse: WarehouseOption = None,
    config: ConfigOption = None,
) -> None:
    """Build a space. It stays with the corpus, and is built again when the tokens change."""
    options = dict(locals())
    from lightverb.ingest.space_jobs import Place, build_space
    from lightverb.warehouse.spaces import SpaceSettings

    given = {key: options[key] for key in ("like", *SpaceSettings.model_fields) if options[key] is not None}
    name, store = _one_name(name, space), existing_warehouse(warehouse)
    with shown_progress(jobs) as run:
        snapshot = build_space(Place(store, corpus, name, read_settings(config, store), run), given, replace)
    say(_size(snapshot, corpus, name))


@commands.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="In word2vec's or GloVe's format, gzipped or not.")],
    corpus: CorpusOption,
    space: Annotated[str, typer.Option(metavar="NAME", help="A name for the space.")],
    binary: BinaryOption = None,
    limit: Annotated[int | None, typer.Option(min=1, max=10**9, help="Take only the file's first words.")] = None,
    replace: ReplaceOption = False,
    warehouse: WarehouseOption = None,
    config: ConfigOption = None,
) -> None:
    """Add vectors made elsewhere. Their words are lemma_POS, or plain."""
    from lightverb.analysis.vectors.word2vec import is_binary
    from lightverb.ingest.space_jobs import Place, import_space

    store = existing_warehouse(warehouse)
    with shown_progress(None) as run:
        place = Place(store, corpus, space, read_settings(config, store), run)
        snapshot, merged = import_space(place, file, is_binary(file) if binary is None else binary, limit, replace)
    if merged:
        say(f"Words left out as another spelling of the same lemma: {merged:,}.")
    say(_size(snapshot, corpus, space))


@commands.command()
def export(
    file: Annotated[Path, typer.Argument(help="Where to write; .gz compresses.")],
    corpus: CorpusOption,
    space: SpaceOption = None,
    binary: BinaryOption = None,
    force: Annotated[bool, typer.Option("--force", "--replace", help="Overwrite the file if it exists.")] = False,
    snapshot: SnapshotOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Write a space in word2vec's format."""
    from lightverb.analysis.vectors.space import open_space
    from lightverb.analysis.vectors.word2vec import is_binary, write_word2vec
    from lightverb.warehouse.spaces import DEFAULT_SPACE

    refuse_to_overwrite(file, force)
    found = open_space(open_snapshot(warehouse, snapshot), corpus, space or DEFAULT_SPACE)
    with shown_progress(None) as run:
        write_word2vec(found, file, is_binary(file) if binary is None else binary, partial(run.progress, "writing"))
    say(f"Wrote {len(found.words):,} words of {len(found.dimensions):,} dimensions to {file}.")


@commands.command()
def drop(
    corpus: CorpusOption,
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="The space.")] = None,
    space: Annotated[str | None, typer.Option(metavar="NAME", help="The same as NAME.")] = None,
    warehouse: WarehouseOption = None,
    config: ConfigOption = None,
) -> None:
    """Remove a space. Earlier snapshots keep it until they are collected."""
    from lightverb.ingest.space_jobs import Place, drop_space

    name, store = _one_name(name, space), existing_warehouse(warehouse)
    with shown_progress(None) as run:
        snapshot = drop_space(Place(store, corpus, name, read_settings(config, store), run))
    say(f"Dropped {name} from {corpus} in snapshot {snapshot.id}. `lightverb snapshots rollback` brings it back.")


def _one_name(name: str | None, space: str | None) -> str:
    """Every other command says --space, so these take it too."""
    if (chosen := name or space) is None or space not in (None, chosen):
        raise LightverbError("Name one space.")
    return chosen


def _size(snapshot: "Snapshot", corpus: str, name: str) -> str:
    from lightverb.analysis.vectors.space import open_space

    space = open_space(snapshot, corpus, name)
    size = f"{len(space.words):,} words and {len(space.dimensions):,} dimensions"
    return f"The space {name} of {corpus} has {size} in snapshot {snapshot.id}."
