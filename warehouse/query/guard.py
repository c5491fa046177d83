"""Refuses SQL that does anything but read the views.

DuckDB's own settings are not enough: a COPY inside a WITH is typed as a SELECT, and may overwrite any file that
the connection may read. So the parse tree is walked against an allow-list.
"""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Any

from lightverb.sql.definitions import Definition, Definitions, shipped
from lightverb.warehouse.errors import LightverbError, Unavailable

if TYPE_CHECKING:
    import duckdb

_QUERY_NODES = {"SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE", "CTE_NODE"}
_TABLE_FUNCTIONS = {
    *("range", "generate_series", "unnest", "json_each", "json_tree"),
    *(
        "duckdb_views",
        "duckdb_tables",
        "duckdb_columns",
        "duckdb_functions",
        "duckdb_types",
        "duckdb_keywords",
    ),
}
# These take SQL as a string, which the walk cannot see into, or tell about the machine.
_REFUSED_FUNCTIONS = {"json_serialize_plan", "current_setting", "getenv", "write_log"}
_ELSEWHERE = "For anything else, `lightverb views FILE` opens the same views in your own DuckDB."


def check_query(connection: duckdb.DuckDBPyConnection, sql: str, definitions: Definitions) -> None:
    # The suffix keeps a stored macro from vouching for one of DuckDB's own functions.
    macros = {name for name in definitions if name.endswith("_with")}
    for node in _nodes(_parse(connection, sql)):
        _check_node(node, macros)
        if _shows_settings(node, definitions):
            raise LightverbError("DuckDB's settings are not available here. `SHOW TABLES` lists the views.")


def check_definition(connection: duckdb.DuckDBPyConnection, definition: Definition, definitions: Definitions) -> None:
    """A warehouse may come from anyone, so the SQL that it stores is held to the rules of a query."""
    if definition == shipped().get(definition.name):
        return
    try:
        check_query(connection, definition.select, definitions)
    except LightverbError as error:
        raise Unavailable(f"The snapshot's own SQL for {definition.name} is refused. {error}") from None


def _parse(connection: duckdb.DuckDBPyConnection, sql: str) -> dict[str, Any]:
    if "\0" in sql:
        raise LightverbError("The SQL holds a NUL character.")
    try:
        tree = json.loads(connection.execute("SELECT json_serialize_sql(?)", [sql]).fetchall()[0][0])
    except RecursionError:
        raise LightverbError("The query is nested too deeply.") from None
    if tree["error"] and tree["error_type"] != "not implemented":
        raise LightverbError(f"The SQL does not parse: {tree['error_message']}")
    if tree["error"] or len(tree["statements"]) != 1:
        raise LightverbError(
            f"Send one SELECT, FROM, DESCRIBE, SHOW or SUMMARIZE; PIVOT needs its IN list. {_ELSEWHERE}"
        )
    return tree["statements"][0]


def _nodes(tree: Any) -> Iterator[dict[str, Any]]:
    pending = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, dict):
            yield node
            pending.extend(node.values())
        elif isinstance(node, list):
            pending.extend(node)


def _shows_settings(node: dict[str, Any], views: Collection[str]) -> bool:
    """Settings name the machine's folders. SHOW gives a setting when its word is no view."""
    name = node.get("table_name", "").lower()
    return name == "pg_settings" or (node.get("show_type") == "SHOW" and name not in ("", *views))


def _check_node(node: dict[str, Any], macros: Collection[str]) -> None:
    kind = node.get("type")
    if "cte_map" in node and kind not in _QUERY_NODES:
        raise LightverbError(f"The query may only read. {_ELSEWHERE}")
    if kind == "TABLE_FUNCTION":
        name = node["function"].get("function_name", "").lower()
        if name not in _TABLE_FUNCTIONS and name not in macros:
            raise LightverbError(f"The table function {name} is not available here. {_ELSEWHERE}")
    if kind == "BASE_TABLE" and not re.fullmatch(r"[\w ]+", node["table_name"]):
        raise LightverbError(f"The query may read the views, not files. {_ELSEWHERE}")
    if node.get("function_name", "").lower() in _REFUSED_FUNCTIONS:
        raise LightverbError(f"The function {node['function_name']} is not available here.")
