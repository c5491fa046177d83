"""Does before a server's first request what that request would else wait for."""

import logging
from contextlib import suppress
from functools import partial
from itertools import product
from typing import Any
from urllib.parse import quote

from flask import Flask, g, request

from lightverb.analysis.explore.concordance import ConcordanceRequest, concordance
from lightverb.analysis.index.instances import COLUMNS, instances_of
from lightverb.analysis.index.sentence_texts import fingerprints
from lightverb.analysis.index.text import has_index, open_text
from lightverb.analysis.index.units import items_of
from lightverb.analysis.lexicon.entries import LexiconRequest, lexicon
from lightverb.analysis.lexicon.explanation import ExplanationRequest, explain
from lightverb.analysis.lexicon.verb_rows import rows_of_verbs
from lightverb.analysis.lexicon.verbs import verb_frequencies
from lightverb.analysis.measures.inventory import open_inventory
from lightverb.analysis.search.tester import list_values
from lightverb.analysis.words import corpus_words
from lightverb.warehouse.deadline import check_time, time_limit
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.files.array_file import MappedArrays
from lightverb.warehouse.snapshot import Snapshot
from lightverb.warehouse.validation import validated

# Enough for 100M tokens. What is left after this long is done by the first request that needs it.
_WARMING_MS = 15_000
# The costlier steps take most of a second, which a server of a few trial files does not wait for.
_LARGE_TOKENS = 100_000
# It takes the paths of most queries, and is quick in any corpus.
_QUERY = '[word=".*ing" | word="a"] [pos="ADJ"]? [lemma!="a"] | [pos="NUM"] [pos="NOUN"]'


def warm_up(snapshot: Snapshot, app: Flask | None = None) -> None:
    pages = [partial(_warm_up_pages, app)] if app else []
    steps = [_warm_up_searches, _warm_up_lexicon, *pages, _warm_up_instances, _warm_up_lists]
    with time_limit(_WARMING_MS):
        for step, name in product(steps, [name for name in snapshot.corpora if has_index(snapshot, name)]):
            try:
                # A damaged corpus tells whoever asks for it.
                with suppress(LightverbError):
                    check_time()
                    step(snapshot, name)
            except Exception:
                # A fault that one corpus brings out must not keep the others from being served.
                logging.getLogger(__name__).exception("Could not warm up %s", name)


def _warm_up_searches(snapshot: Snapshot, corpus: str) -> None:
    for part in open_text(snapshot, corpus).parts():
        if isinstance(part.index, MappedArrays):
            part.index.read_ahead()
        part.sentence_metadata()
    concordance(snapshot, corpus, ConcordanceRequest(query=_QUERY))
    corpus_words(snapshot, corpus)
    ConcordanceRequest.schemas()


def _warm_up_lexicon(snapshot: Snapshot, corpus: str) -> None:
    for pair in _leading_pairs(snapshot, corpus):
        explain(snapshot, corpus, validated(ExplanationRequest, pair))
    verbs = snapshot.corpus(corpus).profile.measures.basic_verbs if _is_large(snapshot, corpus) else ()
    for verb, view in product(verbs, ("lvc_frames", "pattern_counts")):
        check_time()
        rows_of_verbs(snapshot, corpus, view, [verb])
    verb_frequencies(snapshot, corpus)
    open_inventory(snapshot, corpus).facts("")
    ExplanationRequest.schemas()
    LexiconRequest.schemas()


def _warm_up_instances(snapshot: Snapshot, corpus: str) -> None:
    """A pair's page and its examples search them."""
    text = open_text(snapshot, corpus)
    for part in text.parts():
        found = instances_of(text, part)
        found.rows_having({})
        for name in COLUMNS:
            found.column(name)
        fingerprints(part)


def _warm_up_lists(snapshot: Snapshot, corpus: str) -> None:
    text = open_text(snapshot, corpus)
    for column in ("form", "lemma"):
        list_values(text, column)
    items_of(text, "word")


def _warm_up_pages(app: Flask, snapshot: Snapshot, corpus: str) -> None:
    """A pair's page has the templates, menus and forms that all share."""
    if not _is_large(snapshot, corpus):
        return
    for pair in _leading_pairs(snapshot, corpus):
        with app.test_request_context(f"/corpora/{quote(corpus)}/pair", query_string=pair):
            g.snapshot, g.corpus, g.asked_corpus, g.token = snapshot, corpus, corpus, None
            request.view_args = {}
            app.view_functions["pages.pair"]()


def _is_large(snapshot: Snapshot, corpus: str) -> bool:
    return snapshot.corpus(corpus).tokens >= _LARGE_TOKENS


def _leading_pairs(snapshot: Snapshot, corpus: str) -> list[dict[str, Any]]:
    """The lexicon's first, if it has any."""
    return lexicon(snapshot, corpus, LexiconRequest(limit=1)).rows.select(["verb", "noun"]).to_pylist()
