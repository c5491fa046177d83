"""The views and macros that a query can name, with their comments."""

from typing import Any

from lightverb.sql.definitions import Definitions
from lightverb.warehouse.query.catalog import connect, create_view, public_names
from lightverb.warehouse.query.guard import check_definition
from lightverb.warehouse.query.statements import create_empty
from lightverb.warehouse.snapshot import Snapshot


def describe_views(snapshot: Snapshot) -> list[dict[str, Any]]:
    """A macro has `parameters` in place of `columns`."""

    def load() -> list[dict[str, Any]]:
        columns = _columns(snapshot, snapshot.definitions)
        return [
            {
                "name": definition.name,
                "layer": definition.layer,
                "description": definition.description,
                "parameters": definition.arguments,
                "columns": columns.get(definition.name, []),
            }
            for definition in map(snapshot.definitions.__getitem__, sorted(public_names(snapshot.definitions)))
        ]

    return snapshot.once("schema", load)


def _columns(snapshot: Snapshot, definitions: Definitions) -> dict[str, list[tuple[str, str, str]]]:
    """Every view is made as one with no rows, so that no file is read and each SELECT is planned once."""
    views, columns = [name for name in public_names(definitions) if not definitions[name].arguments], {}
    with connect(snapshot, [], threads=1) as connection:
        for definition in definitions.needed_for(views):
            if definition.arguments:
                create_view(connection, definition, definitions, {})
                continue
            check_definition(connection, definition, definitions)
            view = connection.execute(create_empty(definition)).table(definition.name)
            typed = zip(view.columns, view.types, strict=True)
            columns[definition.name] = [(name, str(kind), definition.comments.get(name, "")) for name, kind in typed]
    return columns
