"""Reads the SQL files: one SELECT each, under a header comment that describes it.

Snapshots keep these files, so the header is part of the stored format. After the description it may say:

    input: part | corpus | space    ingest writes it; the SELECT only gives its columns
    stored: part | corpus | space   ingest runs the SELECT once for each of these and keeps the result
    parameters: a, b                a table macro; each parameter defaults to NULL
    function: a, b                  a scalar macro
    key: a, b                       the columns that are unique together
    column a: text                  a comment, where columns.toml has none or another

The files of queries/ are no views, and snapshots do not keep them: the release asks them of any snapshot's views.
"""

import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

_FOLDER = Path(__file__).parent
_GLOSSARY = "columns.toml"
_QUERIES = "queries"
_HEADER = re.compile(r"(?:--.*\n)*")
_DIRECTIVE = re.compile(r"(input|stored|parameters|function|key|column \w+): (.*)")
_READS = re.compile(r"\b(?:FROM|JOIN)\s+(\w+)|(\w+)\(")


@dataclass(frozen=True)
class Definition:
    name: str
    layer: str
    description: str
    select: str
    directives: Mapping[str, str]
    comments: Mapping[str, str]

    @property
    def scope(self) -> str | None:
        """What it is stored for; None if it is computed when asked."""
        return self.directives.get("input") or self.directives.get("stored")

    @property
    def is_input(self) -> bool:
        return "input" in self.directives

    @property
    def is_array(self) -> bool:
        """Arrays are stored for point requests to map into memory, and analysts do not see them."""
        return self.layer == "arrays"

    @property
    def arguments(self) -> list[str]:
        """Those of a macro of either kind. A view has none."""
        return self.names("parameters") or self.names("function")

    @cached_property
    def reads(self) -> list[str]:
        """The names in its SELECT that may be other definitions."""
        return [table or call for table, call in _READS.findall(self.select)]

    def names(self, directive: str) -> list[str]:
        return re.findall(r"\w+", self.directives.get(directive, ""))


class Definitions(dict[str, Definition]):
    def __init__(self, files: Mapping[str, str]) -> None:
        glossary = tomllib.loads(files[_GLOSSARY])
        parsed = (_parse(path, text, glossary) for path, text in sorted(files.items()) if path != _GLOSSARY)
        super().__init__((definition.name, definition) for definition in parsed)
        self.files = dict(files)

    def needed_for(self, names: Iterable[str], is_leaf: Callable[[str], bool] = lambda _: False) -> list[Definition]:
        """`names` and all that they read, each after what it reads. What a leaf reads is not needed."""
        seen: set[str] = set()
        ordered: list[Definition] = []

        def visit(name: str) -> None:
            if name in self and name not in seen:
                seen.add(name)
                if not is_leaf(name):
                    for read in self[name].reads:
                        visit(read)
                ordered.append(self[name])

        for name in names:
            visit(name)
        return ordered


@cache
def shipped() -> Definitions:
    """The SQL of this release."""
    paths = [_FOLDER / _GLOSSARY, *(path for path in _FOLDER.glob("*/*.sql") if path.parent.name != _QUERIES)]
    return Definitions({path.relative_to(_FOLDER).as_posix(): path.read_text("utf-8") for path in paths})


@cache
def shipped_query(name: str) -> Definition:
    path = f"{_QUERIES}/{name}.sql"
    return _parse(path, (_FOLDER / path).read_text("utf-8"), {})


def _parse(path: str, text: str, glossary: Mapping[str, str]) -> Definition:
    layer, name = path.removesuffix(".sql").split("/")
    header = _HEADER.match(text)
    select = text[header.end() if header else 0 :]
    prose, directives = [], {}
    for line in text.removesuffix(select).splitlines():
        line = line.removeprefix("--").strip()
        if directive := _DIRECTIVE.fullmatch(line):
            directives[directive[1]] = directive[2]
        elif line:
            prose.append(line)
    own = {key.split()[1]: comment for key, comment in directives.items() if key.startswith("column ")}
    return Definition(name, layer, " ".join(prose), select, directives, {**glossary, **own})
