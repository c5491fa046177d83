"""lightverb.toml: where it is looked for and what it may hold."""

import os
import tomllib
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

from cronsim import CronSim, CronSimError
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    PositiveInt,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.manifest import DETECTOR_NAMES, NAME_PATTERN, NO_JUDGEMENTS, Duplicates
from lightverb.warehouse.read_options import ReadOptions
from lightverb.warehouse.spaces import SpaceSettings, over_preset
from lightverb.warehouse.validation import describe_faults

FILE_NAME = "lightverb.toml"
LEAST_MEMORY_MB = 1200
AT_START = "@reboot"
_CRON_WORDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}

Name = Annotated[str, Field(pattern=NAME_PATTERN)]


def _checked_cron(expression: str) -> str:
    word = expression.strip().lower()
    if word == AT_START:
        return word
    expression = _CRON_WORDS.get(word, expression)
    try:
        CronSim(expression, datetime.now())
    except CronSimError as error:
        raise ValueError(f'{expression!r} is no cron expression ({error}); "0 3 * * *" is 03:00 every day') from None
    return expression


Cron = Annotated[str, AfterValidator(_checked_cron)]
_Schedule = Annotated[Cron | None, Field(description="When the scheduler syncs, as a cron expression.")]
_Language = Annotated[
    Name | None, Field(description="The language's code, such as hu. A new corpus is English without it.")
]
_Repeats = Annotated[
    Duplicates | None, Field(description="What becomes of repeated documents and sentences. A new corpus keeps them.")
]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class SourceSettings(ReadOptions):
    path: Path = Field(description="A file, a folder or an archive.")

    @model_validator(mode="before")
    @classmethod
    def _from_file(cls, given: Any, info: ValidationInfo) -> Any:
        """A bare path is a source too, and paths start from the settings file's folder."""
        given = {"path": given} if isinstance(given, str) else given
        if not (isinstance(given, dict) and info.context):
            return given

        folder: Path = info.context

        def anchored(path: Any) -> Any:
            return folder / Path(path).expanduser() if isinstance(path, str) else path

        given = {**given, "path": anchored(given.get("path"))}
        if isinstance(given.get("metadata"), dict):
            given["metadata"] = {key: anchored(path) for key, path in given["metadata"].items()}
        for option in ("tagset", "pipeline"):
            # These are a name or a path.
            if isinstance(given.get(option), str) and anchored(given[option]).exists():
                given[option] = str(anchored(given[option]))
        return given

    @property
    def options(self) -> ReadOptions:
        return ReadOptions(**self.model_dump(include=set(ReadOptions.model_fields)))


class CorpusSettings(_Section):
    """What is left out stays as the corpus has it."""

    language: _Language = None
    duplicates: _Repeats = None
    skip_bad: bool | None = Field(default=None, description="Set a faulty file aside and go on.")
    allow_shrink: bool | None = Field(
        default=None, description="Go on though files with over a fifth of a corpus have vanished."
    )
    schedule: _Schedule = None
    sources: tuple[SourceSettings, ...] = Field(
        default=(), description="Paths, or tables with a path and reading options."
    )
    detector: str | None = Field(
        default=None, description="Find LVCs with this model: a file, default, encoder, list or none."
    )
    judgements: tuple[str, ...] | None = Field(
        default=None,
        description="Your accepted and refused pairs and mentions: a table's file, a list of them or none.",
    )

    @field_validator("judgements", mode="before")
    @classmethod
    def _tables_from_file(cls, given: Any, info: ValidationInfo) -> Any:
        paths = [given] if isinstance(given, str) else given
        if not (info.context and isinstance(paths, list) and all(isinstance(path, str) for path in paths)):
            return paths
        return [path if path == NO_JUDGEMENTS else str(info.context / Path(path).expanduser()) for path in paths]

    @field_validator("detector")
    @classmethod
    def _from_file(cls, name: str | None, info: ValidationInfo) -> str | None:
        is_path = name and name not in DETECTOR_NAMES
        return str(info.context / Path(name).expanduser()) if name and is_path and info.context else name


