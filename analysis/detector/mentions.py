"""The LVCs of a table of tokens, as a table."""

from collections.abc import Iterator

import polars as pl
import pyarrow as pa

from lightverb.analysis.detector.model import Model
from lightverb.analysis.detector.text.kinds import kind_of
from lightverb.analysis.detector.text.sentences import blocks_of, lemma_column, overlapping, tokens_at
from lightverb.warehouse.language.folding import token_lemma
from lightverb.warehouse.language.profile import Words

# Raise it when the same model gives other mentions, so that the next sync tags every corpus again.
REVISION = 3
MENTIONS = pl.Schema(
    {
        "document": pl.String,
        "sentence": pl.Int32,
        "mention": pl.Int32,
        "positions": pl.List(pl.Int32),
        "verb_position": pl.Int32,
        "noun_position": pl.Int32,
        "text": pl.String,
        "verb": pl.String,
        "noun": pl.String,
        "category": pl.String,
        "type": pl.String,
        "overlapping": pl.Boolean,
        "confidence": pl.Float64,
        "known": pl.Boolean,
    }
)
# All that the detector reads of a stored token.
TOKEN_COLUMNS = ["document", "sentence", "position", "form", "source_lemma", "pos", "feats", "head", "deprel"]
# Tokens whose candidates are held at a time. A part fits, so that each of its words is described once.
_BLOCK = 1_200_000


def find_mentions(tokens: pa.Table | pl.DataFrame, model: Model, words: Words | None = None) -> pa.Table:
    """One row per LVC, in text order. `verb` and `noun` are folded by `words`, else as in training."""
    table = tokens.to_arrow() if isinstance(tokens, pl.DataFrame) else tokens
    rows = [row for start, block in blocks_of(table, _BLOCK) for row in _rows(block, start, model)]
    # `verb` and `noun` begin as rows of `table`, and `positions` as text, since Polars is slow to take lists.
    found = pl.DataFrame(rows, {**MENTIONS, "verb": pl.Int64, "noun": pl.Int64, "positions": pl.String}, orient="row")
    found = found.with_columns(pl.col("positions").str.split(" ").cast(MENTIONS["positions"]))
    source = pl.coalesce(lemma_column(table.column_names), "form")
    lemma = token_lemma(pl.col("form"), source, pl.col("pos"), words or model.words)
    found = found.with_columns(
        tokens_at(table, found[name].to_numpy()).select(lemma.alias(name)).to_series() for name in ("verb", "noun")
    )
    return found.to_arrow(compat_level=pl.CompatLevel.oldest())


def _rows(tokens: pa.Table, start: int, model: Model) -> Iterator[tuple]:
    for first, sentence, lvcs in model.detect_in(tokens):
        shared = overlapping(lvcs) if len(lvcs) > 1 else ()
        for number, lvc in enumerate(lvcs, 1):
            yield (
                *(sentence.document, sentence.number, number),
                *(" ".join(str(token + 1) for token in lvc.tokens), lvc.verb + 1, lvc.noun + 1),
                " ".join(sentence.written[token] for token in lvc.tokens),
                *(start + first + lvc.verb, start + first + lvc.noun),
                *(lvc.category, kind_of(sentence, lvc), lvc in shared, round(lvc.confidence, 3), lvc.known),
            )
