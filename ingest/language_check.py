"""Keeps a new corpus in another language from being counted as English by default.

It goes by foreign words that are there, not by English ones that are missing: a word list, a few sentences or a
transcript may lack any English word that one looks for.
"""

from pathlib import Path

import polars as pl

from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.manifest import Corpus
from lightverb.warehouse.snapshot import checked_path, read_array

_FUNCTION_POS = ["ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"]
# Forms too, which stand in where a corpus has no lemmas. 'a' is left out: it is Hungarian's commonest word.
_ENGLISH_FUNCTION_WORDS = """
    the an this that these those some any all no not n't 's and or but if as because when than so
    of in to for with on at from by about into up out i me my you your he him his she her it its we us our they them
    their who what which there be am is are was were been have has had do does did will would can could should may
""".split()  # noqa: SIM905
_WORDS_JUDGED = 20_000
_WORDS_SHOWN = 3


def check_english(name: str, corpus: Corpus, root: Path) -> None:
    if foreign := _foreign_words(_lemmas(corpus, root)):
        raise LightverbError(
            f"The text of {name!r} is not English ({', '.join(foreign[:_WORDS_SHOWN])}), and no language is named. "
            "Give --language, such as hu or fa, or set the corpus's `language` in lightverb.toml. "
            "To count it as English all the same, give --language en."
        )


def _lemmas(corpus: Corpus, root: Path) -> pl.DataFrame:
    """The commonest, from arrays that the build has stored. A table of counts has only its nouns."""
    view = "word_array" if corpus.has_tokens else "noun_array"
    words = pl.DataFrame(read_array(checked_path(root, corpus.file(view))))
    if not corpus.has_tokens:
        words = words.with_columns(lemma="noun", pos=pl.lit("NOUN"))
    words = words.filter(~pl.col("pos").is_in(["PUNCT", "SYM", "NUM", "PROPN"]))
    return words.top_k(_WORDS_JUDGED, by="frequency").sort("frequency", "lemma", descending=[True, False])


def _foreign_words(words: pl.DataFrame) -> list[str]:
    """Those that show the text to be foreign, the commonest first; none if it may be English."""
    lemma = pl.col("lemma")
    function_words = words.filter(pl.col("pos").is_in(_FUNCTION_POS), lemma != "a")
    # Each sign needs a share of the tokens, and more words than a few loans. English corpora have under 0.1 of the
    # first and 0.001 of the others; Hungarian has over 0.9 of the first and 0.4 of the second.
    signs = [
        (function_words, ~lemma.is_in(_ENGLISH_FUNCTION_WORDS) & lemma.str.contains(r"^\p{L}+$"), 0.7, 10),
        (words, lemma.str.contains(r"[\p{L}--a-z]"), 0.2, 10),
        (words, lemma.str.contains(r"[\p{L}--\p{Latin}]"), 0.7, 3),
    ]
    for judged, is_foreign, share, least_words in signs:
        foreign = judged.filter(is_foreign)
        if foreign.height >= least_words and foreign["frequency"].sum() > share * int(judged["frequency"].sum()):
            return foreign["lemma"].unique(maintain_order=True).to_list()
    return []
