"""The runs that change a warehouse's corpora: ingest and drop."""

import dataclasses
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

import duckdb
import polars as pl

from lightverb.ingest.build import Plan, build_corpus
from lightverb.ingest.derive.upgrade import upgraded
from lightverb.ingest.head_start import reading_processes
from lightverb.ingest.plan.sources import Wanted
from lightverb.ingest.report import Report, make_report
from lightverb.ingest.workers.cluster import connected
from lightverb.ingest.workers.run import MB_A_MILLION_TOKENS, Run, RunOptions
from lightverb.sql.definitions import shipped
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.manifest import NAME_PATTERN, Duplicates
from lightverb.warehouse.read_options import ReadOptions
from lightverb.warehouse.runs import logged_run
from lightverb.warehouse.settings import CorpusSettings, Settings
from lightverb.warehouse.snapshot import Snapshot
from lightverb.warehouse.store import Warehouse
from lightverb.warehouse.writer import writing


def ingest(
    warehouse: Warehouse,
    corpus: str,
    paths: Sequence[Path] = (),
    *,
    read_options: ReadOptions | None = None,
    language: str | None = None,
    duplicates: Duplicates | None = None,
    detector: str | None = None,
    judgements: Sequence[str] | None = None,
    skip_bad: bool = False,
    replace: bool = False,
    settings: Settings | None = None,
    options: RunOptions | None = None,
) -> Report:
    """Adds or updates `paths` as sources of `corpus`; without any, the sources that the settings list."""
    settings = settings or Settings()
    wanted = wanted_sources(corpus, paths, read_options, skip_bad, settings)
    with running(warehouse, settings, options) as run:
        if replace:
            run.writer.give_up(corpus)
        elif corpus in run.writer.previous.manifest.unreadable:
            raise run.writer.previous.unreadable(corpus)
        plan = Plan(wanted, not replace, language, duplicates, detector, judgements)
        return update(corpus, lambda: plan, run, "ingest")


def wanted_sources(
    corpus: str, paths: Sequence[Path], read_options: ReadOptions | None, skip_bad: bool, settings: Settings
) -> list[Wanted]:
    check_name(corpus)
    configured = settings.corpora.get(corpus, CorpusSettings())
    skip_bad = skip_bad or bool(configured.skip_bad)
    listed = {source.path.resolve(): source.options for source in configured.sources}
    wanted = [Wanted(path, read_options or listed.get(path.resolve()), skip_bad) for path in paths]
    if not paths and read_options:
        raise LightverbError(
            "Reading options apply to the paths given with them. Name a path, or set them in lightverb.toml."
        )
    wanted = wanted or configured_sources(configured, skip_bad)
    if not wanted:
        raise LightverbError(
            f"Name the files or folders to ingest, or list the sources of {corpus!r} in lightverb.toml."
        )
    return wanted


def update(corpus: str, plan: Callable[[], Plan], run: Run, command: str) -> Report:
    """Builds one corpus and publishes it, with a row in the log of runs whatever comes of it."""
    with logged_run(run.writer.warehouse.root, run.writer.id, command, corpus) as row:
        with storage_faults(), on_cluster(run) as spread:
            run.corpora[corpus], changes = build_corpus(corpus, plan(), spread)
            snapshot = publish(run)
        if _follows_an_upgrade(run) and (others := sorted(run.corpora.keys() - {corpus})):
            changes.notes.append(
                f"This release also counted {', '.join(others)} again, by its own rules. Snapshot "
                f"{run.writer.previous.id} has the earlier numbers, and `lightverb sync` reads their sources again."
            )
        report = make_report(snapshot, corpus, snapshot.id != run.writer.previous.id, changes)
        row.update(
            status="published" if report.changed else "unchanged",
            snapshot=snapshot.id,
            files_read=changes.read,
            files_removed=changes.removed,
            files_waiting=changes.waiting,
            files_bad=sum(entry.status == "bad" for entry in report.set_aside),
            tokens=report.tokens,
        )
    return report


def drop(warehouse: Warehouse, corpus: str, options: RunOptions | None = None) -> Snapshot:
    """Earlier snapshots still hold it, until they are collected."""
    _check_exists(warehouse.snapshot(), corpus)
    with (
        running(warehouse, Settings(), options) as run,
        logged_run(warehouse.root, run.writer.id, "drop", corpus) as row,
    ):
        _check_exists(run.writer.previous, corpus)
        run.writer.give_up(corpus)
        run.corpora.pop(corpus, None)
        with storage_faults():
            snapshot = publish(run)
        row.update(status="published", snapshot=snapshot.id)
    return snapshot


def _check_exists(snapshot: Snapshot, corpus: str) -> None:
    if corpus not in snapshot.manifest.unreadable:
        snapshot.corpus(corpus)


def check_name(corpus: str) -> None:
    if not re.fullmatch(NAME_PATTERN, corpus):
        raise LightverbError(
            f"{corpus!r} cannot name a corpus. Use a letter or digit, then up to 63 of A-Z, a-z, 0-9, '_', '.', '-'."
        )


def configured_sources(configured: CorpusSettings, skip_bad: bool) -> list[Wanted]:
    return [Wanted(source.path, source.options, skip_bad, configured=True) for source in configured.sources]


@contextmanager
def running(warehouse: Warehouse, settings: Settings, options: RunOptions | None) -> Iterator[Run]:
    options = options or RunOptions()
    processes = options.processes or reading_processes()
    with writing(warehouse, options.on_wait) as writer, closing(processes):
        yield Run(writer, settings, options, dict(writer.previous.corpora), processes)


@contextmanager
def on_cluster(run: Run) -> Iterator[Run]:
    address = run.options.cluster or run.settings.cluster
    with connected(address, run.writer.scratch) if address else nullcontext() as cluster:
        yield dataclasses.replace(run, cluster=cluster)


def publish(run: Run) -> Snapshot:
    """A snapshot has one set of SQL files, so after an upgrade every corpus is brought up to them."""
    corpora = run.corpora
    if _follows_an_upgrade(run):
        corpora = {name: upgraded(name, corpus, run) for name, corpus in corpora.items()}
    return run.writer.publish(corpora)


def _follows_an_upgrade(run: Run) -> bool:
    return shipped().files != run.writer.previous.manifest.sql


@contextmanager
def storage_faults() -> Iterator[None]:
    try:
        yield
    except duckdb.OutOfMemoryException:
        raise LightverbError(
            "The run needs more than its memory limit. Raise memory_limit_mb: "
            f"a corpus needs about {MB_A_MILLION_TOKENS} MB for each million tokens."
        ) from None
    except (OSError, duckdb.IOException, pl.exceptions.ComputeError) as error:
        if isinstance(error, pl.exceptions.ComputeError) and "os error" not in str(error):
            raise
        raise LightverbError(f"The run could not read or write a file, and changed nothing: {error}") from None
