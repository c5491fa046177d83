import gc
import os
from pathlib import Path

import pytest
from filelock import FileLock
from labelled import trained
from support import SAMPLE, ingest, unscored

from lightverb.analysis.detector.model_file import save_model
from lightverb.server.app import create_app
from lightverb.warehouse.store import Warehouse


def pytest_collection_finish():
    """Each full collection would else look at every object of every library that the tests import."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _no_waiting_for_the_disk():
    """Only a power cut would show the difference. Commands in processes of their own still wait."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", lambda _descriptor: None)
        yield


@pytest.fixture(autouse=True)
def _no_settings_of_the_users(monkeypatch):
    for variable in ("LIGHTVERB_WAREHOUSE", "LIGHTVERB_CONFIG"):
        monkeypatch.delenv(variable, raising=False)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """CI has all data and tools, so there a skipped test is one that failed to run."""
    report = yield
    if report.skipped and os.environ.get("LIGHTVERB_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"{item.nodeid} was skipped: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def shared():
    """The folder of real corpora and expected results."""
    if folder := os.environ.get("LIGHTVERB_TEST_DATA"):
        return Path(folder).resolve()
    pytest.skip("LIGHTVERB_TEST_DATA is not set")


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Gives a warehouse with one corpus, built once for all tests and workers. Tests must not change it."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def build(corpus, paths, **settings):
        warehouse = Warehouse(base / f"built-{corpus}")
        with FileLock(base / f"built-{corpus}.lock"):
            if not warehouse.snapshot().corpora:
                ingest(warehouse, paths, corpus, **settings)
        return warehouse

    return build


@pytest.fixture(scope="session")
def sample(built):
    return built("sample", SAMPLE)


@pytest.fixture(scope="session")
def ewt(built, shared):
    return built("ewt", shared / "data/ud-english-ewt")


@pytest.fixture(scope="session")
def gum(built, shared):
    return built("gum", shared / "data/gum")


@pytest.fixture
def no_scores():
    """For a test of what is read and counted, whichever way it ingests."""
    with unscored():
        yield


@pytest.fixture
def model(tmp_path):
    """The path of a small trained detector."""
    save_model(trained(), tmp_path / "m.lvc")
    return str(tmp_path / "m.lvc")


@pytest.fixture(scope="session")
def client(sample):
    """The API over the sample corpus."""
    app = create_app(sample)
    yield app.test_client()
    app.extensions["lightverb"].sandbox.close()
