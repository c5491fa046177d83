"""Syncs, verifies and collects at the times that lightverb.toml gives, one after another."""

import logging
import math
import time
from collections.abc import Callable, Collection
from dataclasses import replace
from datetime import datetime
from typing import NoReturn

from cronsim import CronSim
from dateutil.tz import tzlocal

from lightverb.ingest.sync import sync
from lightverb.ingest.workers.run import RunOptions
from lightverb.warehouse.errors import LightverbError, Unavailable
from lightverb.warehouse.runs import logged_run
from lightverb.warehouse.settings import AT_START, CorpusSettings, Settings
from lightverb.warehouse.store import Warehouse
from lightverb.warehouse.upkeep.collection import collect
from lightverb.warehouse.upkeep.history import all_snapshots
from lightverb.warehouse.upkeep.verification import verify
from lightverb.warehouse.writer import writing

log = logging.getLogger("lightverb.scheduler")


class Timetable:
    """Says which cron expressions are due. Times that pass during a long run make one run after it."""

    def __init__(self) -> None:
        # Timestamps, since times on the clock repeat when it goes back.
        self._next: dict[str, float] = {AT_START: -math.inf}

    def due(self, expressions: Collection[str], now: datetime) -> set[str]:
        """`now` has the time zone that the expressions are read in."""
        due = {expression for expression in expressions if self._next.get(expression, math.inf) <= now.timestamp()}
        waiting = {expression: at for expression, at in self._next.items() if expression not in due}
        self._next = {expression: waiting.get(expression) or _next_time(expression, now) for expression in expressions}
        return due


def _next_time(expression: str, now: datetime) -> float:
    if expression == AT_START:
        return math.inf
    # In the repeated hour, cronsim may offer a time of its first pass.
    times = (moment.timestamp() for moment in CronSim(expression, now))
    return next((at for at in times if at > now.timestamp()), math.inf)


def run_scheduler(warehouse: Warehouse, read_settings: Callable[[], Settings], options: RunOptions) -> NoReturn:
    """Reads the settings again every second, so that an edit needs no restart."""
    settings, timetable, fault = read_settings(), Timetable(), None
    if not _expressions(settings):
        raise LightverbError(
            'Nothing is scheduled. Put a line such as schedule = "0 3 * * *" at the top of lightverb.toml.'
        )
    log.info("Waiting for: %s", "; ".join(sorted(_expressions(settings))))
    while True:
        try:
            settings, fault = read_settings(), None
        except LightverbError as error:
            if str(error) != fault:
                log.error("The last good settings stay in force. %s", error)
            fault = str(error)
        if due := timetable.due(_expressions(settings), datetime.now(tzlocal())):
            try:
                run_due(warehouse, settings, due, replace(options, settle_seconds=settings.settle_seconds))
            except Exception:
                log.exception("The run failed. The next one is still scheduled.")
        time.sleep(1)


def _expressions(settings: Settings) -> set[str]:
    own = (section.schedule for section in (settings, settings.drop_folder, *settings.corpora.values()) if section)
    return {expression for expression in (*own, settings.collect_schedule, settings.verify_schedule) if expression}


def run_due(warehouse: Warehouse, settings: Settings, due: Collection[str], options: RunOptions) -> None:
    drop_schedule = (settings.drop_folder and settings.drop_folder.schedule) or settings.schedule

    def is_due(corpus: str | None, in_drop_folder: bool) -> bool:
        own = settings.corpora.get(corpus or "", CorpusSettings()).schedule
        return (own or (drop_schedule if in_drop_folder else settings.schedule)) in due

    for corpus, outcome in sync(warehouse, settings, is_due, options, "schedule"):
        if isinstance(outcome, LightverbError):
            log.error("%s: %s", corpus or "drop folder", outcome)
        else:
            log.info("%s", outcome if outcome.changed else f"{corpus}: nothing changed.")
    if settings.verify_schedule in due and not _verified(warehouse, options):
        # An old snapshot may be the only whole one.
        return
    if settings.collect_schedule in due:
        collected = collect(warehouse, on_wait=options.on_wait)
        if collected.unlisted:
            log.warning("The state does not list %s. Run `lightverb snapshots repair`.", ", ".join(collected.unlisted))
        log.info("Collected %d snapshots, %d bytes.", len(collected.snapshots), collected.bytes)


def _verified(warehouse: Warehouse, options: RunOptions) -> bool:
    """Checks every snapshot, and puts the outcome in the log of runs. The lock keeps files from being collected."""
    try:
        with (
            writing(warehouse, options.on_wait) as writer,
            logged_run(warehouse.root, writer.id, "verify", None) as row,
        ):
            snapshots = all_snapshots(warehouse)
            if faults := sorted({f"{path} {fault}" for _, path, fault in verify(warehouse, snapshots)}):
                raise Unavailable(
                    f"Damaged files: {len(faults):,}, such as {faults[0]}. `lightverb snapshots verify` lists them, "
                    "and `lightverb sync` makes those of the current snapshot again."
                )
            row.update(status="unchanged")
    except Unavailable as error:
        log.error("%s", error)
        return False
    log.info("Whole snapshots: %d.", len(snapshots))
    return True
