"""How each verb-noun hit is used: its pattern and its surroundings. It serves `uses_with`."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Literal, get_args

import numpy as np
import polars as pl

from lightverb.analysis.index.instances import instances_of
from lightverb.analysis.index.text import TextPart
from lightverb.analysis.search.hits import Hits, Search
from lightverb.analysis.search.windows import sentence_tokens
from lightverb.warehouse.language.folding import fold_all

Feature = Literal["determiner", "number", "voice", "modifier", "preposition", "gap"]
FEATURES: tuple[Feature, ...] = get_args(Feature)
# The features that are read from the tokens. The others are stored with an instance.
SURROUNDINGS: tuple[Feature, ...] = ("modifier", "preposition", "gap")
# It stands for any wider one too.
WIDEST_GAP = 5
NONE = "none"


def usage_of(search: Search, hits: Hits, feature: Feature) -> pl.Series:
    """Each hit's value, as text. It is null where a detected LVC has no known pattern."""
    assert hits.words is not None and hits.instance is not None
    verb, noun = hits.words
    if feature == "gap":
        return pl.Series((np.abs(verb - noun) - 1).clip(0, WIDEST_GAP)).cast(pl.String)
    if feature not in SURROUNDINGS:
        found = instances_of(search.subcorpus.text, hits.part, search.detected)
        return pl.Series(found.take(feature, hits.instance))
    tokens = _modifiers(hits, noun) if feature == "modifier" else _prepositions(hits, verb, noun)
    return pl.Series(hits.part.column("lemma").take(np.maximum(tokens, 0))).set(pl.Series(tokens < 0), NONE)


def with_usage(search: Search, typed: Mapping[str, object], is_exact: bool) -> Search:
    """Only the hits that have these values of SURROUNDINGS."""
    if not typed:
        return search
    values = [str(value) for value in typed.values()]
    folded = values if is_exact else fold_all(values, [None] * len(values), search.subcorpus.text.profile.words)
    wanted = dict(zip(typed, folded, strict=True))

    def chosen(hits: Hits) -> Hits:
        hits = search.refine(hits)
        for feature in SURROUNDINGS:
            if feature in wanted:
                hits = hits.take(usage_of(search, hits, feature).eq_missing(wanted[feature]).to_numpy().nonzero()[0])
        return hits

    return replace(search, described=search.described | wanted, refine=chosen)


def _has(part: TextPart, name: str, pattern: str, tokens: np.ndarray) -> np.ndarray:
    """Whether each token's value of a column with few values matches."""
    column = part.column(name)
    values = enumerate(column.values.to_pylist()[:-1])
    return column.having(np.array([code for code, value in values if re.fullmatch(pattern, value)], np.int64), tokens)


def _modifiers(hits: Hits, noun: np.ndarray) -> np.ndarray:
    """The token of each noun's modifier, or -1."""
    part, tokens = hits.part, sentence_tokens(hits)
    tokens = tokens[_has(part, "deprel", "amod(:.*)?|compound", tokens)]
    in_parse = _nearest(noun, _attached(noun, tokens, _heads(part, tokens)))
    has_adjective = (noun > part.starts[hits.sentence]) & _has(part, "pos", "ADJ", np.maximum(noun - 1, 0))
    return np.where(_has(part, "deprel", ".+", noun), in_parse, np.where(has_adjective, noun - 1, -1))


def _prepositions(hits: Hits, verb: np.ndarray, noun: np.ndarray) -> np.ndarray:
    """The token of each complement's adposition, or -1."""
    part, tokens = hits.part, sentence_tokens(hits)
    tokens = tokens[_has(part, "deprel", "case", tokens) & _has(part, "pos", "ADP", tokens)]
    tokens = tokens[_has(part, "deprel", "(nmod|obl)(:.*)?", _heads(part, tokens))]
    found = pl.concat(_attached(word, tokens, _heads(part, _heads(part, tokens))) for word in (verb, noun))
    hit, token = found["hit"].to_numpy(), found["token"].to_numpy()
    # Where the verb comes first, what stands before the noun is no complement: in May she took a look.
    is_placed = (token > noun[hit]) | (noun[hit] < verb[hit])
    in_parse = _nearest(noun, found.filter(is_placed & (_heads(part, token) != noun[hit])))
    has_adposition = (hits.end < part.starts[hits.sentence + 1]) & _has(part, "pos", "ADP", hits.end % part.tokens)
    return np.where(_has(part, "deprel", ".+", noun), in_parse, np.where(has_adposition, hits.end, -1))


def _heads(part: TextPart, tokens: np.ndarray) -> np.ndarray:
    return tokens + part.heads_at(tokens)


def _attached(words: np.ndarray, tokens: np.ndarray, heads: np.ndarray) -> pl.DataFrame:
    """Each `hit` with each `token` whose head is the hit's word."""
    own = pl.DataFrame({"hit": np.arange(len(words)), "head": words.astype(np.int64)})
    return own.join(pl.DataFrame({"token": tokens, "head": heads}), "head")


def _nearest(noun: np.ndarray, attached: pl.DataFrame) -> np.ndarray:
    """Of two that are as near, the first."""
    distance = np.abs(attached["token"].to_numpy() - noun[attached["hit"].to_numpy()])
    best = attached.with_columns(distance=distance).sort("distance", "token").unique("hit", keep="first")
    nearest = np.full(len(noun), -1)
    nearest[best["hit"].to_numpy()] = best["token"].to_numpy()
    return nearest
