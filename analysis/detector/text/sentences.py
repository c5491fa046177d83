"""Sentences as the detectors see them, and the gold LVCs that stand apart from them."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa

from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.files.parquet import arrow_array
from lightverb.warehouse.language.folding import fold, token_lemma
from lightverb.warehouse.language.profile import Words

NO_HEAD = -1
VERBAL = frozenset({"VERB", "AUX"})
# The parts of speech that stand between a noun and the word that opens its phrase.
MODIFIERS = frozenset({"ADJ", "ADV", "NOUN", "NUM", "PROPN"})
# A verb with one of these relations below it has no room for the noun that it modifies.
COMPLEMENTS = frozenset({"obj", "nsubj:pass", "ccomp", "xcomp"})
# From this many tokens, an index of dependents is quicker than a search.
_LONG = 100
_MWE_CODE = re.compile(r"([0-9]+)(?::(.+))?")
_RANK_AS_VERB = {"VERB": 5, "AUX": 4, "ADJ": 3, "ADV": 2, "NOUN": 1}
_RANK_AS_NOUN = {"NOUN": 5, "PROPN": 4, "ADJ": 3, "ADP": -1, "DET": -1, "PART": -1, "CCONJ": -1}


@dataclass(slots=True)
class Sentence:
    """Tokens are numbered from 0. What the source lacks is the empty string."""

    document: str
    number: int
    written: Sequence[str]
    # Folded like lemmas.
    forms: Sequence[str]
    lemmas: Sequence[str]
    pos: tuple[str, ...]
    feats: Sequence[str]
    heads: Sequence[int]
    deprels: Sequence[str]
    parsed: bool
    _children: dict[int, list[int]] | None = field(default=None, init=False, repr=False, compare=False)

    def __len__(self) -> int:
        return len(self.forms)

    def unparsed(self) -> "Sentence":
        return replace(self, heads=[NO_HEAD] * len(self), deprels=[""] * len(self), parsed=False)

    def as_tagged(self) -> "Sentence":
        """What a tagger alone would have given."""
        return replace(self.unparsed(), feats=[""] * len(self)) if self.parsed else self

    def views(self) -> list["Sentence"]:
        """To train on: the sentence with its parse, if it has one, and without."""
        return [self, self.as_tagged()] if self.parsed else [self]

    @property
    def text(self) -> str:
        """The same for a sentence however it is tokenised."""
        return "".join("".join(self.forms).split())

    def feature(self, token: int, name: str) -> str:
        return feature_in(self.feats[token], name)

    def children(self, token: int) -> list[int]:
        if len(self.heads) > _LONG:
            if self._children is None:
                self._children = {}
                for child, head in enumerate(self.heads):
                    self._children.setdefault(head, []).append(child)
            return self._children.get(token, [])
        return [child for child, head in enumerate(self.heads) if head == token]


class Lvc(NamedTuple):
    # In rising order. `verb` and `noun` are among them, and are the same token in a one-word LVC.
    tokens: tuple[int, ...]
    verb: int
    noun: int
    category: str = "LVC.full"
    confidence: float = 1.0
    # Whether the model had its pair from an inventory or from training.
    known: bool = False

    @property
    def gap(self) -> int:
        return self.tokens[-1] - self.tokens[0] + 1 - len(self.tokens)

    def lemmas(self, sentence: Sentence) -> tuple[str, ...]:
        """The multiset of lemmas, which PARSEME takes for an LVC's identity."""
        return tuple(sorted(sentence.lemmas[token] or sentence.forms[token] for token in self.tokens))


class Example(NamedTuple):
    sentence: Sentence
    gold: list[Lvc]


class PartlyLabelled(NamedTuple):
    """A sentence whose other pairs may be LVCs or not."""

    sentence: Sentence
    gold: list[Lvc]
    # The verb and the noun of each pair that is none.
    refused: list[tuple[int, int]]


class _BadCode(Exception):
    """With the token and the cause."""


def feature_in(feats: str, name: str) -> str:
    return f"|{feats}".partition(f"|{name}=")[2].partition("|")[0]


def sentences_of(tokens: pa.Table | pl.DataFrame, words: Words) -> list[Sentence]:
    """`tokens` are whole sentences in order, as readers yield or snapshots store them. `mwe` is not read."""
    frame = pl.DataFrame(tokens)
    columns = frame.select(
        pl.col("form").alias("written"),
        folded_form(words).alias("forms"),
        folded_lemma(frame, words).alias("lemmas"),
        pl.col("pos", "feats").fill_null(""),
        pl.col("head").fill_null(0) - 1,
        pl.col("deprel").fill_null(""),
    )
    # The garbage collector soon stops visiting a tuple of strings, but never a list.
    written, forms, lemmas, pos, feats, heads, deprels = (tuple(column.to_list()) for column in columns)
    sentences: list[Sentence] = []
    for (document, number), span in zip(
        frame.filter(position=1)["document", "sentence"].rows(), _spans(frame), strict=True
    ):
        own = heads[span]
        parsed = max(own) > NO_HEAD and any(deprels[span])
        sentences.append(
            Sentence(
                document,
                number,
                written[span],
                forms[span],
                lemmas[span],
                pos[span],
                feats[span],
                own,
                deprels[span],
                parsed,
            )
        )
    return sentences