class DropFolderSettings(SourceSettings):
    """Each folder in `path` is a corpus, read with these options."""

    language: _Language = None
    duplicates: _Repeats = None
    skip_bad: bool = Field(default=False, description="Set a faulty file aside and go on.")
    allow_shrink: bool = Field(
        default=False, description="Go on though files with over a fifth of a corpus have vanished."
    )
    schedule: _Schedule = None


class ServerSettings(_Section):
    allowed_hosts: tuple[str, ...] = Field(
        default=(), description="The names that a proxy passes on as Host. Any makes tokens required."
    )
    body_limit_mb: PositiveInt = Field(default=32, description="The size of a request's body.")
    search_time_limit_ms: PositiveInt = Field(default=30_000, description="The time of any operation but SQL.")
    search_concurrency: PositiveInt = Field(default=2, description="Costly requests that run at once in each worker.")
    download_concurrency: PositiveInt = Field(default=4, description="Streamed answers that each worker sends at once.")
    sql_time_limit_ms: PositiveInt = Field(default=10_000, description="The time of an SQL query.")
    sql_memory_limit_mb: Annotated[int, Field(ge=256)] = Field(
        default=1024, description="The memory of an SQL query's process."
    )
    sql_row_limit: PositiveInt = Field(default=100_000, description="The rows of an SQL query's answer.")
    sql_result_limit_mb: PositiveInt = Field(default=64, description="The size of an SQL query's answer.")
    sql_concurrency: PositiveInt = Field(default=4, description="SQL queries at once in each worker.")


class Settings(_Section):
    profiles: Path | None = Field(default=None, description="A folder of your own language profiles.")
    schedule: _Schedule = None
    collect_schedule: Cron | None = Field(
        default=None, description="When old snapshots are deleted. Without it they stay."
    )
    verify_schedule: Cron | None = Field(default=None, description="When every stored file is checked.")
    settle_seconds: NonNegativeFloat = Field(
        default=60, description="The scheduler leaves for its next run the files changed within this many seconds."
    )
    memory_limit_mb: Annotated[int, Field(ge=LEAST_MEMORY_MB)] | None = Field(
        default=None, description="An ingest spills to disk past this; else up to half of all memory."
    )
    cluster: str | None = Field(
        default=None, description="The address of a Dask scheduler whose workers do the reading."
    )
    drop_folder: DropFolderSettings | None = Field(
        default=None, description="A folder in which each folder becomes a corpus."
    )
    server: ServerSettings = Field(default=ServerSettings(), description="The server's limits.")
    corpora: dict[Name, CorpusSettings] = Field(
        default={}, description="Each corpus's sources and settings, by its name."
    )
    spaces: dict[Name, SpaceSettings] = Field(
        default={}, description="Vector spaces by name, with the options of `lightverb vectors build`."
    )
    # The file that they were read from.
    _file: str = ""

    @property
    def file(self) -> str:
        return self._file

    @field_validator("spaces", mode="before")
    @classmethod
    def _over_presets(cls, spaces: Any) -> Any:
        if not isinstance(spaces, dict):
            return spaces
        return {name: over_preset(name, own) if isinstance(own, dict) else own for name, own in spaces.items()}

    @field_validator("profiles")
    @classmethod
    def _from_file(cls, folder: Path | None, info: ValidationInfo) -> Path | None:
        if folder and info.context:
            folder = info.context / folder.expanduser()
        if folder and not folder.is_dir():
            raise ValueError(f"there is no folder {folder}")
        return folder


def find_settings(given: Path | None, warehouse: Path) -> Path | None:
    """`given`, else LIGHTVERB_CONFIG, else lightverb.toml in the working folder, else in the warehouse."""
    if named := given or os.environ.get("LIGHTVERB_CONFIG"):
        return Path(named)
    return next((path for path in (Path(FILE_NAME), warehouse / FILE_NAME) if path.is_file()), None)


def load_settings(path: Path | None) -> Settings:
    if path is None:
        return Settings()
    try:
        settings = Settings.model_validate(tomllib.loads(path.read_text("utf-8-sig")), context=path.resolve().parent)
        settings._file = str(path.resolve())
        return settings
    except (OSError, tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise LightverbError(f"{path}: {error}") from None
    except ValidationError as error:
        raise LightverbError(f"{path}: {describe_faults(error, Settings)}") from None
