"""The Flask application: it checks who asks and what, calls one function and renders its answer."""

import logging
import time
from functools import partial

from flask import Flask, Response, g, request
from flask_swagger_ui import get_swaggerui_blueprint

from lightverb.analysis.cells import to_json
from lightverb.api.operations import OPERATIONS, Operation
from lightverb.api.rendering import MEDIA_TYPES
from lightverb.server.openapi import describe_api
from lightverb.server.pages.routes import pages
from lightverb.server.parameters import accepted_format, read_parameters
from lightverb.server.problems import handle_errors
from lightverb.server.service import Service
from lightverb.warehouse.errors import Unavailable
from lightverb.warehouse.files.integrity import check_present
from lightverb.warehouse.settings import ServerSettings
from lightverb.warehouse.store import Warehouse

request_log = logging.getLogger("lightverb.requests")


def create_app(warehouse: Warehouse, settings: ServerSettings | None = None, on_loopback: bool = True) -> Flask:
    service = Service(warehouse, settings or ServerSettings(), on_loopback)
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = service.settings.body_limit_mb * 2**20
    app.extensions["lightverb"] = service
    app.before_request(_start_clock)
    app.before_request(service.access.check_origin)
    app.after_request(_finish)
    handle_errors(app)
    for operation in OPERATIONS.values():
        methods = ["GET", "POST"] if operation.takes_get else ["POST"]
        app.add_url_rule(operation.path, operation.name, partial(_answer, service, operation), methods=methods)
        # Imports its module now, and not during someone's first request.
        operation.handler.model.model_rebuild()
    app.add_url_rule("/healthz", "health", lambda: {"status": "ok"})
    app.add_url_rule("/readyz", "ready", partial(_ready, warehouse))
    app.add_url_rule(
        "/openapi.json", "openapi", lambda: Response(to_json(describe_api()), mimetype=MEDIA_TYPES["json"])
    )
    app.register_blueprint(pages)
    swagger = {"app_name": "lightverb", "validatorUrl": None, "layout": "BaseLayout"}
    app.register_blueprint(get_swaggerui_blueprint("/docs", "/openapi.json", swagger))
    return app


def _answer(service: Service, operation: Operation, corpus: str | None = None) -> Response:
    g.token = service.access.caller()
    delivery, given = read_parameters(operation)
    snapshot = service.snapshot(delivery.snapshot)
    return service.respond(operation, snapshot, corpus, given, delivery.format or accepted_format())


def _ready(warehouse: Warehouse) -> dict[str, str]:
    try:
        snapshot = warehouse.snapshot()
        for corpus in map(snapshot.corpus, snapshot.corpus_names):
            for file in corpus.served_files():
                check_present(snapshot.root, file)
    except Unavailable as error:
        # The cause names a corpus, and this route takes no token.
        request_log.error("Not ready: %s", error)
        raise Unavailable("The current snapshot cannot be served. The server's log says why.") from None
    return {"status": "ready"}


def _start_clock() -> None:
    g.started = time.perf_counter()


def _finish(response: Response) -> Response:
    response.headers["X-Content-Type-Options"] = "nosniff"
    token = g.get("token")
    # The query string stays out: it may hold licensed text. ascii() keeps a path from forging a line.
    request_log.info(
        "%s %s %s %s %d %.1fms",
        request.remote_addr,
        token.name if token else "-",
        request.method,
        ascii(request.path),
        response.status_code,
        1000 * (time.perf_counter() - g.started),
    )
    return response
