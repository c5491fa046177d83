"""The one test of whether text is in the language that it is read as, for ingest, its preview and the detector.

It goes mostly by foreign words that are there, not by the language's own that are missing: a word list, a few
sentences or a transcript may lack any word that one looks for.
"""

import tomllib
import unicodedata
from collections import Counter
from functools import cache
from importlib import resources
from typing import NamedTuple

import polars as pl

from lightverb.warehouse.errors import LightverbError

_FUNCTION_POS = ["ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"]
_TOKENS_JUDGED = 10_000
_WORDS_SHOWN = 3
_WORD, _FREQUENCY = pl.col("word"), pl.col("frequency")
_IS_ACCENTED = _WORD.str.contains(r"[\p{L}--a-z]")


class Doubt(NamedTuple):
    """Why a text does not seem to be in `language`."""

    language: str
    # The language that it seems to be in, if it is one of those listed.
    likelier: str | None
    words: list[str]

    def __str__(self) -> str:
        listed = _common_words()
        seems = f", but seems to be {listed[self.likelier].name}" if self.likelier else ""
        return f"The text is not {listed[self.language].name}{seems} ({', '.join(self.words[:_WORDS_SHOWN])})."

    def refusal(self) -> LightverbError:
        """For a corpus whose language no one has named."""
        return LightverbError(
            f"{self} No language is named: give --language, such as {self.likelier or 'hu or fa'}, or set the "
            f"corpus's `language` in lightverb.toml. To count it as {_common_words()[self.language].name} all the "
            f"same, give --language {self.language}."
        )


class _Listed(NamedTuple):
    name: str
    words: list[str]


def doubt_language(tokens: pl.DataFrame, language: str) -> Doubt | None:
    """`tokens` have a `form` and a `pos`, which may be null, and may have a `frequency`. None if they may be in it."""
    listed = _common_words()
    if language not in listed:
        return None
    words, own = _counted(tokens), listed[language].words
    is_own, total = _WORD.is_in(own), _total(words)
    own_total = _total(words.filter(is_own))
    frequencies = Counter(dict(words.group_by("word").agg(_FREQUENCY.sum()).rows()))
    rivals = (code for code in listed if code != language)
    rival = max(rivals, key=lambda code: sum(frequencies[word] for word in set(listed[code].words)))
    shared = words.filter(_WORD.is_in(listed[rival].words))
    theirs, only_own = shared.filter(~is_own), own_total - _total(shared.filter(is_own))
    if theirs["word"].n_unique() >= 2 and _total(theirs) > max(0.1 * total, 3 * only_own):
        return Doubt(language, rival, _commonest(theirs))

    # Each sign needs a share of the tokens, and more words than a few loans.
    script = unicodedata.name(own[0][0]).split()[0]
    signs = [(words, _WORD.str.contains(rf"[\p{{L}}--\p{{{script}}}]"), 0.7, 3)]
    if language == "en":
        # Without its names, one sentence of raw text is enough.
        small = _counted(
            tokens.head(_TOKENS_JUDGED).filter(pl.col("pos").is_null(), ~pl.col("form").str.contains(r"^\p{Lu}"))
        )
        # English corpora have under 0.1 of the first and 0.001 of the second; Hungarian has over 0.9 and 0.4.
        signs += [
            (words.filter(pl.col("pos").is_in(_FUNCTION_POS), _WORD != "a"), ~is_own, 0.7, 10),
            (words, _IS_ACCENTED, 0.2, 10),
            (small, _IS_ACCENTED, 0.45, 3),
        ]
    # In running text a quarter of the words or more are on the language's list.
    signs.append((words.filter(pl.col("pos").is_null()), ~is_own, 0.97, 100))
    for judged, is_foreign, share, least_words in signs:
        foreign = judged.filter(is_foreign)
        if foreign.height >= least_words and _total(foreign) > share * _total(judged):
            return Doubt(language, None, _commonest(foreign))
    return None


def _counted(tokens: pl.DataFrame) -> pl.DataFrame:
    if "frequency" not in tokens:
        tokens = tokens.gather_every(tokens.height // _TOKENS_JUDGED + 1).with_columns(frequency=1)
    words = tokens.filter(pl.col("pos").ne_missing("PROPN"), pl.col("form").str.contains(r"^[\p{L}\p{M}\u200c]+$"))
    return words.group_by("pos", word=pl.col("form").str.to_lowercase()).agg(_FREQUENCY.sum())


def _total(words: pl.DataFrame) -> int:
    return int(words["frequency"].sum())


def _commonest(words: pl.DataFrame) -> list[str]:
    return words.sort("frequency", "word", descending=[True, False])["word"].unique(maintain_order=True).to_list()


@cache
def _common_words() -> dict[str, _Listed]:
    text = resources.files("lightverb.warehouse.language").joinpath("common_words.toml").read_text("utf-8")
    return {code: _Listed(entry["name"], entry["words"].split()) for code, entry in tomllib.loads(text).items()}