def blocks_of(tokens: pa.Table, size: int) -> Iterator[tuple[int, pa.Table]]:
    """Runs of whole sentences with about `size` tokens, each after its first row."""
    starts = (pl.Series(tokens["position"]) == 1).arg_true()
    cuts = starts.filter((starts // size).is_first_distinct()).to_list()
    return ((start, tokens[start:end]) for start, end in pairwise([*cuts, tokens.num_rows]))


def tokens_at(tokens: pa.Table, rows: np.ndarray) -> pl.DataFrame:
    """With plain text where `tokens` has it dictionary-encoded."""
    taken = tokens.take(arrow_array(rows))
    plain = [own.cast(own.type.value_type) if pa.types.is_dictionary(own.type) else own for own in taken.columns]
    return pl.DataFrame(dict(zip(taken.column_names, plain, strict=True)))


def lemma_column(columns: Container[str]) -> str:
    """The one that holds lemmas as the source gave them. A stored token's `lemma` is folded already."""
    return "source_lemma" if "source_lemma" in columns else "lemma"


def folded_form(words: Words) -> pl.Expr:
    return fold(pl.col("form"), pl.lit("X"), words)


def folded_lemma(tokens: pl.DataFrame, words: Words) -> pl.Expr:
    """The empty text where the source has none."""
    lemma = pl.col(lemma_column(tokens))
    return (
        pl.when(lemma.is_not_null())
        .then(token_lemma(pl.col("form"), lemma, pl.col("pos"), words))
        .otherwise(pl.lit(""))
    )


def examples_of(
    tokens: pa.Table | pl.DataFrame,
    words: Words,
    error: Callable[[Mapping[str, Any], str], LightverbError] = lambda _token, cause: LightverbError(cause),
    blank_too: bool = False,
) -> list[Example]:
    """The sentences with their LVCs. One whose `mwe` is all null is not annotated, and is left out unless asked for."""
    frame = pl.DataFrame(tokens)
    codes, examples = frame["mwe"].to_list(), []
    for sentence, span in zip(sentences_of(frame, words), _spans(frame), strict=True):
        if blank_too or any(codes[span]):
            try:
                examples.append(Example(sentence, _gold(sentence, codes[span])))
            except _BadCode as fault:
                token, cause = fault.args
                raise error(frame.row(span.start + token, named=True), f"in PARSEME:MWE, {cause}") from None
    return examples


def lvc_of(sentence: Sentence, tokens: Sequence[int], category: str, confidence: float = 1.0) -> Lvc:
    """Annotation gives only the set of tokens, so the parts of speech decide which is the verb."""
    verb = max(tokens, key=lambda token: (_RANK_AS_VERB.get(sentence.pos[token], 0), token))
    noun = max(
        (token for token in tokens if token != verb),
        key=lambda token: (
            _RANK_AS_NOUN.get(sentence.pos[token], 0),
            sentence.heads[token] == verb,
            -abs(token - verb),
        ),
        default=verb,
    )
    return Lvc(tuple(sorted(tokens)), verb, noun, category, confidence)


def _spans(frame: pl.DataFrame) -> Iterator[slice]:
    starts = (frame["position"] == 1).arg_true().to_list()
    return (slice(start, end) for start, end in pairwise([*starts, frame.height]))


def _gold(sentence: Sentence, codes: Sequence[str | None]) -> list[Lvc]:
    members: dict[int, list[int]] = {}
    categories: dict[int, str] = {}
    for token, cell in enumerate(codes):
        for code in () if cell in (None, "*") else cell.split(";"):
            found = _MWE_CODE.fullmatch(code.strip())
            if not found:
                raise _BadCode(token, f"{code!r} is not *, _, a number or such as 1:LVC.full")
            members.setdefault(int(found[1]), []).append(token)
            if found[2]:
                categories[int(found[1])] = found[2].upper()
    if unnamed := members.keys() - categories.keys():
        raise _BadCode(members[min(unnamed)][0], f"expression {min(unnamed)} has no category, as in 1:LVC.full")
    gold = {
        tuple(tokens): lvc_of(sentence, tokens, "LVC.cause" if categories[number] == "LVC.CAUSE" else "LVC.full")
        for number, tokens in members.items()
        if categories[number].partition(".")[0] == "LVC"
    }
    return list(gold.values())


def overlapping(lvcs: Sequence[Lvc]) -> set[Lvc]:
    """Those that share a word with another."""
    uses = Counter(token for lvc in lvcs for token in lvc.tokens)
    return {lvc for lvc in lvcs if any(uses[token] > 1 for token in lvc.tokens)}
