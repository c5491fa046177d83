from types import SimpleNamespace

import pytest

from lightverb.ingest.workers.run import Run, RunOptions
from lightverb.warehouse.manifest import Corpus, Part
from lightverb.warehouse.settings import Settings


@pytest.mark.parametrize(
    ("millions", "limit_mb", "expected_mb"),
    [(100, None, 4000), (1000, None, 12_000), (10_000, None, 16_384), (1000, 2000, 2000)],
)
def test_the_default_memory_limit_grows_with_the_corpus(millions, limit_mb, expected_mb, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=32 * 2**30))
    run = Run(None, Settings(), RunOptions(jobs=2, memory_limit_mb=limit_mb), {}, None)
    corpus = Corpus.model_construct(parts=[Part(tokens=10**6, read=())] * millions)
    assert run.sized_for(corpus).memory_mb == expected_mb
