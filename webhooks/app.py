"""The Flask app. It checks deliveries and stores jobs; it never loads the model or calls out."""

import logging
import time
from collections.abc import Mapping
from datetime import UTC, datetime

import sqlalchemy as sa
from flask import Flask, Response, g, request
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from werkzeug.exceptions import HTTPException

from webhooks import github
from webhooks.chat import service as chat
from webhooks.metrics import Metrics
from webhooks.queue.table import Queue

# An edited comment's delivery holds three texts of 256 KB, which form encoding can triple.
MAX_BODY_BYTES = 5 * 2**20

log = logging.getLogger(__name__)


def create_app(queue: Queue, environment: Mapping[str, str]) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
    for sender in (github, chat):
        app.register_blueprint(sender.routes(queue, environment), url_prefix="/webhooks")
    _add_health(app, queue)
    _add_metrics(app, Metrics(queue))

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> Response:
        return _plain(error.description or error.name, error.code or 500)

    @app.errorhandler(sa.exc.SQLAlchemyError)
    def database_failed(error: sa.exc.SQLAlchemyError) -> Response:
        log.error("The database failed: %s", error)
        return _plain("The database is unreachable or full, so nothing was stored.", 503)

    return app


def _add_health(app: Flask, queue: Queue) -> None:
    @app.get("/healthz")
    def alive() -> Response:
        return _plain("ok")

    @app.get("/readyz")
    def ready() -> Response:
        if queue.live_workers(datetime.now(UTC)):
            return _plain("ready")
        return _plain("No worker has the model loaded and credentials that GitHub accepts.", 503)


def _add_metrics(app: Flask, metrics: Metrics) -> None:
    @app.before_request
    def start_clock() -> None:
        g.started = time.perf_counter()

    @app.after_request
    def time_delivery(response: Response) -> Response:
        if request.blueprint:
            seconds = time.perf_counter() - g.started
            metrics.deliveries.labels(request.blueprint, response.status_code).observe(seconds)
        return response

    @app.get("/metrics")
    def report() -> Response:
        return Response(generate_latest(metrics.registry), content_type=CONTENT_TYPE_LATEST)


def _plain(text: str, status: int = 200) -> Response:
    return Response(f"{text}\n", status, mimetype="text/plain")
