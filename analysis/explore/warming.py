"""Does before a server's first search what that search would else wait for."""

from contextlib import suppress
from itertools import product

from lightverb.analysis.explore.concordance import ConcordanceRequest, concordance
from lightverb.analysis.index.instances import instances_of
from lightverb.analysis.index.text import open_text
from lightverb.analysis.pairs import open_pairs
from lightverb.analysis.words import corpus_words
from lightverb.warehouse.deadline import check_time, time_limit
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.files.array_file import MappedArrays
from lightverb.warehouse.snapshot import Snapshot

# What is left after this long is done by the first search that needs it.
_WARMING_MS = 5000
# It takes the paths of most queries, and is quick in any corpus.
_QUERY = '[word=".*ing" | word="a"] [pos="ADJ"]? [lemma!="a"] | [pos="NUM"] [pos="NOUN"]'


def warm_up(snapshot: Snapshot) -> None:
    with time_limit(_WARMING_MS):
        indexed = [name for name, corpus in snapshot.corpora.items() if all(part.index for part in corpus.parts)]
        for step, name in product((_warm_up_corpus, _warm_up_instances), indexed):
            # A damaged corpus tells whoever asks for it.
            with suppress(LightverbError):
                step(snapshot, name)


def _warm_up_instances(snapshot: Snapshot, corpus: str) -> None:
    """Every pair's page searches them."""
    check_time()
    open_pairs(snapshot, corpus)
    text = open_text(snapshot, corpus)
    for part in text.parts():
        instances_of(text, part)


def _warm_up_corpus(snapshot: Snapshot, corpus: str) -> None:
    check_time()
    has_sentence_metadata = False
    for part in open_text(snapshot, corpus).parts():
        if isinstance(part.index, MappedArrays):
            part.index.read_ahead()
        # Where sentences have metadata, it is too large to load unasked.
        has_sentence_metadata = has_sentence_metadata or bool(len(part.sentence_metadata().values))
    concordance(snapshot, corpus, ConcordanceRequest(query=_QUERY))
    corpus_words(snapshot, corpus)
