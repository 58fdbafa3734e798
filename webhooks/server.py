"""Run the web process under gunicorn, and its worker as a supervised child.

The worker is a process of its own so that acknowledgements never wait on the interpreter lock
behind indexing, and so that a job that crashes it drops no delivery.
"""

import logging
import subprocess
import threading
import time
from collections.abc import Sequence

from flask import Flask
from gunicorn.app.base import BaseApplication

from webhooks.config import GRACE_SECONDS

REQUEST_THREADS = 8
LONGEST_RESTART_PAUSE = 60

log = logging.getLogger(__name__)


class Supervisor:
    """Keep a child running. Its stdin closes when it should stop, or when this process dies."""

    def __init__(self, command: Sequence[str]) -> None:
        self.command = command
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        # Created after gunicorn forks, as Python marks threads from before a fork as stopped.
        self._thread = threading.Thread(target=self._supervise, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread:
            self._thread.join()

    def _supervise(self) -> None:
        pause = 1
        while not self._stopping.is_set():
            started = time.monotonic()
            # In this session it would use up the share of the CPU that deliveries need.
            with subprocess.Popen(
                self.command, stdin=subprocess.PIPE, start_new_session=True
            ) as child:
                while child.poll() is None:
                    if self._stopping.wait(0.2):
                        return
            if time.monotonic() - started > LONGEST_RESTART_PAUSE:
                pause = 1
            if status := child.returncode:
                log.error("The worker ended with status %d; restarting in %d s.", status, pause)
            self._stopping.wait(pause)
            pause = min(pause * 2, LONGEST_RESTART_PAUSE)


class Server(BaseApplication):  # type: ignore[misc]
    """One gunicorn process with threads, whatever WEB_CONCURRENCY says: it only stores jobs."""

    def __init__(self, app: Flask, address: str, worker: Supervisor | None) -> None:
        self.app = app
        self.options: dict[str, object] = {
            "bind": address,
            "workers": 1,
            "threads": REQUEST_THREADS,
            "graceful_timeout": GRACE_SECONDS + 5,
            "control_socket_disable": True,
            "loglevel": "warning",
        }
        if worker:
            self.options["post_worker_init"] = lambda _process: worker.start()
            self.options["worker_exit"] = lambda _arbiter, _process: worker.stop()
        super().__init__()

    def load_config(self) -> None:
        for name in self.options.keys() & self.cfg.settings.keys():
            self.cfg.set(name, self.options[name])

    def load(self) -> Flask:
        return self.app
