"""The template process, and its forks that each run one untrusted query.

The server sends the template a socket for each query, and on that which snapshot is meant. The fork answers with
its process id, reads an order, and writes a verdict and the rows.
"""

import gc
import json
import os
import resource
import select
import signal
import socket
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb

from lightverb.api.rendering import rendered
from lightverb.api.sql import SqlRequest, check_size, sql
from lightverb.sql.definitions import shipped
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.files.integrity import trust
from lightverb.warehouse.query.catalog import another_connection, open_duckdb
from lightverb.warehouse.query.checked_files import served_parquet
from lightverb.warehouse.query.guard import check_query
from lightverb.warehouse.snapshot import Snapshot
from lightverb.warehouse.store import NO_SNAPSHOT, Warehouse
from lightverb.warehouse.tuning import spare_imports

_NICENESS = 5
# A fork would lack DuckDB's threads, so it starts them itself.
_NO_THREADS = {"threads": 1, "async_threads": 0}
_START_THREADS = "SET threads = 2"
_TRIAL = "SELECT 1"

_warehouses: dict[str, Warehouse] = {}


def opened(root: str, snapshot_id: str, allowed: list[str] | None) -> Snapshot:
    """With paths relative to `root`: the catalog and DuckDB's errors quote them, and must not say where that is."""
    whole = _warehouses.setdefault(root, Warehouse(Path(root))).open(snapshot_id)
    relative = whole.once("relative", lambda: Snapshot(Path(), whole.manifest)) if whole.corpora else whole
    snapshot = relative if allowed is None else relative.limited_to(allowed)
    # Parsed and listed now, and so once for all forks.
    _ = snapshot.definitions, served_parquet(snapshot)
    return snapshot


def answer(snapshot: Snapshot, order: dict[str, Any], connection: duckdb.DuckDBPyConnection) -> bytes:
    trust(order["checked"])
    # The default action ends the process at once, also inside DuckDB and also if the server has died.
    signal.setitimer(signal.ITIMER_REAL, order["time_limit_ms"] / 1000)
    request = SqlRequest(**{name: order[name] for name in ("sql", "params", "tables", "row_limit")})
    body = rendered(sql(snapshot, request, order["result_limit_mb"], connection), order["format"])
    signal.setitimer(signal.ITIMER_REAL, 0)
    check_size(len(body), order["result_limit_mb"])
    return body


def serve_one(line: socket.socket, meant: list[Any], engine: duckdb.DuckDBPyConnection) -> None:
    line.sendall(str(os.getpid()).encode())
    connection = another_connection(engine).execute(_START_THREADS)
    if not select.select([line], [], [], 0)[0]:
        # A fork's first query takes thrice as long, since it must map the pages that it touches.
        check_query(connection, _TRIAL, shipped())
        connection.sql(_TRIAL).to_arrow_table()
    if not (order := line.makefile("rb").read()):
        return
    try:
        snapshot = opened(*meant)
        if not snapshot.root.is_absolute():
            os.chdir(meant[0])
        refusal, body = {}, answer(snapshot, json.loads(order), connection)
    except LightverbError as error:
        refusal, body = {"status": error.status, "message": str(error)}, b""
    line.sendall(json.dumps({**refusal, "bytes": len(body)}).encode() + b"\n" + body)
    line.shutdown(socket.SHUT_WR)


@contextmanager
def ending_the_process() -> Iterator[None]:
    """A fork must never return to the template's loop."""
    try:
        yield
    except ConnectionError:
        pass
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(0)


def warm_up() -> None:
    """A first query has imports to make and validators to build."""
    empty = Warehouse(Path()).open(NO_SNAPSHOT)
    with open_duckdb(None, **_NO_THREADS) as connection:
        rendered(sql(empty, SqlRequest(sql=_TRIAL), None, connection), "json")
    # A search for cycles would make each fork copy every object's page.
    gc.freeze()


def main(memory_limit_mb: int) -> None:
    # Should the guard ever let a write through, no file can take a byte.
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The system reaps the forks.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    os.nice(_NICENESS)
    spare_imports()
    warm_up()
    # DuckDB gets less than the whole, so that it can refuse in its own words before the process is killed.
    engine = open_duckdb(None, memory_limit=f"{memory_limit_mb * 2 // 3}MiB", **_NO_THREADS)
    server = socket.socket(fileno=os.dup(sys.stdin.fileno()))
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    while descriptors := socket.recv_fds(server, 1, 1)[1]:
        with socket.socket(fileno=descriptors[0]) as line, line.makefile("rb") as heard:
            if not (said := heard.readline()):
                continue
            meant = json.loads(said)
            # The fork meets the same fault, and reports it.
            with suppress(LightverbError):
                opened(*meant)
            if os.fork() == 0:
                with ending_the_process():
                    server.close()
                    serve_one(line, meant, engine)


if __name__ == "__main__":
    main(int(sys.argv[1]))
