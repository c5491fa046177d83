"""Runs tasks on all cores. Workers import this before Polars, so it must not import Polars itself."""

import ctypes
import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, contextmanager, suppress
from importlib import import_module
from multiprocessing.connection import Connection
from typing import Any, NamedTuple, TypeVar

from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.tuning import look_for_cycles_seldom, spare_imports

Task = TypeVar("Task")
Result = TypeVar("Result")


# Below this, starting processes costs more than it saves.
PROCESS_BYTES = 24 * 2**20
# glibc reads its setting as a process starts, so only workers can be given huge pages.
_WORKER_SETTINGS = {"POLARS_MAX_THREADS": "1", "OMP_NUM_THREADS": "1", "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}
_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_THRESHOLD = -1, -2, -3
_MALLOC_MB = {_M_TRIM_THRESHOLD: 128, _M_TOP_PAD: 16, _M_MMAP_THRESHOLD: 32}


class Cluster(NamedTuple):
    """Other machines' workers, and how many tasks they run at once."""

    executor: Executor
    threads: int


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def tune_for_ingest() -> None:
    """For a process that only ingests, before it imports NumPy, Arrow or Polars."""
    # Handing memory back after each batch costs a tenth of the time in page faults.
    os.environ["ARROW_DEFAULT_MEMORY_POOL"] = "system"
    huge_pages = ",thp:always" if sys.platform == "linux" else ""
    os.environ["_RJEM_MALLOC_CONF"] = f"dirty_decay_ms:3000,muzzy_decay_ms:0,oversize_threshold:0,narenas:1{huge_pages}"
    # Only glibc has this.
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        for option, megabytes in _MALLOC_MB.items():
            mallopt(option, megabytes * 2**20)
    # Parts are spread over the cores already, and BLAS's idle threads spin.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"


class Processes:
    """Worker processes. They take half a second to start, so they can be started ahead of their tasks."""

    def __init__(self, preloaded_module: str) -> None:
        self._preloaded_module = preloaded_module
        self._started: tuple[Any, Connection] | None = None
        self._jobs = 0

    @property
    def are_started(self) -> bool:
        return self._started is not None

    def start(self, jobs: int) -> Executor:
        # A run with little to read starts none, and need not wait for this import.
        from loky import ProcessPoolExecutor

        if jobs != self._jobs:
            self.close()
        if not self._started:
            # loky replaces a worker that has grown by 300 MB, between two tasks, and nothing is lost by that.
            warnings.filterwarnings("ignore", "A worker (stopped|was restarted) while some jobs were given")
            lifeline, held_end = multiprocessing.Pipe(duplex=False)
            # Forking after a Polars query hangs, and the standard library's spawning runs the user's script again.
            executor = ProcessPoolExecutor(
                jobs, initializer=_start_worker, initargs=(lifeline, self._preloaded_module), env=_WORKER_SETTINGS
            )
            self._started, self._jobs = (executor, held_end), jobs
            # The pool starts its processes when it is first given a task.
            executor.submit(int)
        return self._started[0]

    def close(self) -> None:
        if self._started:
            (executor, held_end), self._started = self._started, None
            executor.shutdown(kill_workers=True)
            held_end.close()

    @contextmanager
    def working(self, jobs: int) -> Iterator[Executor]:
        """They stay for the next step, until `close` frees their memory. After a fault their tasks must not run on."""
        try:
            yield self.start(jobs)
        except BaseException as fault:
            self.close()
            if isinstance(fault, BrokenProcessPool):
                raise LightverbError("A worker process died, perhaps for want of memory. Try fewer --jobs.") from None
            raise


def run_tasks(
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    jobs: int,
    workers: AbstractContextManager[Executor] | None = None,
) -> Iterator[Result]:
    """The results in order. Tasks are drawn only a little ahead, since making one may fill scratch space."""
    with workers or _threads(jobs) as executor:
        running: deque[Future[Result]] = deque()
        for task in tasks:
            running.append(executor.submit(work, task))
            while running and (len(running) > 2 * jobs or running[0].done()):
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


@contextmanager
def _threads(jobs: int) -> Iterator[Executor]:
    executor = ThreadPoolExecutor(jobs)
    try:
        yield executor
    finally:
        executor.shutdown(cancel_futures=True)


def _start_worker(lifeline: Connection, preloaded_module: str) -> None:
    spare_imports()
    look_for_cycles_seldom()
    tune_for_ingest()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, args=(lifeline,), daemon=True).start()
    import_module(preloaded_module)


def _end_with_parent(lifeline: Connection) -> None:
    """The pipe closes when the parent is killed. A worker must not write on after that."""
    with suppress(EOFError):
        lifeline.recv()
    os._exit(1)
