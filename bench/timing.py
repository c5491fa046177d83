"""Times commands and requests for the benchmarks."""

import asyncio
import http.client
import os
import re
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import psutil

LIGHTVERB = Path(sys.executable).with_name("lightverb")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    # Of the process and its children together.
    peak_mb: float
    messages: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.1f} s of CPU, peak {self.peak_mb:,.0f} MB)"


def cost_of(*command: object) -> Cost:
    """From process start to exit."""
    # A corpus that was just generated would otherwise be written to disk while the command runs.
    os.sync()
    before, started, peak = _cpu_seconds(), time.perf_counter(), 0
    with psutil.Popen([*map(str, command)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        messages = None
        while messages is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children(recursive=True))))
            with suppress(subprocess.TimeoutExpired):
                _, messages = process.communicate(timeout=0.1)
    if process.returncode:
        sys.exit(messages)
    return Cost(time.perf_counter() - started, _cpu_seconds() - before, peak / 2**20, messages)


@contextmanager
def listening(*command: object, log: Path) -> Iterator[int]:
    """The port of a server that prints its address."""
    with log.open("w") as out, subprocess.Popen([*map(str, command)], stderr=out) as server:
        try:
            while not (found := re.search(r"http://127\.0\.0\.1:(\d+)", log.read_text())):
                if server.poll() is not None:
                    sys.exit(log.read_text())
                time.sleep(0.1)
            yield int(found[1])
        finally:
            server.terminate()


def median_ms(port: int, paths: Iterable[str]) -> float:
    connection, times = http.client.HTTPConnection("127.0.0.1", port), []
    for path in paths:
        started = time.perf_counter()
        connection.request("GET", path)
        response = connection.getresponse()
        body = response.read()
        times.append(time.perf_counter() - started)
        if response.status != 200:
            sys.exit(f"{path}: {body.decode()}")
    connection.close()
    return 1000 * statistics.median(times)


def requests_a_second(port: int, routes: Mapping[str, Sequence[str]], clients: int = 16) -> dict[str, float]:
    """The median of five rounds of a second for each route's paths. The clients share the server's cores.

    The routes take turns on the same connections, since the rate depends on how those fall to the server's workers.
    """
    asked = {
        route: cycle(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode() for path in paths)
        for route, paths in routes.items()
    }

    async def client(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, route: str, until: float) -> int:
        answers = 0
        while time.perf_counter() < until:
            writer.write(next(asked[route]))
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(re.findall(rb"(?i)content-length: (\d+)", head)[0]))
            if not head.startswith(b"HTTP/1.1 200"):
                sys.exit(head.decode())
            answers += 1
        return answers

    async def load() -> dict[str, float]:
        connections = await asyncio.gather(*(asyncio.open_connection("127.0.0.1", port) for _ in range(clients)))
        rates: dict[str, list[float]] = {route: [] for route in routes}
        for route in [*routes] * 6:
            started = time.perf_counter()
            answers = await asyncio.gather(*(client(*connection, route, started + 1) for connection in connections))
            rates[route].append(sum(answers) / (time.perf_counter() - started))
        for _, writer in connections:
            writer.close()
        # The first round lets every worker open the snapshot.
        return {route: statistics.median(rounds[1:]) for route, rounds in rates.items()}

    return asyncio.run(load())


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
