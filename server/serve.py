"""Runs the application under gunicorn."""

import logging
import socket
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from typing import Any

import gunicorn.http.message
import gunicorn.util
from flask import Flask
from gunicorn.app.base import BaseApplication

from lightverb.server.access import Access, is_loopback
from lightverb.server.bearer_tokens import read_tokens
from lightverb.server.share import WAITING_PLACES
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.settings import ServerSettings
from lightverb.warehouse.store import Warehouse

# Beside those that costly requests may hold.
_FREE_THREADS = 4
# Room for a query of 10,000 characters in any script, escaped.
_LONGEST_ADDRESS = 2**18


def serve(
    warehouse: Warehouse,
    settings: ServerSettings,
    host: str,
    port: int,
    workers: int,
    announce: Callable[[str], object],
) -> None:
    on_loopback = is_loopback(host)
    if Access(warehouse.root, on_loopback, settings.allowed_hosts).is_exposed and not read_tokens(warehouse.root):
        raise LightverbError("Serving beyond loopback needs a token. Make one with `lightverb tokens create NAME`.")
    warehouse.snapshot()
    try:
        # Bound here, so that a port in use gets a plain message and port 0 can be announced.
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise LightverbError(f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port.") from None
    address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"

    def load() -> Flask:
        # Imported in each worker: a fork after Polars has started its threads would hang.
        from lightverb.server.app import create_app
        from lightverb.server.warming import warm_up

        logging.basicConfig(format="%(asctime)s %(message)s", level=logging.INFO)
        app = create_app(warehouse, settings, on_loopback)
        app.extensions["lightverb"].sandbox.prepare(warehouse.snapshot())
        # A worker must start whatever has become of the warehouse, so that it can say so.
        with suppress(LightverbError):
            warm_up(warehouse.snapshot(), app)
        return app

    # gunicorn has no settings for these two: it caps an address at 8 KB, and words its own refusals as HTML.
    gunicorn.http.message.MAX_REQUEST_LINE = _LONGEST_ADDRESS
    gunicorn.util.write_error = _write_problem
    costly = settings.sql_concurrency + settings.search_concurrency + settings.download_concurrency
    options = {
        "bind": f"fd://{listener.detach()}",
        "workers": workers,
        "worker_class": "gthread",
        "threads": costly + WAITING_PLACES + _FREE_THREADS,
        "graceful_timeout": settings.sql_time_limit_ms // 1000 + 25,
        "limit_request_line": _LONGEST_ADDRESS,
        "loglevel": "warning",
        "control_socket_disable": True,
        "when_ready": lambda _: announce(address),
    }
    _Gunicorn(load, options).run()


def _write_problem(sock: socket.socket, status_int: int, reason: str, mesg: str) -> None:
    from lightverb.server.problems import MEDIA_TYPE, problem_json

    advice = " Send the parameters as JSON in a POST." if status_int == HTTPStatus.REQUEST_URI_TOO_LONG else ""
    body = problem_json(status_int, f"{mesg or reason}.{advice}", {})
    headers = f"Connection: close\r\nContent-Type: {MEDIA_TYPE}\r\nContent-Length: {len(body)}"
    gunicorn.util.write_nonblock(sock, f"HTTP/1.1 {status_int} {reason}\r\n{headers}\r\n\r\n".encode() + body)


class _Gunicorn(BaseApplication):
    def __init__(self, load: Callable[[], Flask], options: dict[str, Any]) -> None:
        self._load, self._options = load, options
        super().__init__()

    def load_config(self) -> None:
        assert self.cfg is not None
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        return self._load()
