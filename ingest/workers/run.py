"""What the steps of one ingest or sync share."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field, replace

import psutil

from lightverb.ingest.workers.pool import Cluster, Processes, Result, Task, all_cores, run_tasks
from lightverb.warehouse.manifest import Corpus
from lightverb.warehouse.settings import LEAST_MEMORY_MB, Settings
from lightverb.warehouse.writer import Writer

# Called with what is being done, how much of it is done and how much there is.
Progress = Callable[[str, float, float], object]

# What the main process and each worker hold while a part is read.
_MAIN_MB, _WORKER_MB = 500, 700
_USUAL_MB_A_CORE = 2000
# What the counts and scores of a whole corpus need, though they spill.
MB_A_MILLION_TOKENS = 12


def no_progress(_step: str, _done: float, _total: float) -> None:
    pass


@dataclass(frozen=True)
class RunOptions:
    """How a run is carried out. None of it changes a number."""

    jobs: int = field(default_factory=all_cores)
    progress: Progress = no_progress
    # Called when another run holds the lock, before waiting for it. Without it the run is refused.
    on_wait: Callable[[], object] | None = None
    # Files changed more lately than this may be half copied, and wait for the next run.
    settle_seconds: float = 0
    # Whether a corpus may be published though much of it has vanished.
    allow_shrink: bool = False
    # These two override the settings of the same names.
    memory_limit_mb: int | None = None
    cluster: str | None = None
    # Workers for reading that are starting already.
    processes: Processes | None = None


@dataclass(frozen=True)
class Run:
    """One change to a warehouse, under its lock: what it may use, and what it will publish."""

    writer: Writer
    settings: Settings
    options: RunOptions
    # What will be published: the previous snapshot's corpora, with those built so far.
    corpora: dict[str, Corpus]
    processes: Processes
    cluster: Cluster | None = None
    # The size of the corpus that it is counting, once that is known.
    tokens: int = 0

    def sized_for(self, corpus: Corpus) -> "Run":
        return replace(self, tokens=corpus.tokens)

    @property
    def memory_mb(self) -> int:
        wanted = max(_USUAL_MB_A_CORE * self.options.jobs, MB_A_MILLION_TOKENS * self.tokens // 10**6)
        usual = min(wanted, psutil.virtual_memory().total // 2**21)
        return self.options.memory_limit_mb or self.settings.memory_limit_mb or max(usual, LEAST_MEMORY_MB)

    @property
    def sql_memory_mb(self) -> int:
        """What DuckDB may hold before it spills."""
        return self.memory_mb // 3

    @property
    def jobs(self) -> int:
        """How many parts this machine works on at once."""
        return max(min(self.options.jobs, (self.memory_mb - _MAIN_MB) // _WORKER_MB), 1)

    @property
    def workers(self) -> int:
        """How many tasks `map` runs at once."""
        return self.cluster.threads if self.cluster else self.jobs

    def map(self, work: Callable[[Task], Result], tasks: Iterable[Task], processes: bool = False) -> Iterator[Result]:
        """On the cluster if there is one, where a task may run twice: it must only add files."""
        if self.cluster:
            return run_tasks(work, tasks, self.workers, nullcontext(self.cluster.executor))
        return run_tasks(
            work, tasks, self.jobs, self.processes.working(self.jobs) if processes and self.jobs > 1 else None
        )

    def expect_reading(self) -> None:
        """Starts the processes that `map` will then want."""
        if not self.cluster and self.jobs > 1:
            self.processes.start(self.jobs)
