"""How the files of one source are read. Snapshots record these, and changing them reads the files again."""

import codecs
import re
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

_PATH_PARTS = re.compile(r"\{([^\W\d]\w*)\}|\*\*/?|\*|[^{}*]+")
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*"}


class ReadOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    input_format: str | None = Field(
        default=None, description="The reader to use; by default each file's content decides."
    )
    encoding: str = Field(default="utf-8", description="The text encoding of files that do not declare their own.")
    columns: tuple[str, ...] | None = Field(default=None, description="What each column of a vertical file holds.")
    tagset: str | None = Field(default=None, description="The tag set of the files: a built-in name or a file.")
    pipeline: str | None = Field(
        default=None, description="A spaCy pipeline that tags raw text, or parses tagged text."
    )
    lexicon: str | None = Field(default=None, description="A tagged corpus of the warehouse to train the tagger on.")
    text_column: str | None = Field(
        default=None, description="The column of a CSV, JSON Lines or Parquet file with the text."
    )
    where: dict[str, tuple[str, ...]] = Field(
        default={}, description="Keep only what has one of these metadata values."
    )
    metadata: dict[str, Path] = Field(
        default={}, description="Side tables, by the metadata field that they are keyed on."
    )
    metadata_key: dict[str, str] = Field(default={}, description="By field, the column of its side table with the ids.")
    metadata_columns: dict[str, tuple[str, ...]] = Field(
        default={}, description="By field, the names of the columns of a side table that has no header."
    )
    path_fields: str | None = Field(
        default=None, description="A pattern that takes metadata from each file's path, as {year}-{author}.txt does."
    )

    def described(self) -> str:
        """Those that are not at their defaults, as JSON."""
        return self.model_dump_json(exclude_defaults=True)

    @field_validator("columns", mode="before")
    @classmethod
    def _listed(cls, columns: object) -> object:
        return columns.replace(",", " ").split() if isinstance(columns, str) else columns

    @field_validator("metadata_columns", mode="before")
    @classmethod
    def _each_listed(cls, columns: object) -> object:
        if not isinstance(columns, dict):
            return columns
        return {
            field: re.split(r"\s*[,\t]\s*", names.strip()) if isinstance(names, str) else names
            for field, names in columns.items()
        }

    @field_validator("path_fields")
    @classmethod
    def _valid_pattern(cls, pattern: str | None) -> str | None:
        if pattern is not None:
            path_pattern(pattern)
        return pattern

    @model_validator(mode="after")
    def _about_given_tables(self) -> Self:
        if unknown := sorted((self.metadata_key.keys() | self.metadata_columns.keys()) - self.metadata.keys()):
            raise ValueError(f"no side table is given for the field {unknown[0]!r}; add --metadata {unknown[0]}=FILE")
        return self

    @field_validator("where", mode="before")
    @classmethod
    def _one_or_several(cls, where: object) -> object:
        if not isinstance(where, dict):
            return where
        listed = {key: values if isinstance(values, list | tuple) else [values] for key, values in where.items()}
        return {key: [str(value) for value in values] for key, values in listed.items()}

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            "".encode(name)
        except LookupError:
            raise ValueError(f"{name!r} is not a text encoding; try utf-8, latin-1, cp1256 or utf-16") from None
        return codecs.lookup(name).name


def path_pattern(pattern: str) -> re.Pattern[str]:
    """Searches a path for the pattern, from the start of any name to the end. A file's extension may be left out."""
    pattern = pattern.replace("\\", "/").removeprefix("./")
    parts = list(_PATH_PARTS.finditer(pattern + "**" * pattern.endswith("/")))
    fields = [part[1] for part in parts if part[1]]
    if not fields or len(set(fields)) < len(fields) or not "".join(part[0] for part in parts).startswith(pattern):
        raise ValueError(f"{pattern!r} must name each field once, in braces, as '{{year}}-{{author}}-*.txt' does")
    written = (f"(?P<{part[1]}>[^/]+?)" if part[1] else _WILDCARDS.get(part[0], re.escape(part[0])) for part in parts)
    return re.compile(rf"(?:^|(?<=/)){''.join(written)}(?:\.[A-Za-z]\w*)*$")
