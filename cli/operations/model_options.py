"""A command's options, made from the fields of a request's model, with their descriptions and defaults."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from inspect import Parameter, get_annotations
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from lightverb.analysis.answer import Request

_TYPES = {"string": str, "integer": int, "number": float}
_METAVARS = {
    **dict.fromkeys(("where", "reference_where"), "CONDITION"),
    **dict.fromkeys(("by", "show", "over"), "FIELD"),
    **dict.fromkeys(("corpus", "space", "reference", "beside"), "NAME"),
    **dict.fromkeys(("wordnet", "like"), "SEED"),
    **{"pattern": "REGEX", "pos": "TAG", "bin": "WIDTH", "group": "NAME:CONDITION", "lvc_sim": "SPACE"},
}
_TURNED_OFF = {"basic_only": "--any-verb"}
# These, and all lists of fixed choices, may also be written A,B. Another list's items may hold a comma.
_LISTS_WITH_COMMAS = ("basic_verbs", "verb", "noun", "measure", "wordnet", "like", "pos")


def field_options(model: type[Request], taken: Collection[str], argument: str | None) -> Iterator[Parameter]:
    """The model's own fields come before those that it inherits."""
    for name in dict.fromkeys(name for base in model.__mro__ for name in get_annotations(base)):
        if name in model.model_fields and name not in taken:
            yield _option(name, model.schemas()[name], model.model_fields[name].is_required(), name == argument)


def parameter(name: str, annotation: Any, default: Any = None) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def _option(name: str, field: dict[str, Any], is_required: bool, is_argument: bool) -> Parameter:
    """`field` is a JSON schema. The model checks the value, so that the command refuses what the API does."""
    flag, default, help = f"--{name.replace('_', '-')}", field.get("default"), [field.get("description", "")]
    kinds = [kind for kind in field.get("anyOf", [field]) if kind["type"] != "null"]
    if kinds[0]["type"] == "boolean":
        flags = f"{flag}/{_TURNED_OFF.get(name, f'--no-{flag[2:]}')}" if default else flag
        return parameter(name, Annotated[bool, typer.Option(flags, help=help[0])], default)
    is_list, metavar = kinds[0]["type"] == "array", _METAVARS.get(name)
    kinds = [kinds[0]["items"]] if is_list else kinds
    value: Any = _TYPES[kinds[0]["type"]]
    if kinds[0].get("contentMediaType") == "text/csv":
        value, metavar = Path, "FILE"
    if choices := [choice for kind in kinds for choice in kind.get("enum", [kind.get("const")]) if choice]:
        help.append(f"{'Any' if is_list else 'One'} of {', '.join(choices)}.")
    takes_commas = is_list and (bool(choices) or name in _LISTS_WITH_COMMAS)
    if is_list and not takes_commas and not is_argument:
        help.append("Repeatable.")
    if default not in (None, []):
        help.append(f"[default: {', '.join(default) if is_list else default}]")
    shared: dict[str, Any] = {"help": " ".join(help), "callback": _split_at_commas if takes_commas else None}
    if is_argument:
        option = typer.Argument(**shared)
    else:
        option = typer.Option(flag, metavar=metavar or ("A,B" if takes_commas else None), **shared)
    value = list[value] if is_list else value
    if is_required:
        return parameter(name, Annotated[value, option], Parameter.empty)
    return parameter(name, Annotated[value | None, option])


def _split_at_commas(given: list[str] | None) -> list[str] | None:
    return given and [item.strip() for listed in given for item in listed.split(",")]
