"""Puts the commands together. Each imports what it needs when it runs, so that --help is quick."""

from functools import cache
from importlib import import_module
from typing import Annotated

import typer
from typer.core import TyperCommand

from lightverb.api.operations import OPERATIONS
from lightverb.cli.operations.making import add_operations
from lightverb.cli.options import StrictCommand
from lightverb.warehouse.release import RELEASE

# Modules of `commands/`, in the order of --help. None stands for the operations that are in no group.
_UNGROUPED = ("corpora", "sql", "detect", None, "service")
_GROUPS = {"vectors": "spaces", "study": "study", "detector": "detector", "snapshots": "snapshots", "tokens": "tokens"}


def make_app(called: str | None = None) -> typer.Typer:
    """If `called` names a command or a group, it has only that: Typer takes 40 ms to read all their options."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_lightverb)
    if called in _GROUPS:
        app.add_typer(_commands(_GROUPS[called], called), name=called)
        return app
    is_operation = called and any(called == operation.command_name for operation in OPERATIONS.values())
    modules = [None] if is_operation else _UNGROUPED
    commands = [command for module in modules for command in _commands(module, "").registered_commands]
    app.registered_commands = [command for command in commands if command.name == called]
    if not app.registered_commands:
        app.registered_commands = commands
        for group, module in _GROUPS.items():
            app.add_typer(_commands(module, group), name=group)
    return app


@cache
def _commands(module: str | None, group: str) -> typer.Typer:
    commands = import_module(f"lightverb.cli.commands.{module}").commands if module else typer.Typer()
    if group or not module:
        add_operations(commands, group)
    for command in commands.registered_commands:
        assert command.callback
        command.name = command.name or command.callback.__name__
        if command.cls in (None, TyperCommand):
            command.cls = StrictCommand
    return commands


def _print_version(asked: bool) -> None:
    if asked:
        print(f"lightverb {RELEASE}")
        raise typer.Exit


def _lightverb(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the release.")] = False,
) -> None:
    """Corpus statistics for light verb constructions."""
