"""Makes a command of each operation.

The requests' modules are slow to import, so a command gets its options only once it is the one that is called.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.main import get_command

from lightverb.api.operations import OPERATIONS, Operation
from lightverb.cli.operations.calls import Call
from lightverb.cli.operations.model_options import field_options, parameter
from lightverb.cli.operations.presenters import PRESENTERS
from lightverb.cli.options import (
    CorpusOption,
    ForceOption,
    FormatOption,
    SnapshotOption,
    StrictCommand,
    TableEncodingOption,
    WarehouseOption,
    text,
)

if TYPE_CHECKING:
    from lightverb.analysis.answer import Request

# Takes a `Call`, then any options of its own. One of those with a field's name stands for that field.
Presenter = Callable[..., None]


def add_operations(commands: typer.Typer, group: str) -> None:
    """Those whose commands start with the word `group`, such as `vectors`; with "", those of one word."""
    for operation in OPERATIONS.values():
        own_group, _, name = operation.command_name.rpartition(" ")
        if name and own_group == group:
            add_command(commands, name, operation.summary, operation, PRESENTERS.get(operation.name, _present))


def add_command(
    commands: typer.Typer,
    name: str,
    help: str,
    operation: Operation,
    presenter: Presenter,
    model: Callable[[], type[Request]] | None = None,
) -> None:
    """A command with a `model` of its own does more than its operation, and prints no rows."""

    class Deferred(StrictCommand):
        def make_context(self, *arguments: Any, **named: Any) -> Any:
            alone = typer.Typer(add_completion=False, rich_markup_mode=None)
            callback = _callback(operation, model() if model else operation.handler.model, presenter, not model)
            alone.command(name, cls=StrictCommand, help=help)(callback)
            return get_command(alone).make_context(*arguments, **named)

    commands.command(name, cls=Deferred, help=help)(lambda: None)


def _present(call: Call) -> None:
    call.deliver(call.ask())


def _callback(operation: Operation, model: type[Request], presenter: Presenter, prints_rows: bool) -> Presenter:
    _, *own = signature(presenter, eval_str=True).parameters.values()
    fields = list(field_options(model, {"plots", *(option.name for option in own)}, operation.argument))
    if operation.batch:
        fields = [field.replace(default=None) if field.name == operation.argument else field for field in fields]
    parameters = [
        *([parameter("corpus", CorpusOption, Parameter.empty)] if operation.is_of_corpus else []),
        *(option.replace(kind=Parameter.KEYWORD_ONLY) for option in own),
        *fields,
        *_file_options(operation, model, prints_rows),
        parameter("force", ForceOption, False),
        parameter("snapshot", SnapshotOption),
        parameter("warehouse", WarehouseOption),
    ]
    flags = {field.name: field.default for field in fields if isinstance(field.default, bool)}

    def callback(**options: Any) -> None:
        given = {name: value for name, value in options.items() if value is not None and value is not flags.get(name)}
        presenter(Call(operation, model, given), **{option.name: options[option.name] for option in own})

    callback.__signature__ = Signature(parameters)  # pyright: ignore[reportFunctionMemberAccess]
    callback.__annotations__ = {option.name: option.annotation for option in parameters}
    return callback


def _file_options(operation: Operation, model: type[Request], prints_rows: bool) -> Iterator[Parameter]:
    """What a request holds or an answer gives, the command line keeps in files."""
    from lightverb.analysis.tables.given_table import table_parameters

    def path(name: str, help: str, metavar: str = "FILE", *flags: str) -> Parameter:
        return parameter(name, Annotated[Path | None, text(help, metavar, *flags)])

    if "positive" in model.model_fields:
        yield path("poles", "Your own scale: a table with the columns positive and negative.")
    if operation.batch or table_parameters(model):
        yield parameter("encoding", TableEncodingOption, "utf-8")
    if not prints_rows:
        return
    if operation.batch_handler:
        batch: Any = operation.batch_handler.model
        yield path("file", batch.read_items.__doc__)
    if "plots" in model.model_fields:
        yield path("plot", "Write the plot to this .svg file.")
        yield path("plot_folder", "Write every plot here, as SVG.", "DIR", "--plots")
    if operation.has_figure:
        yield path("plot", "Write the figure to this .svg or .pdf file.")
    yield path("output", "Write .csv, .xlsx, .jsonl or .tex; else print.")
    yield parameter("form", FormatOption, "table")
