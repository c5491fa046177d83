"""What is asked and what is answered, in Python, on the command line and over HTTP."""

import html
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import pyarrow as pa
from pydantic import BaseModel, ConfigDict, Field

from lightverb.analysis.cells import plain_rows
from lightverb.analysis.drawing import as_pdf, as_svg
from lightverb.analysis.publishing.figures import draw
from lightverb.analysis.publishing.latex import as_latex
from lightverb.analysis.publishing.result import Result
from lightverb.warehouse.errors import legible

if TYPE_CHECKING:
    import pandas
    import polars
    from matplotlib.figure import Figure

BATCH_ITEMS = 100_000
_LINES = ("lines", "reference_lines", "full_verb_lines")
_ROWS_IN_A_NOTEBOOK = 25

# A word, a phrase or a query, as the user wrote it.
Wording = Annotated[str, Field(min_length=1, max_length=10_000)]


class Request(BaseModel):
    """The parameters of one operation. An unknown one is refused, since ignoring it would give a wrong number."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @property
    def is_quick(self) -> bool:
        """Whether it only looks up what is stored. A server gives all other work a bounded share of itself."""
        return False

    @classmethod
    @cache
    def schemas(cls) -> Mapping[str, dict[str, Any]]:
        """The JSON schema of each parameter."""
        return cls.model_json_schema()["properties"]

    @classmethod
    @cache
    def parameters_with(cls, keyword: str, value: str) -> frozenset[str]:
        """Those whose JSON schema says so, as the lists say `type`: `array`."""
        fields = cls.schemas().items()
        return frozenset(
            name for name, field in fields if any(kind.get(keyword) == value for kind in field.get("anyOf", [field]))
        )


class QuickRequest(Request):
    @property
    def is_quick(self) -> bool:
        return True


class Records(NamedTuple):
    """Rows that were made one by one. On their way to JSON, Arrow would cost a quick request half its time."""

    rows: list[dict[str, Any]]
    schema: pa.Schema


@dataclass(frozen=True, repr=False)
class Answer:
    """The rows that an operation gives, with the id of the snapshot that they come from."""

    snapshot: str
    body: pa.Table | Records
    # What shaped the rows, and what was made of the words asked for.
    settings: Mapping[str, Any] = field(default_factory=dict)
    truncated: bool = False
    # Sentences that bear on reading the rows.
    notes: Sequence[str] = ()
    tables: Mapping[str, pa.Table] = field(default_factory=dict)
    # Each as SVG.
    plots: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "notes", [legible(note) for note in self.notes])

    @cached_property
    def rows(self) -> pa.Table:
        return pa.Table.from_pylist(*self.body) if isinstance(self.body, Records) else self.body

    def to_arrow(self) -> pa.Table:
        return self.rows

    def to_polars(self) -> "polars.DataFrame":
        import polars

        return polars.DataFrame(self.rows)

    def to_pandas(self) -> "pandas.DataFrame":
        return self.rows.to_pandas()

    def to_dicts(self) -> list[dict[str, Any]]:
        return self.body.rows if isinstance(self.body, Records) else plain_rows(self.body)

    def figure(self) -> "Figure":
        """Of a breakdown, an alternation, a profile, a trend or trends, for Matplotlib to change or save."""
        return draw(self._result)

    def to_svg(self) -> str:
        return as_svg(self.figure())

    def to_pdf(self) -> bytes:
        return as_pdf(self.figure())

    def to_latex(self) -> str:
        return as_latex(self._result)

    @property
    def lines_columns(self) -> list[str]:
        """Those with the query strings of the rows' concordances. A user's SQL may have its own `lines`."""
        return [name for name in self.rows.column_names if name in _LINES and "where" in self.settings]

    @property
    def _result(self) -> Result:
        return Result(self.snapshot, self.rows.drop_columns(self.lines_columns), self.settings, self.tables, self.notes)

    def beside_rows(self) -> dict[str, Any]:
        """All else that JSON gives."""
        tables = {name: plain_rows(table) for name, table in self.tables.items()}
        plots = {"plots": dict(self.plots)} if self.plots else {}
        return {"snapshot": self.snapshot, **self.settings, "notes": list(self.notes), **tables, **plots}

    def __repr__(self) -> str:
        return "\n".join([str(self._shown()), *self._footnotes()])

    def _repr_html_(self) -> str:
        import polars

        with polars.Config(tbl_rows=_ROWS_IN_A_NOTEBOOK, fmt_str_lengths=200):
            table = self._shown()._repr_html_()
        return table + "".join(f"<p>{html.escape(line)}</p>" for line in self._footnotes())

    def _shown(self) -> "polars.DataFrame":
        return self.to_polars().drop(self.lines_columns)

    def _footnotes(self) -> list[str]:
        cut = [f"Cut at {self.rows.num_rows:,} rows."] if self.truncated else []
        return [*self.notes, *cut, f"Snapshot {self.snapshot}."]


@dataclass(frozen=True)
class Stream:
    """An answer of any length, whose rows are made as they are sent. `head` is that answer with no rows."""

    head: Answer
    batches: Iterator[pa.RecordBatch]

    @property
    def schema(self) -> pa.Schema:
        return self.head.rows.schema

    def collected(self) -> Answer:
        return replace(self.head, body=pa.Table.from_batches(self.batches, self.schema))
