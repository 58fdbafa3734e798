"""`wengu serve`: receive webhooks, and run a worker unless --no-worker is given."""

import logging
import os
import socket
import sys

import click

from bot.llm.endpoint import read_endpoint
from corpus.errors import WenguError
from corpus.github import GitHub
from webhooks.app import create_app
from webhooks.github import webhook_secret
from webhooks.logs import start_logging
from webhooks.queue.table import Queue
from webhooks.server import Server, Supervisor
from wengu.wiring import open_store

WORKER = [sys.executable, "-P", "-m", "wengu", "worker", "--supervised"]


@click.command()
@click.option(
    "--host",
    envvar="WENGU_HOST",
    default="0.0.0.0",
    show_default=True,
    show_envvar=True,
    help="The address to listen on.",
)
@click.option(
    "--port",
    envvar="PORT",
    type=click.IntRange(1, 65535),
    default=8000,
    show_default=True,
    show_envvar=True,
)
@click.option(
    "--no-worker",
    envvar="WENGU_NO_WORKER",
    is_flag=True,
    show_envvar=True,
    help="Leave the jobs to `wengu worker`.",
)
def command(host: str, port: int, no_worker: bool) -> None:
    # Check the environment first, so that a mistake is reported once and nothing is started.
    webhook_secret(os.environ)
    if not no_worker:
        GitHub.from_environment()
        read_endpoint(os.environ)
    queue = Queue(open_store())
    app = create_app(queue, os.environ)
    for database in (queue.store, queue.database):
        database.engine.dispose()  # No connection may cross the fork.
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise WenguError(
            f"Cannot listen on {host} port {port} ({error.strerror}); change --host or PORT."
        ) from error
    start_logging(os.environ)
    logging.getLogger("webhooks.server").info("Listening on %s port %d.", host, port)
    Server(app, f"fd://{listener.detach()}", None if no_worker else Supervisor(WORKER)).run()
