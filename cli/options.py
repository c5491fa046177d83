"""The options that many commands share, and what they open."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer.core import TyperCommand

if TYPE_CHECKING:
    from lightverb.warehouse.read_options import ReadOptions
    from lightverb.warehouse.settings import Settings
    from lightverb.warehouse.snapshot import Snapshot
    from lightverb.warehouse.store import Warehouse

OutputFormat = Literal["table", "csv", "json"]


class StrictCommand(TyperCommand):
    """Refuses an option that is given twice and is no list, where Typer would silently keep the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        *_, as_given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(as_given).items():
            if times > 1 and not option.multiple:
                ctx.fail(f"Give {' or '.join([*option.opts, *option.secondary_opts])} once.")
        return super().parse_args(ctx, args)


def text(help: str, metavar: str, *names: str) -> Any:
    return typer.Option(*names, help=help, metavar=metavar)


WarehouseOption = Annotated[
    Path | None,
    typer.Option("--warehouse", metavar="DIR", help="The warehouse; else LIGHTVERB_WAREHOUSE, else your data folder."),
]
ConfigOption = Annotated[
    Path | None,
    typer.Option(
        "--config",
        metavar="FILE",
        help="The settings; else LIGHTVERB_CONFIG, else lightverb.toml here or in the warehouse.",
    ),
]
SnapshotOption = Annotated[
    str | None,
    typer.Option("--snapshot", metavar="ID", help="A snapshot's id or pin; by default the current one."),
]
FormatOption = Annotated[OutputFormat, typer.Option("--format", case_sensitive=False, help="How rows are printed.")]
CorpusOption = Annotated[str, typer.Option("--corpus", metavar="NAME", help="The corpus.")]
SpaceOption = Annotated[str | None, typer.Option("--space", metavar="NAME", help="The vector space; else `default`.")]
JobsOption = Annotated[int | None, typer.Option("--jobs", min=1, max=1024, help="How many cores to use; else all.")]
MemoryOption = Annotated[
    int | None, typer.Option("--memory-limit-mb", min=1200, help="Spill to disk past this; else up to half the memory.")
]
ClusterOption = Annotated[
    str | None, typer.Option("--cluster", metavar="ADDRESS", help="A Dask scheduler whose workers do the work.")
]
TagsetOption = Annotated[str | None, text("The tag set: a built-in name or a file.", "NAME")]
EncodingOption = Annotated[str | None, text("The files' encoding; else UTF-8.", "NAME")]
ColumnsOption = Annotated[str | None, text("A vertical file's columns, such as word,tag,lemma.", "LIST")]
ForceOption = Annotated[bool, typer.Option("--force", help="Overwrite files that exist.")]
TableEncodingOption = Annotated[str, typer.Option(help="The encoding of the tables.")]


def open_warehouse(folder: Path | None) -> Warehouse:
    from lightverb.warehouse.store import Warehouse, find_warehouse

    return Warehouse(find_warehouse(folder))


def existing_warehouse(folder: Path | None) -> Warehouse:
    return open_warehouse(folder).existing()


def open_snapshot(folder: Path | None, name: str | None) -> Snapshot:
    return existing_warehouse(folder).snapshot(name)


def read_settings(config: Path | None, warehouse: Warehouse) -> Settings:
    from lightverb.warehouse.settings import find_settings, load_settings

    return load_settings(find_settings(config, warehouse.root))


def reading(**given: Any) -> ReadOptions:
    from lightverb.warehouse.read_options import ReadOptions
    from lightverb.warehouse.validation import validated

    return validated(ReadOptions, {name: value for name, value in given.items() if value})
