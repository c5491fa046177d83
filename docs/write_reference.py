"""Writes docs/reference/, api/methods.pyi and cli/help.txt. `make reference` runs it, and a test checks the result."""

import inspect
import json
import re
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from typer.main import get_command

from lightverb.api.methods import RUN_OPTIONS, WarehouseMethods
from lightverb.api.operations import OPERATIONS, Operation
from lightverb.cli.app import make_app
from lightverb.cli.written_help import SEPARATOR, WIDTH
from lightverb.ingest.commands import ingest_corpus, sync_corpora
from lightverb.warehouse.query.schema import describe_views
from lightverb.warehouse.settings import Settings
from lightverb.warehouse.store import NO_SNAPSHOT, Warehouse

ROOT = Path(__file__).parent.parent
MADE = "`make reference` writes this from the code."
Schema = dict[str, Any]

_PYTHON_TYPES = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "object": "Any"}
_PLAIN_TYPES = {"string": "text", "integer": "whole number", "boolean": "true or false"}


def written() -> dict[str, str]:
    """The text of each file, by its path."""
    pages = {"operations": operations_page, "commands": commands_page, "settings": settings_page, "sql": sql_page}
    files = {f"docs/reference/{name}.md": "\n\n".join(page()) + "\n" for name, page in pages.items()}
    return files | {"api/methods.pyi": "\n".join(stub()), "cli/help.txt": SEPARATOR.join(helps()) + "\n"}


def operations_page() -> Iterator[str]:
    yield "# Operations"
    yield (
        "Each operation is a Python method, a route and a command, with the same parameters. On the command line "
        f"`min_frequency` is `--min-frequency`. A route that takes GET also takes its parameters as JSON in a POST. "
        f"{MADE}"
    )
    for operation in OPERATIONS.values():
        route = f"{'GET' if operation.takes_get else 'POST'} {operation.path.replace('<corpus>', '{corpus}')}"
        names = {
            "Python": f"{'corpus' if operation.is_of_corpus else 'client'}.{operation.name}()",
            "HTTP": route,
            "Command": operation.command_name and f"lightverb {operation.command_name}",
        }
        yield f"## {operation.name}"
        yield " ".join((inspect.getdoc(operation.handler.function) or "").split())
        yield "\n".join(f"- {interface}: `{name}`" for interface, name in names.items() if name)
        if fields := _fields(operation):
            yield _table(("Parameter", "Takes", "Default", "Meaning"), (_row(*field) for field in fields))


def commands_page() -> Iterator[str]:
    yield "# Commands"
    yield (
        "These commands change a warehouse, run a service or work on files. The others are the "
        f"[operations](operations.md), whose `--help` also shows their options for files. {MADE}"
    )
    of_operations = {f"lightverb {operation.command_name}" for operation in OPERATIONS.values()}
    for name, command in _commands(get_command(make_app()), "lightverb"):
        if name not in of_operations:
            command = command.make_context(name, [], resilient_parsing=True).command
            yield f"## {name}"
            yield " ".join(command.help.split())
            yield _table(("Option", "Default", "Meaning"), map(_option_row, command.params))


def helps() -> Iterator[str]:
    for name, command in _commands(get_command(make_app()), "lightverb"):
        # A command whose options come from a model has none until it is called.
        if not command.params:
            yield command.make_context(name, [], resilient_parsing=True, terminal_width=WIDTH).get_help()


def settings_page() -> Iterator[str]:
    schema = Settings.model_json_schema()
    yield "# Settings"
    yield (
        "Settings are read from the file that `--config` or `LIGHTVERB_CONFIG` names. Without those, lightverb.toml is "
        "looked for in the working folder, and then in the warehouse. A relative path in the file starts from the "
        f"file's own folder. {MADE}"
    )
    sections = {
        "At the top": schema,
        "`[corpora.NAME]`": schema["$defs"]["CorpusSettings"],
        "Each of a corpus's `sources`": schema["$defs"]["SourceSettings"],
        "`[drop_folder]`": schema["$defs"]["DropFolderSettings"],
        "`[server]`": schema["$defs"]["ServerSettings"],
    }
    for title, section in sections.items():
        rows = (_row(name, field, name in section.get("required", ())) for name, field in section["properties"].items())
        yield f"## {title}"
        yield _table(("Setting", "Takes", "Default", "Meaning"), rows)


def sql_page() -> Iterator[str]:
    yield "# Views and macros"
    yield f"These are the names that [a query](../guides/sql.md) can read. {MADE}"
    for view in describe_views(Warehouse(ROOT).open(NO_SNAPSHOT)):
        yield f"## {view['name']}"
        if view["parameters"]:
            yield f"`{view['name']}({', '.join(view['parameters'])})`"
        yield " ".join(view["description"].split())
        if view["columns"]:
            yield _table(("Column", "Type", "Meaning"), ((f"`{name}`", *rest) for name, *rest in view["columns"]))


