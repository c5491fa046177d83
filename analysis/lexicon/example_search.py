"""Finds the best sentences of a few patterns through the index. It serves `examples_with`."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa

from lightverb.analysis.arrays import pc
from lightverb.analysis.index.instances import PATTERN, instances_of
from lightverb.analysis.index.sentence_texts import fingerprints, sentence_text
from lightverb.analysis.index.text import Text
from lightverb.warehouse.deadline import check_time
from lightverb.warehouse.files.parquet import arrow_array

PAIR = ("verb", "noun")
KEY = (*PAIR, *PATTERN)
SENTENCE = pl.Schema(
    {"text": pl.String, "document": pl.String} | dict.fromkeys(("sentence", "verb_position", "noun_position"), pl.Int32)
)

_ROWS = pl.Schema({**dict.fromkeys(KEY, pl.String), **SENTENCE, "place": pl.Int64})
_NUMBERS = ("part", "row", "document", "sentence", "verb_position", "noun_position", "tokens", "fingerprint")
_BEST_LENGTH, _PER_TOKEN_APART, _FOR_A_FRAGMENT = 14, 3, 12
_SHORTLIST = 8
_FRAGMENT = re.compile(r"""^[-#&'+,./:;=@~–—…•]|[^.!?؟"”’»]\Z|[0-9()\[\]<>*_|]|[A-Z]{4}""")


def search_examples(text: Text, asked: pl.DataFrame, most: int) -> pl.DataFrame:
    """Up to `most` for each row of `asked`, which has the columns KEY, each with its `place` among them."""
    if (found := _instances(text, asked)) is None:
        return pl.DataFrame(schema=_ROWS)
    apart = (pl.col("noun_position") - pl.col("verb_position")).abs()
    shortlists = (
        found.lazy()
        .join(asked.lazy().with_row_index("pattern"), KEY, nulls_equal=True)
        .with_columns(awkwardness=(pl.col("tokens") - _BEST_LENGTH).abs() + _PER_TOKEN_APART * apart)
        .sort("awkwardness", "document", "sentence", "verb_position", "noun_position", "relation")
        .unique([*PAIR, "fingerprint"], keep="first", maintain_order=True)
        .with_columns(turn=pl.col("row").cum_count().over("pattern", "document"))
        .sort("turn", maintain_order=True)
        .filter(pl.col("row").cum_count().over("pattern") <= max(most, _SHORTLIST))
        .collect()
    )
    of_pattern: dict[int, list[dict[str, Any]]] = {}
    for row in shortlists.iter_rows(named=True):
        of_pattern.setdefault(row["pattern"], []).append(row)
    return pl.DataFrame([row for own in of_pattern.values() for row in _best(text, own, most)], _ROWS)


def _instances(text: Text, asked: pl.DataFrame) -> pl.DataFrame | None:
    """Those that have any of the verbs with any of the nouns."""
    wanted = {word: list(set(asked[word])) for word in PAIR}
    names, numbers = [], []
    for part in text.parts():
        found = instances_of(text, part)
        if len(rows := found.rows_having(wanted)):
            words = found.words(rows)
            sentences = part.sentence_of(words[0])
            start, end = part.starts[sentences], part.starts[sentences + 1]
            stored = np.full(len(rows), part.number), sentences
            places = part.documents_of(sentences), part.numbers_of(sentences), *(words - start + 1)
            hashes = fingerprints(part).take(sentences).view(np.int64)
            numbers.append(np.array([*stored, *places, end - start, hashes]))
            names.append({name: found.take(name, rows) for name in KEY})
    if not names:
        return None
    columns = dict(zip(_NUMBERS, map(arrow_array, np.concatenate(numbers, axis=1)), strict=True))
    columns["document"] = text.documents["document"].chunk(0).take(columns["document"])
    columns |= {name: pa.concat_arrays([own[name] for own in names]) for name in KEY}
    return pl.DataFrame(pa.table(columns))


def _best(text: Text, shortlist: Sequence[dict[str, Any]], most: int) -> Iterator[dict[str, Any]]:
    """A sentence's text can only make it worse, so those that could not gain a place are not read."""
    best: list[tuple[tuple[int, int], dict[str, Any]]] = []
    for row in shortlist:
        if len(best) == most and best[-1][0] <= (row["turn"], row["awkwardness"]):
            break
        check_time()
        written = sentence_text(text.part(row["part"]), row["row"])
        # Arrow's capitals are DuckDB's, and Python's are not.
        is_fragment = bool(_FRAGMENT.search(written)) or written[:1] != pc.utf8_upper(written[:1]).as_py()
        best.append(((row["turn"], row["awkwardness"] + _FOR_A_FRAGMENT * is_fragment), row | {"text": written}))
        best = sorted(best, key=lambda scored: scored[0])[:most]
    return (row | {"place": place} for place, (_, row) in enumerate(best, 1))
