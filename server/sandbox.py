"""Runs untrusted SQL in a child process. DuckDB's own interrupt and memory limit do not stop one huge value."""

import json
import os
import select
import socket
import subprocess
import sys
import threading
import time
import weakref
from contextlib import suppress
from typing import Any

import psutil

from lightverb.api.rendering import Format
from lightverb.api.sql import SqlRequest
from lightverb.warehouse.errors import Busy, LightverbError, TooLarge, TooSlow, Unavailable, error_with
from lightverb.warehouse.query.execution import checked_stamps
from lightverb.warehouse.settings import ServerSettings
from lightverb.warehouse.snapshot import Snapshot

_WATCH_SECONDS = 0.02
_START_SECONDS = 20
_READ_BYTES = 2**18
# A process with threads is not safe to fork.
_NO_THREADS = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "JE_ARROW_MALLOC_CONF": "background_thread:false"}


class Sandbox:
    """Each query has a process of its own, so nothing of one caller's is left for the next.

    That is a fork of the template, a process which has DuckDB open and never sees a query.
    """

    def __init__(self, limits: ServerSettings) -> None:
        self._limits = limits
        self._slots = threading.Semaphore(limits.sql_concurrency)
        self._lock = threading.RLock()
        self._template: tuple[subprocess.Popen[bytes], socket.socket] | None = None
        self._spare: tuple[weakref.ref[Snapshot], socket.socket] | None = None

    def run(self, snapshot: Snapshot, request: SqlRequest, form: Format) -> bytes:
        limits = self._limits
        order = {
            "sql": request.sql,
            "params": request.params,
            "tables": request.tables,
            "format": form,
            "row_limit": min(request.row_limit or limits.sql_row_limit, limits.sql_row_limit),
            "time_limit_ms": min(request.time_limit_ms or limits.sql_time_limit_ms, limits.sql_time_limit_ms),
            "result_limit_mb": limits.sql_result_limit_mb,
        }
        # Waiting would hold a thread that other requests need.
        if not self._slots.acquire(blocking=False):
            raise Busy(f"The server is running its limit of {limits.sql_concurrency} queries. Try again in a moment.")
        try:
            # This process remembers what it has checked, and the child would check it all again.
            order["checked"] = checked_stamps(snapshot, request.sql)
            with self._take(snapshot) as line:
                return _supervise(line, order, limits.sql_memory_limit_mb)
        finally:
            self._slots.release()

    def prepare(self, snapshot: Snapshot) -> None:
        """Makes a process ready for the next query. The template takes half a second to start, and a fork 10 ms."""
        # Parsed now, and not during the query.
        with suppress(Unavailable):
            _ = snapshot.definitions
        with self._lock:
            self._drop_spare()
            self._spare = weakref.ref(snapshot), self._fork(snapshot)

    def close(self) -> None:
        with self._lock:
            self._drop_spare()
            if self._template:
                (process, line), self._template = self._template, None
                with process, line:
                    process.kill()

    def _take(self, snapshot: Snapshot) -> socket.socket:
        with self._lock:
            if self._spare and self._spare[0]() is snapshot and not _is_hung_up(self._spare[1]):
                (_, line), self._spare = self._spare, None
            else:
                line = self._fork(snapshot)
            self.prepare(snapshot)
        return line

    def _drop_spare(self) -> None:
        if self._spare:
            self._spare[1].close()
        self._spare = None

    def _fork(self, snapshot: Snapshot) -> socket.socket:
        """The line to a new process that has the snapshot open."""
        if not self._template or self._template[0].poll() is not None:
            self.close()
            self._template = _start_template(self._limits.sql_memory_limit_mb)
        ours, theirs = socket.socketpair()
        ours.settimeout(_START_SECONDS)
        allowed = None if snapshot.allowed is None else sorted(snapshot.allowed)
        # If the template has just died, the line is found hung up.
        with theirs, suppress(OSError):
            socket.send_fds(self._template[1], [b"!"], [theirs.fileno()])
            ours.sendall(json.dumps([str(snapshot.root), snapshot.id, allowed]).encode() + b"\n")
        return ours


def _is_hung_up(line: socket.socket) -> bool:
    events = select.poll()
    events.register(line, select.POLLHUP)
    return bool(events.poll(0))


def _start_template(memory_limit_mb: int) -> "tuple[subprocess.Popen[bytes], socket.socket]":
    # -P keeps the working folder off the path, and the server's secrets stay out of the environment.
    inherited = {
        name: os.environ[name]
        for name in ("PYTHONPATH", "PYTHONHOME", "PYTHONPYCACHEPREFIX", "LD_LIBRARY_PATH", "TMPDIR")
        if name in os.environ
    }
    command = [sys.executable, "-B", "-P", "-m", "lightverb.server.sandbox_child", str(memory_limit_mb)]
    ours, theirs = socket.socketpair()
    with theirs:
        return subprocess.Popen(command, stdin=theirs.fileno(), env={**inherited, **_NO_THREADS, "TZ": "UTC"}), ours


def _supervise(line: socket.socket, order: dict[str, Any], memory_limit_mb: int) -> bytes:
    try:
        child = psutil.Process(int(line.recv(_READ_BYTES)))
        # This fails if the child has died, so that id cannot be another process's by now.
        line.sendall(json.dumps(order).encode())
        line.shutdown(socket.SHUT_WR)
    except (OSError, ValueError, psutil.Error):
        raise Unavailable("The SQL engine did not start. Try again in a moment.") from None
    # The child ends itself at its time limit. The later deadline covers one that cannot start the query.
    due = time.monotonic() + order["time_limit_ms"] / 1000
    try:
        verdict, body = _received(line, child, due + _START_SECONDS, memory_limit_mb)
    finally:
        with suppress(psutil.Error):
            child.kill()
    if verdict is None and time.monotonic() >= due:
        raise TooSlow(f"The query was stopped at its time limit of {order['time_limit_ms']:,} ms.")
    if verdict is None:
        raise LightverbError("The query crashed the SQL engine. Write it another way.")
    if "status" in verdict:
        raise error_with(verdict["status"])(verdict["message"])
    return body


def _received(
    line: socket.socket, child: psutil.Process, deadline: float, memory_limit_mb: int
) -> tuple[dict[str, Any] | None, bytes]:
    """The verdict and the rows. There is no verdict unless all of them came."""
    output = bytearray()
    line.settimeout(_WATCH_SECONDS)
    while time.monotonic() < deadline:
        try:
            if not (chunk := line.recv(_READ_BYTES)):
                break
            output += chunk
        except ConnectionError:
            break
        except TimeoutError:
            with suppress(psutil.Error):
                if child.memory_info().rss > memory_limit_mb * 2**20:
                    raise TooLarge(f"The query was stopped at its memory limit of {memory_limit_mb} MB.") from None
    head, ending, body = bytes(output).partition(b"\n")
    verdict = json.loads(head) if ending else None
    return verdict if verdict and verdict["bytes"] == len(body) else None, body
