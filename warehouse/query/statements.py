"""The statements that define views. This DDL is the only SQL that Python puts together."""

import glob
from collections.abc import Mapping, Sequence
from pathlib import Path

from lightverb.sql.definitions import Definition

EMPTY_SCHEMA = "no_rows"


def create(definition: Definition, paths: Sequence[Path] | None, is_listed: bool = False) -> str:
    """With `paths` the view reads those; without, it runs its SELECT.

    Only if it `is_listed` does DuckDB's catalog know its columns, which takes as long as planning a query of it.
    """
    name, select = _quoted(definition.name), definition.select
    if not paths and (arguments := definition.names("function")):
        return f"CREATE OR REPLACE MACRO {name}({', '.join(arguments)}) AS {select.removeprefix('SELECT')}"
    if not paths and (parameters := definition.names("parameters")):
        return f"CREATE OR REPLACE MACRO {name}({', '.join(f'{p} := NULL' for p in parameters)}) AS TABLE {select}"
    binding = "" if is_listed else "WITH (DEFER_BINDING) "
    return f"CREATE OR REPLACE VIEW {name} {binding}AS {_reading(definition, paths) if paths else select}"


def create_empty(definition: Definition) -> str:
    """A view with the SELECT's columns and no rows, so that what reads it need not plan that SELECT again."""
    view, table = _quoted(definition.name), f"{EMPTY_SCHEMA}.{_quoted(definition.name)}"
    made = f"CREATE TABLE {table} AS FROM ({definition.select}\n) WITH NO DATA"
    return f"CREATE SCHEMA IF NOT EXISTS {EMPTY_SCHEMA}; {made}; CREATE VIEW main.{view} AS FROM {table}"


def create_filtered(definition: Definition, paths: Sequence[Path], select: str) -> str:
    """A view of `select`, which reads the files as `every_row`."""
    name, every_row = _quoted(definition.name), _reading(definition, paths)
    return f"CREATE OR REPLACE VIEW {name} AS WITH every_row AS ({every_row}) {select}"


def create_with_tables(definition: Definition, paths: Sequence[Path] | None, tables: Mapping[str, str]) -> str:
    """The view as `create` makes it, after the rows of `tables`, which names a table for each of some corpora."""
    first = [f"SELECT * REPLACE ({_literal(corpus)} AS corpus) FROM {_quoted(t)}" for corpus, t in tables.items()]
    rest = f"FROM ({_reading(definition, paths) if paths else definition.select}\n)"
    return f"CREATE OR REPLACE VIEW {_quoted(definition.name)} AS {' UNION ALL '.join([*first, rest])}"


def copy_to_parquet(view: str, path: Path) -> str:
    """It is planned once, where a relation's `write_parquet` is planned thrice."""
    return f"COPY {_quoted(view)} TO {_literal(str(path))} (FORMAT parquet, COMPRESSION zstd)"


def use_new_catalog(name: str) -> str:
    return f"ATTACH ':memory:' AS {_quoted(name)}; USE {_quoted(name)}"


def comment_on(definition: Definition) -> str:
    kind = "MACRO" if definition.names("function") else "MACRO TABLE" if definition.names("parameters") else "VIEW"
    return f"COMMENT ON {kind} {_quoted(definition.name)} IS {_literal(definition.description)}"


def comment_on_column(schema: str, definition: Definition, column: str) -> str:
    comment = definition.comments.get(column, "")
    return f"COMMENT ON COLUMN {schema}.{_quoted(definition.name)}.{_quoted(column)} IS {_literal(comment)}"


def _reading(definition: Definition, paths: Sequence[Path]) -> str:
    listed = ", ".join(_literal(glob.escape(str(path))) for path in paths)
    if definition.name != "stored_tokens":
        return f"FROM read_parquet([{listed}], hive_partitioning = false)"
    # Parts in format 1 lack the later columns, which the definition's empty SELECT supplies.
    parts = f"FROM read_parquet([{listed}], hive_partitioning = false, union_by_name = true)"
    return f"({definition.select}\n) UNION ALL BY NAME {parts}"


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
