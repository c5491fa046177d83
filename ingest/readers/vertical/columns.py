"""What the columns of a vertical file hold, and its token lines split into them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import polars as pl

from lightverb.ingest.readers.batch import PLACES, TYPES, conform
from lightverb.ingest.readers.fields import Cells, Coded, Fields, side_by_side
from lightverb.ingest.readers.lines import Lines
from lightverb.ingest.readers.vertical.markup import decode_entities
from lightverb.warehouse.errors import LightverbError

SKIP = "_"
_ROLES = {name: name for name in ("lemma", "lempos", "tag", "upos", "xpos", "feats", "msd", "id", "head", "deprel")}
_ROLES |= {"word": "form", "form": "form", "token": "form", "pos": "tag", "hw": "lemma", "ref": "id"}
_ROLES |= {"upostag": "upos", "xpostag": "xpos", "dephead": "head", "_": SKIP, "-": SKIP, "skip": SKIP}
NAMES = "word, lemma, lempos, tag, upos, xpos, feats, id, head, deprel, or _ to skip a column"
# Before each value of a dialect's column `multiword`, which may be empty.
MULTIWORD = "="
# These say where a token stands, and are no part of its type.
_OWN_ROLES = ("id", "head", "deprel", "multiword")
# Null where there is no head, and -1 where it is no number. ParlaMint writes a hyphen for the root's.
HEAD_NUMBER = (
    pl.when(pl.col("head").is_not_null())
    .then(pl.col("head").replace("-", "0").cast(pl.Int32, strict=False).fill_null(-1))
    .alias("head_number")
)
# What taggers and corpus tools write where there is no value.
_ABSENT = ["", "_", "__UNDEF__", "===NONE==="]


@dataclass(frozen=True)
class Layout:
    """`roles` covers the first columns of `width`; the rest are passed over."""

    roles: tuple[str, ...]
    width: int
    has_entities: bool = True
    openers: tuple[str, ...] = ()
    # The tag set that a dialect implies.
    tagset: str | None = None
    # Whether a head is another token's `id`, which need not be its position.
    has_own_ids: bool = False


def role_of(name: str) -> str | None:
    return _ROLES.get(name.strip().lower())


def named_roles(columns: Sequence[str]) -> tuple[str, ...]:
    """The roles of the user's --columns."""
    for name in columns:
        if role_of(name) is None:
            raise LightverbError(f"--columns has {name!r}; the names are {NAMES}")
    roles = tuple(role_of(name) or SKIP for name in columns)
    if fault := fault_of(roles):
        raise LightverbError(f"--columns {fault}")
    return roles


def fault_of(roles: Sequence[str]) -> str | None:
    used = [role for role in roles if role != SKIP]
    if len(set(used)) < len(used) or {"tag", "upos", "xpos"} <= set(used):
        return "names the same thing twice; write _ for a column to skip"
    if not {"form", "lemma"} & set(used):
        return "must name the word column"
    if ("head" in used) != ("deprel" in used):
        return "must name both head and deprel, or neither"
    return None


def columns_needed(roles: Sequence[str]) -> int:
    return max(place for place, role in enumerate(roles) if role != SKIP) + 1


