"""Connects to a Dask cluster whose workers share the warehouse's file system."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lightverb.ingest.workers.pool import Cluster
from lightverb.sql.definitions import shipped
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.files.checksums import digest
from lightverb.warehouse.release import RELEASE

_WAIT_SECONDS = 30


class _Submitter(Executor):
    """Gives Dask's own futures. Those of its `get_executor` never end if the scheduler dies as a result is fetched."""

    def __init__(self, client: Any) -> None:
        self._client = client

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        return self._client.submit(fn, *args, pure=False, **kwargs)


@contextmanager
def connected(address: str, scratch: Path) -> Iterator[Cluster]:
    try:
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
        from distributed.comm.core import CommClosedError
        from distributed.exceptions import WorkerStartTimeoutError
    except ImportError:
        raise LightverbError("A cluster needs Dask. Run `pip install '.[dask]'` in lightverb's folder.") from None
    try:
        client: Any = Client(address, timeout=_WAIT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LightverbError(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, _WAIT_SECONDS)
            states = client.run(_state, scratch)
        except (TimeoutError, WorkerStartTimeoutError):
            raise LightverbError(f"The cluster at {address} has no workers.") from None
        except ImportError:
            raise LightverbError(f"Install lightverb on every worker of {address}.") from None
        for worker, (release, sees_warehouse) in states.items():
            if release != _state(scratch)[0]:
                raise LightverbError(f"The worker {worker} has another lightverb. Install this one there.")
            if not sees_warehouse:
                raise LightverbError(f"The worker {worker} cannot see {scratch.parents[1]}. Mount it at the same path.")
        try:
            yield Cluster(_Submitter(client), sum(client.nthreads().values()))
        except (KilledWorker, CancelledError) as error:
            raise LightverbError(f"The cluster gave a task up, so nothing was changed. {error}") from None
        except (CommClosedError, ClosedClientError):
            raise LightverbError(f"The scheduler at {address} stopped answering, so nothing was changed.") from None


def _state(scratch: Path) -> tuple[str, bool]:
    return digest(RELEASE, shipped().files), scratch.is_dir()
