"""`wengu worker`: run the queue's jobs until stopped."""

import logging
import os
import signal
import sys
import threading
import time

import click

from corpus.github import GitHub, RateLimited, Unavailable
from webhooks.config import read_config
from webhooks.jobs.registry import KINDS
from webhooks.logs import start_logging
from webhooks.queue.context import Context
from webhooks.queue.worker import Worker
from wengu.wiring import lower_priority, open_index, open_llm, open_store, share_one_heap

log = logging.getLogger("webhooks.queue.worker")


@click.command()
@click.option("--supervised", is_flag=True, hidden=True, help="Stop when standard input closes.")
def command(supervised: bool) -> None:
    share_one_heap()
    start_logging(os.environ)
    if supervised:
        # Still ahead of a rebuild: deliveries wait while this process holds the queue's lock.
        lower_priority(10)
        threading.Thread(target=_stop_with_parent, daemon=True).start()
    config, github = read_config(os.environ), GitHub.from_environment()
    index = open_index(open_store())
    llm = open_llm(index)
    index.warm_up()
    log.info("Working as %s.", _login(github))
    worker = Worker(Context(index, github, config, llm), KINDS)
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: worker.stop())
    worker.run()
    # Jobs that are still running have been handed back, and must not be waited for.
    os._exit(0)


def _login(github: GitHub) -> str:
    """Check the credentials, waiting out an outage."""
    while True:
        try:
            return github.login
        except (RateLimited, Unavailable) as error:
            log.warning("%s", error)
            time.sleep(2)


def _stop_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)
