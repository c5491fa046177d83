"""Sentences as columns of numbers, for the methods that look at no sentence on its own."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
import polars as pl
import pyarrow as pa

from lightverb.analysis.arrays import coded
from lightverb.analysis.detector.learners.hashed import text_hashes
from lightverb.analysis.detector.text.lemmas import Lemmatiser
from lightverb.analysis.detector.text.sentences import (
    NO_HEAD,
    Sentence,
    folded_form,
    folded_lemma,
    lemma_column,
    tokens_at,
)
from lightverb.warehouse.files.parquet import arrow_array, numpy_array
from lightverb.warehouse.language.profile import Words

# Stands for a token outside the sentence. As an index it finds the empty text with which every column ends.
NOWHERE = -1
_FUNCTION_WORDS = frozenset({"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "PUNCT", "SCONJ"})


@dataclass(frozen=True)
class Column:
    """Token i has values[codes[i]]. There is one code more than there are tokens, for NOWHERE."""

    codes: np.ndarray
    values: list[str]

    @classmethod
    def of(cls, texts: pa.Array | pa.ChunkedArray) -> Self:
        found = coded(texts)
        return cls(np.append(found.codes, len(found.values) - 1), found.texts.to_list())

    def mapped(self, change: Callable[[str], str]) -> "Column":
        return Column(self.codes, list(map(change, self.values)))

    def texts(self, tokens: np.ndarray) -> list[str]:
        return [self.values[code] for code in self.codes[tokens].tolist()]

    def among(self, wanted: Collection[str]) -> np.ndarray:
        """A flag for each token, and for NOWHERE."""
        return np.fromiter(map(wanted.__contains__, self.values), bool).take(self.codes)

    def __getitem__(self, tokens: np.ndarray) -> np.ndarray:
        """The hashes of their texts."""
        return self._hashes.take(self.codes.take(tokens))

    def hashes_of_few(self, tokens: np.ndarray) -> np.ndarray:
        """The same, without hashing the texts that they do not have."""
        return self.derived(str, tokens)

    def derived(self, describe: Callable[[str], str], tokens: np.ndarray) -> np.ndarray:
        """The hashes of what `describe` makes of their texts. It sees each text once."""
        codes, hashes = self.codes.take(tokens), np.zeros(len(self.values), np.uint64)
        used = np.flatnonzero(np.bincount(codes))
        hashes[used] = text_hashes(map(describe, map(self.values.__getitem__, used.tolist())))
        return hashes.take(codes)

    @cached_property
    def _hashes(self) -> np.ndarray:
        return text_hashes(self.values)


@dataclass(frozen=True)
class Columns:
    """Tokens are numbered through all the sentences."""

    # As written: folding would take off marks that matter, such as the Persian ezafe.
    forms: Column
    lemmas: Column
    pos: Column
    feats: Column
    deprels: Column
    # Each token's head within its sentence, or NO_HEAD.
    local_heads: np.ndarray
    # Each sentence's first token, and then the number of tokens.
    starts: np.ndarray

    @classmethod
    def of_sentences(cls, sentences: Sequence[Sentence]) -> Self:
        def column(name: str) -> Column:
            return Column.of(pa.array(chain.from_iterable(getattr(s, name) for s in sentences), pa.string()))

        heads = np.fromiter(chain.from_iterable(sentence.heads for sentence in sentences), np.int64)
        starts = np.cumsum([0, *map(len, sentences)])
        forms, lemmas, pos, feats, deprels = map(column, ("written", "lemmas", "pos", "feats", "deprels"))
        return cls(forms, lemmas, pos, feats, deprels, heads, starts)

    @classmethod
    def of_tokens(cls, tokens: pa.Table, words: Words, lemmatiser: Lemmatiser) -> Self:
        """`tokens` are as for `sentences_of`. Text that is dictionary-encoded already is much quicker."""
        forms, pos, feats, deprels = (Column.of(tokens[name]) for name in ("form", "pos", "feats", "deprel"))
        given = coded(tokens[lemma_column(tokens.column_names)])
        # Tokens that agree in these three have one lemma, so one of them is folded for all.
        sizes = len(forms.values), len(pos.values), len(given.values)
        keys = np.ravel_multi_index((forms.codes[:-1], pos.codes[:-1], given.codes), sizes)
        encoded = arrow_array(keys).dictionary_encode()
        types, examples = numpy_array(encoded.indices), np.zeros(len(encoded.dictionary), np.int64)
        examples[types] = np.arange(len(types))
        typed = tokens_at(tokens.select(["form", "pos", lemma_column(tokens.column_names)]), examples)
        of_types = Column.of(_lemmas(typed, words, lemmatiser).to_arrow())
        lemmas = Column(of_types.codes.take(np.append(types, NOWHERE)), of_types.values)
        starts = np.append((pl.Series(tokens["position"]) == 1).arg_true().to_numpy().astype(np.int64), len(types))
        return cls(forms, lemmas, pos, feats, deprels, pl.Series(tokens["head"]).fill_null(0).to_numpy() - 1, starts)

    def __len__(self) -> int:
        return len(self.local_heads)

    @cached_property
    def sentence(self) -> np.ndarray:
        """Each token's sentence; that of NOWHERE is -1."""
        return np.append(np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), np.diff(self.starts)), np.int32(-1))

    @cached_property
    def heads(self) -> np.ndarray:
        """Each token's head, or NOWHERE."""
        own = np.where(self.local_heads == NO_HEAD, NOWHERE, self.local_heads + self.starts[self.sentence[:-1]])
        return np.append(own, NOWHERE)

    @cached_property
    def parsed(self) -> np.ndarray:
        """A flag for each sentence."""
        is_attached = (self.heads != NOWHERE) & ~self.deprels.among({""})
        return np.bincount(self.sentence[is_attached], minlength=len(self.starts) - 1) > 0

    @cached_property
    def tags(self) -> np.ndarray:
        """The hash of a function word itself, since *a* says more than DET does, or else of the part of speech."""
        tags, function_words = self.pos[np.arange(len(self) + 1)], np.flatnonzero(self.pos.among(_FUNCTION_WORDS))
        tags[function_words] = self.lemmas[function_words]
        return tags

    def beside(self, tokens: np.ndarray, steps: np.ndarray | int) -> np.ndarray:
        """The tokens so many steps on, or NOWHERE past the edge of the sentence."""
        others = (tokens + steps).clip(NOWHERE, len(self))
        return np.where(self.sentence.take(others) == self.sentence.take(tokens), others, NOWHERE)

    def dependent(self, relations: Collection[str], among: np.ndarray | bool = True) -> np.ndarray:
        """For each token, its last dependent in one of these relations, or NOWHERE."""
        dependents = np.flatnonzero(self.deprels.among(relations) & among)
        found = np.full(len(self) + 1, NOWHERE)
        np.maximum.at(found, self.heads[dependents], dependents)
        found[NOWHERE] = NOWHERE
        return found


def _lemmas(tokens: pl.DataFrame, words: Words, lemmatiser: Lemmatiser) -> pl.Series:
    """Folded, and guessed where the source has none."""
    lemmas = tokens.select(folded_lemma(tokens, words)).to_series()
    if len(lacking := (lemmas == "").arg_true()):
        forms = tokens[lacking].select(folded_form(words), pl.col("pos").fill_null(""))
        return lemmas.scatter(lacking, [lemmatiser.lemma(form, pos) for form, pos in forms.rows()])
    return lemmas