def split_fields(lines: Lines, rows: np.ndarray, layout: Layout) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The tokens in `rows`, and their `TYPES`.

    A token has its `line`, the row of its `type`, any of `_OWN_ROLES`, and with a `head` its `HEAD_NUMBER`.
    """
    _check_widths(lines, rows, layout)
    cells, columns = Cells(lines, rows, layout.roles), token_columns(layout.roles)
    has_entities = layout.has_entities and b"&" in lines.data
    tokens = pl.DataFrame({"line": lines.numbers(rows)})
    of_types: list[Coded] = []
    for is_own, roles in _neighbours(layout.roles):
        fields = Fields(cells, roles)
        values = fields.values.select(pl.all().str.strip_chars(" "))
        values = pl.DataFrame([_decoded(column) for column in values]) if has_entities else values
        if is_own:
            values = values.select(
                columns.pop(role).cast(PLACES[role] if role in ("deprel", "multiword") else pl.String) for role in roles
            )
            tokens = tokens.hstack((values.with_columns(HEAD_NUMBER) if "head" in roles else values)[fields.codes])
        else:
            of_types.append((values, fields.codes))
    values, numbers = side_by_side(of_types)
    types = values.with_columns(form="form" if "form" in values else "lemma").select("form", **columns)
    if (is_empty := (types["form"] == "").to_numpy()).any():
        raise lines.error(rows[is_empty[numbers].argmax()], "the word is empty")
    return tokens.with_columns(type=numbers.astype(np.int32)), conform(types, TYPES)


def token_columns(roles: Sequence[str]) -> dict[str, pl.Expr]:
    """The columns of `TOKENS` that fields of these roles give, beside `form`."""
    given = {role: pl.when(~pl.col(role).is_in(_ABSENT)).then(role) for role in roles if role != SKIP}
    columns: dict[str, pl.Expr] = {name: given[name] for name in ("id", "head", "deprel") if name in given}
    if "feats" in given:
        columns["feats"] = pl.when(pl.col("feats") != "-").then(_with_bars(given["feats"]))
    elif "msd" in given:
        columns["feats"] = pl.when(pl.col("msd").str.contains("=", literal=True)).then(_with_bars(pl.col("msd")))
    if "multiword" in given:
        columns["multiword"] = given["multiword"].str.strip_prefix(MULTIWORD)
    if "lemma" in given or "lempos" in given:
        lemma = pl.col("lemma") if "lemma" in given else pl.col("lempos").str.replace(r"(.)-[a-z]$", "$1")
        # Susanne writes a hyphen for no lemma.
        columns["lemma"] = pl.when(~lemma.is_in([*_ABSENT, "-"]) | (lemma == pl.col("form"))).then(lemma)
    tags = [given[role] for role in ("upos", "tag", "xpos") if role in given]
    names = ("xpos",) if len(tags) == 1 and "xpos" in given else ("pos", "xpos")
    columns.update(zip(names, tags, strict=False))
    return columns


def _with_bars(features: pl.Expr) -> pl.Expr:
    """ParlaMint parts features by spaces, and CWB puts bars around them too."""
    return features.str.strip_chars("|").str.replace_all(r" +([^ =|]+=)", "|$1").replace("", None)


def _neighbours(roles: Sequence[str]) -> list[tuple[bool, list[str]]]:
    """The runs of columns that are read together, and whether they are `_OWN_ROLES`."""
    runs = groupby(roles, key=lambda role: None if role == SKIP else role in _OWN_ROLES)
    return [(is_own, list(run)) for is_own, run in runs if is_own is not None]


def _check_widths(lines: Lines, rows: np.ndarray, layout: Layout) -> None:
    """A line may end in stray tabs, and lack columns that are not read."""
    widths = lines.widths.take(rows)
    is_wrong, wide = widths < columns_needed(layout.roles), np.flatnonzero(widths > layout.width)
    filled = lines.texts(rows[wide]).str.strip_chars_end(" \t\n").str.count_matches("\t", literal=True) + 1
    is_wrong[wide] = filled.to_numpy() > layout.width
    if is_wrong.any():
        wrong = rows[is_wrong][:1]
        found, text = lines.widths[wrong[0]], lines.texts(wrong).item().removesuffix("\n")[:80]
        raise lines.error(
            wrong[0], f"expected a tag or {layout.width} fields separated by tabs, found {found}: {text!r}"
        )
    if (has_return := lines.with_return(rows)).any():
        raise lines.error(rows[has_return.argmax()], "a carriage return stands inside the line")


def _decoded(column: pl.Series) -> pl.Series:
    rows = column.str.contains("&", literal=True).arg_true()
    if rows.is_empty():
        return column
    written = column.gather(rows)
    return column.scatter(rows, written.replace_strict({text: decode_entities(text) for text in written.unique()}))
