"""Does before a server's first request what that request would else wait for."""

from contextlib import suppress
from itertools import product

from lightverb.analysis.explore.concordance import ConcordanceRequest, concordance
from lightverb.analysis.index.instances import COLUMNS, instances_of
from lightverb.analysis.index.sentence_texts import fingerprints
from lightverb.analysis.index.text import has_index, open_text
from lightverb.analysis.lexicon.entries import LexiconRequest, lexicon
from lightverb.analysis.lexicon.explanation import ExplanationRequest, explain
from lightverb.analysis.lexicon.verbs import verb_frequencies
from lightverb.analysis.words import corpus_words
from lightverb.warehouse.deadline import check_time, time_limit
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.files.array_file import MappedArrays
from lightverb.warehouse.snapshot import Snapshot

# What is left after this long is done by the first request that needs it.
_WARMING_MS = 5000
# It takes the paths of most queries, and is quick in any corpus.
_QUERY = '[word=".*ing" | word="a"] [pos="ADJ"]? [lemma!="a"] | [pos="NUM"] [pos="NOUN"]'


def warm_up(snapshot: Snapshot) -> None:
    with time_limit(_WARMING_MS):
        indexed = [name for name in snapshot.corpora if has_index(snapshot, name)]
        for step, name in product((_warm_up_searches, _warm_up_lexicon, _warm_up_instances), indexed):
            # A damaged corpus tells whoever asks for it.
            with suppress(LightverbError):
                check_time()
                step(snapshot, name)


def _warm_up_searches(snapshot: Snapshot, corpus: str) -> None:
    for part in open_text(snapshot, corpus).parts():
        if isinstance(part.index, MappedArrays):
            part.index.read_ahead()
        part.sentence_metadata()
    concordance(snapshot, corpus, ConcordanceRequest(query=_QUERY))
    corpus_words(snapshot, corpus)


def _warm_up_lexicon(snapshot: Snapshot, corpus: str) -> None:
    for entry in lexicon(snapshot, corpus, LexiconRequest(limit=1)).to_dicts():
        explain(snapshot, corpus, ExplanationRequest(verb=entry["verb"], noun=entry["noun"]))
    verb_frequencies(snapshot, corpus)


def _warm_up_instances(snapshot: Snapshot, corpus: str) -> None:
    """A pair's page and its examples search them."""
    text = open_text(snapshot, corpus)
    for part in text.parts():
        found = instances_of(text, part)
        found.rows_having({})
        for name in COLUMNS:
            found.column(name)
        fingerprints(part)
