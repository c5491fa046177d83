"""Scores a space against people's ratings of word pairs (de Huybrecht and Wiggins, section 4)."""

import math
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
from pydantic import Field

from lightverb.analysis.answer import BATCH_ITEMS, Answer, Request, Wording
from lightverb.analysis.rank_correlation import rank_correlation
from lightverb.analysis.tables.header import LINES_SEARCHED
from lightverb.analysis.tables.loader import Table, parse_table, table_bytes
from lightverb.analysis.vectors.space import open_space
from lightverb.analysis.vectors.word_vectors import SpaceRequest
from lightverb.analysis.words import WORD_HELP
from lightverb.warehouse.errors import BadFile, NoHeader
from lightverb.warehouse.language.word_classes import UNIVERSAL_TAGS
from lightverb.warehouse.snapshot import Snapshot

_COLUMNS = {
    "word1": ("word 1", "w1"),
    "word2": ("word 2", "w2"),
    "rating": ("score", "similarity", "relatedness", "SimLex999", "Human (mean)", "sim"),
}
# SimLex-999's column, and MEN's endings.
_POS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "j": "ADJ"} | {tag.lower(): tag for tag in UNIVERSAL_TAGS}
_MEN_WORD = re.compile(r"(.+)-([nvj])", re.IGNORECASE)
# Two words and a number. The group is the separator, unless that is spaces.
_ROW = re.compile(rb'(?!#)(?:[^\t,;|]+([\t,;|])[^\t,;|]+\1| *\S+ +\S+ ) *"?[-+]?\.?\d[\d.,eE+-]*"?[\s,;|]*$')
_SCHEMA = pa.schema(
    {
        "dataset": pa.string(),
        "pairs": pa.int64(),
        "scored": pa.int64(),
        "oov_share": pa.float64(),
        "spearman": pa.float64(),
        "spearman_low": pa.float64(),
        "spearman_high": pa.float64(),
    }
)


class RatedPair(Request):
    word1: Wording = Field(description=WORD_HELP)
    word2: Wording
    rating: float


class WordRatingsRequest(SpaceRequest):
    items: list[RatedPair] = Field(min_length=1, max_length=BATCH_ITEMS, description="Rated pairs of words.")
    dataset: Wording | None = Field(default=None, description="A name for the row.")


def evaluate(snapshot: Snapshot, corpus: str, request: WordRatingsRequest) -> Answer:
    """Spearman's correlation of cosines with ratings, its 95% interval, and the share of pairs out of vocabulary."""
    space = open_space(snapshot, corpus, request.space)
    typed = list(dict.fromkeys(word for item in request.items for word in (item.word1, item.word2)))
    row_of = dict(zip(typed, space.find(typed)[1].tolist(), strict=True))
    rows = np.array([(row_of[item.word1], row_of[item.word2]) for item in request.items])
    is_known = (rows >= 0).all(axis=1)
    cosines = np.full(len(rows), np.nan)
    cosines[is_known] = space.cosines(*rows[is_known].T)
    is_scored = ~np.isnan(cosines)
    ratings = np.array([item.rating for item in request.items])
    # Rounded, so that a word with itself ties with another such pair.
    correlation = _spearman(cosines[is_scored].round(12), ratings[is_scored])
    values = (request.dataset, len(rows), int(is_scored.sum()), float(np.mean(~is_scored)), *correlation)
    return Answer(snapshot.id, pa.table([[value] for value in values], schema=_SCHEMA), space.described())


def read_ratings(path: Path) -> list[dict[str, str | float]]:
    """A table of word1, word2 and rating, or just those three columns with no header."""
    table = _parse(table_bytes(path), str(path))
    rows = table.rows.with_columns(table.numbers("rating").alias("rating")).to_dicts()
    is_men = all(_MEN_WORD.fullmatch(row[name] or "") for row in rows for name in ("word1", "word2"))
    items = []
    for index, row in enumerate(rows):
        if empty := [name for name in _COLUMNS if row[name] is None]:
            raise table.error(index, f"{empty[0]} is empty; fill it in or remove the row")
        if (pos := row.get("pos")) and pos.lower() not in _POS:
            raise table.error(index, f"{pos!r} is no part of speech; write N, V, A or a Universal tag")
        item = {"rating": row["rating"]}
        for name in ("word1", "word2"):
            word, tag = row[name].rsplit("-", 1) if is_men else (row[name], pos)
            item[name] = f"{word}_{_POS[tag.lower()]}" if tag else word
        items.append(item)
    return items


def _parse(data: bytes, label: str) -> Table:
    lines = data.removeprefix(b"\xef\xbb\xbf").splitlines()
    start, row = next(
        ((index, row) for index, line in enumerate(lines[:LINES_SEARCHED]) if (row := _ROW.match(line))), (0, None)
    )
    try:
        return parse_table(data, label, _COLUMNS, {"pos": ()})
    except NoHeader as fault:
        if row is None:
            raise
        separator = row[1] or b""
        # A title may stand above the first row, but not a faulty row or a header in other words.
        above = lines[start - 1] if start else b""
        cells = [cell for cell in above.split(separator or None) if cell.strip()]
        if len(cells) > 1 and not above.lstrip(b'" ').startswith(b"#"):
            cause = f"{fault.cause}. With no header, each line needs two words and a number"
            raise BadFile(label, fault.line, cause) from None
    body = lines[start:] if separator else [b"\t".join(line.split()) for line in lines[start:]]
    header = (separator or b"\t").join(name.encode() for name in _COLUMNS)
    try:
        table = parse_table(b"\n".join([header, *body]), label, _COLUMNS)
    except BadFile as fault:
        raise BadFile(label, fault.line and fault.line + start - 1, fault.cause) from None
    return replace(table, lines=table.lines + (start - 1))


def _spearman(first: np.ndarray, second: np.ndarray) -> tuple[float | None, float | None, float | None]:
    """With the interval of Bonett and Wright (2000)."""
    rho = rank_correlation(first, second)
    if rho is None or len(first) == 3 or abs(rho) > 1 - 1e-12:
        return rho, None, None
    margin = 1.959964 * math.sqrt((1 + rho**2 / 2) / (len(first) - 3))
    return rho, math.tanh(math.atanh(rho) - margin), math.tanh(math.atanh(rho) + margin)
