"""Takes from a corpus of the warehouse what training freezes into a model. Its gold labels are never read."""

from collections import Counter

import numpy as np
import polars as pl

from lightverb.analysis.detector.features.evidence import MEASURES, Evidence, reduce_vectors
from lightverb.analysis.detector.text.sentences import Sentence, sentences_of
from lightverb.analysis.vectors.space import open_space
from lightverb.warehouse.files.integrity import checked_path
from lightverb.warehouse.query.catalog import connect
from lightverb.warehouse.snapshot import Snapshot

# The commonest are kept, so that a model's size does not grow with the corpus.
_NOUNS, _VERBS, _PAIRS = 10_000, 5_000, 200_000
_SAMPLE_TOKENS = 300_000


def corpus_evidence(snapshot: Snapshot, corpus: str, space: str) -> Evidence:
    vectors = open_space(snapshot, corpus, space)
    nouns, frequencies = vectors.words_of("NOUN")
    nouns = np.sort(nouns[np.lexsort((nouns, -frequencies))[:_NOUNS]])
    words = pl.DataFrame(snapshot.table(corpus, "word_array")).sort("frequency", "lemma", descending=[True, False])
    with connect(snapshot, ["verb_noun_measures"]) as connection:
        pairs = connection.sql("FROM verb_noun_measures WHERE corpus = ?", params=[corpus]).to_arrow_table()
    measures = pl.DataFrame(pairs).sort("frequency", "verb", "noun", descending=[True, False, False]).head(_PAIRS)

    def commonest(pos: str, count: int) -> Counter[str]:
        return Counter(dict(words.filter(pl.col("frequency") > 1, pos=pos).head(count)["lemma", "frequency"].rows()))

    return Evidence(
        as_verb=commonest("VERB", _VERBS),
        as_noun=commonest("NOUN", _NOUNS),
        measures={
            f"{verb}\t{noun}": tuple(None if score is None else float(f"{score:.3g}") for score in scores)
            for verb, noun, *scores in measures.select("verb", "noun", *MEASURES).rows()
        },  # pyright: ignore[reportArgumentType]
        vectors=reduce_vectors(vectors.words[nouns].str.strip_suffix("_NOUN").to_list(), vectors.matrix[nouns]),
    )


def corpus_sample(snapshot: Snapshot, corpus: str) -> list[Sentence]:
    """Whole sentences, evenly spread over the corpus."""
    found = snapshot.corpus(corpus)
    step = max(1, found.tokens // _SAMPLE_TOKENS)
    chosen = (pl.col("position") == 1).cum_sum() % step == 0
    return [
        sentence
        for file in (part.input("stored_tokens") for part in found.text_parts)
        for sentence in sentences_of(
            pl.read_parquet(checked_path(snapshot.root, file), glob=False).filter(chosen), found.profile.words
        )
    ]
