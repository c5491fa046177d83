"""A part's tokens as the words of a space. It stands in for sql/tokens/cleansed_tokens.sql, and must agree."""

import numpy as np
import polars as pl

from lightverb.analysis.arrays import distinct, ranges
from lightverb.analysis.index.text import TextPart

# The word_id of a token that cleansing keeps, but whose word the space does not have.
UNLISTED = -1
# Each cleansed token's word_id, and how many of them each sentence has.
Cleansed = tuple[np.ndarray, np.ndarray]


class Cleanser:
    def __init__(self, words: pl.DataFrame) -> None:
        """`words` are the rows of sql/queries/space_words.sql."""
        self._kept_pos = words["pos"].unique().to_list()
        listed = words.drop_nulls("word_id").sort("token_word")
        self._listed, self._word_ids = listed["token_word"], listed["word_id"].to_numpy()

    def cleansed(self, part: TextPart, words: pl.Series | None) -> Cleansed:
        """With `words`, only the sentences that have one of them."""
        word, starts, lengths = part.column("word"), part.starts[:-1], np.diff(part.starts)
        texts = pl.Series(word.values)
        if words is None:
            tokens, codes, used = None, word.codes, np.arange(len(texts))
        else:
            found = word.tokens_with(texts.is_in(words.implode()).arg_true().to_numpy())
            sentences, _ = distinct(part.sentence_of(found))
            starts, lengths = starts[sentences], lengths[sentences]
            tokens = ranges(starts, starts + lengths)
            codes = word.codes_at(tokens)
            used, _ = distinct(codes)
        word_ids = np.empty(len(texts), np.int32)
        word_ids[used] = self._looked_up(texts.gather(used))
        kept = is_kept(part, self._kept_pos, tokens)
        return word_ids.take(codes.compress(kept)), np.add.reduceat(kept, np.cumsum(lengths) - lengths, dtype=np.int32)

    def _looked_up(self, texts: pl.Series) -> np.ndarray:
        if self._listed.is_empty():
            return np.full(len(texts), UNLISTED)
        places = np.minimum(self._listed.search_sorted(texts).to_numpy(), len(self._listed) - 1)
        is_listed = (self._listed.gather(places) == texts).fill_null(False).to_numpy()
        return np.where(is_listed, self._word_ids.take(places), UNLISTED)


def is_kept(part: TextPart, kept_pos: list[str], tokens: np.ndarray | None = None) -> np.ndarray:
    """For each of `tokens`, or else for all."""

    def has(name: str, texts: list[str]) -> np.ndarray:
        column = part.column(name)
        codes = column.codes_of(texts)
        return column.all_having(codes) if tokens is None else column.having(codes, tokens)

    return has("pos", kept_pos) & ~has("truncated", ["true"]) & ~has("is_article", ["true"])