def stub() -> Iterator[str]:
    yield textwrap.dedent(f"""\
        # {MADE}
        # ruff: noqa
        # fmt: off
        from collections.abc import Iterable, Mapping
        from typing import Any, Literal

        from lightverb.analysis.answer import Answer
        from lightverb.ingest.report import Report
        from lightverb.ingest.sync import Synced

        RUN_OPTIONS: tuple[str, ...]
        """)
    yield "class WarehouseMethods:"
    for name, function, result in (("ingest", ingest_corpus, "Report"), ("sync", sync_corpora, "list[Synced]")):
        given = [key for key in inspect.signature(function).parameters if key not in ("warehouse", "options")]
        first = "paths" if "paths" in given else "corpus"
        others = [f"{key}: Any = ..." for key in (*given, *RUN_OPTIONS) if key not in (first, "corpus")]
        parameters = [f"{first}: Any = ...", "*", *(["corpus: str"] if first == "paths" else []), *others]
        yield _definition(name, parameters, result, getattr(WarehouseMethods, name).__doc__)
    yield from (_method(operation) for operation in OPERATIONS.values() if not operation.is_of_corpus)
    yield "class CorpusMethods:"
    yield from (_method(operation) for operation in OPERATIONS.values() if operation.is_of_corpus)


def _method(operation: Operation) -> str:
    typed = {
        name: f"{name}: {_python_type(field)}{'' if is_required and not operation.batch else ' = ...'}"
        for name, field, is_required in _fields(operation)
    }
    first = [typed.pop(operation.argument)] if operation.argument else []
    parameters = [*first, *(["*", *typed.values()] if typed else [])]
    return _definition(operation.name, parameters, "Answer", inspect.getdoc(operation.handler.function) or "")


def _definition(name: str, parameters: list[str], result: str, summary: str) -> str:
    listed = "".join(f"        {parameter},\n" for parameter in ("self", *parameters))
    return f'    def {name}(\n{listed}    ) -> {result}:\n        """{" ".join(summary.split())}"""\n'


def _fields(operation: Operation) -> list[tuple[str, Schema, bool]]:
    """Each parameter's name and schema, and whether it is required."""
    schema = operation.handler.model.model_json_schema()
    fields = [(name, field, name in schema.get("required", ())) for name, field in schema["properties"].items()]
    if operation.batch_handler:
        fields.append(("items", operation.batch_handler.model.model_json_schema()["properties"]["items"], False))
    return fields


def _kinds(field: Schema) -> list[Schema]:
    return [kind for kind in field.get("anyOf", [field]) if kind.get("type") != "null"]


def _choices(kind: Schema) -> list[Any]:
    return kind.get("enum") or ([kind["const"]] if "const" in kind else [])


def _python_type(field: Schema) -> str:
    names = []
    for kind in _kinds(field):
        if kind.get("type") == "array":
            names += [item := _python_type(kind["items"]), f"Iterable[{item}]"]
        elif _choices(kind):
            names.append(f"Literal{json.dumps(_choices(kind))}")
        else:
            names.append("Any" if "contentMediaType" in kind else _PYTHON_TYPES.get(kind.get("type", ""), "Any"))
    is_optional = any(kind.get("type") == "null" for kind in field.get("anyOf", ()))
    return "Any" if "Any" in names else " | ".join([*dict.fromkeys(names), *(["None"] if is_optional else [])])


def _plain_type(field: Schema) -> str:
    names = []
    for kind in _kinds(field):
        if kind.get("type") == "array":
            is_mixed = len(_kinds(kind["items"])) > 2
            names.append("a list of values" if is_mixed else f"a list of: {_plain_type(kind['items'])}")
        elif _choices(kind):
            names.append(", ".join(f"`{choice}`" for choice in _choices(kind)))
        else:
            name = kind.get("type", "object")
            names.append("a table" if "contentMediaType" in kind else _PLAIN_TYPES.get(name, name))
    return " or ".join(dict.fromkeys(names))


def _row(name: str, field: Schema, is_required: bool) -> tuple[str, ...]:
    default = "required" if is_required else _shown(field.get("default"))
    return f"`{name}`", _plain_type(field), default, field.get("description", "")


def _option_row(option: Any) -> tuple[str, ...]:
    is_argument = option.param_type_name == "argument"
    names = [option.name.upper()] if is_argument else [*option.opts, *option.secondary_opts]
    default = "required" if option.required else _shown(option.default or None)
    taken = option.type_descriptor.annotation
    choices = get_args(taken) if get_origin(taken) is Literal else ()
    meaning = option.help
    if any(choice not in meaning for choice in choices):
        meaning += f" One of {', '.join(f'`{choice}`' for choice in choices)}."
    return ", ".join(f"`{name}`" for name in names), default, meaning


def _shown(default: Any) -> str:
    return "" if default in (None, []) or isinstance(default, dict) else f"`{json.dumps(default).strip(chr(34))}`"


def _commands(command: Any, name: str) -> Iterator[tuple[str, Any]]:
    if not hasattr(command, "commands"):
        yield name, command
    for own, inner in getattr(command, "commands", {}).items():
        yield from _commands(inner, f"{name} {own}")


def _table(header: tuple[str, ...], rows: Iterable[Iterable[str]]) -> str:
    def line(cells: Iterable[str]) -> str:
        return "| " + " | ".join(re.sub(r"[|<]", r"\\\g<0>", cell) for cell in cells) + " |"

    return "\n".join([line(header), "|" + "---|" * len(header), *map(line, rows)])


if __name__ == "__main__":
    for path, text in written().items():
        (ROOT / path).parent.mkdir(exist_ok=True)
        (ROOT / path).write_text(text, "utf-8")
