"""The short pauses that keep one credential under GitHub's secondary limits."""

import threading
from time import monotonic, sleep

SECONDS_BETWEEN_WRITES = 1.0
# GitHub allows 60 s of GraphQL time a minute. Bulk reads leave a third for answering issues.
QUERY_SHARE = 2 / 3
WINDOW_SECONDS = 60


class Pace:
    """Threads may share it. It never pauses for an Enterprise Server, whose limits are unknown."""

    def __init__(self, *, hosted: bool) -> None:
        self._hosted = hosted
        self._lock = threading.Lock()
        self._next_write = self._next_bulk_read = 0.0

    def before_write(self) -> None:
        with self._lock:
            turn = max(self._next_write, monotonic())
            self._next_write = turn + SECONDS_BETWEEN_WRITES
        self._wait_until(turn)

    def before_bulk_read(self) -> None:
        self._wait_until(self._next_bulk_read)

    def count_query(self, started: float) -> None:
        """Charge the time that a query took, bulk or not, to the bulk reads that follow it."""
        with self._lock:
            now = monotonic()
            rested = max(self._next_bulk_read, started) + (now - started) / QUERY_SHARE
            self._next_bulk_read = min(rested, now + WINDOW_SECONDS)

    def _wait_until(self, moment: float) -> None:
        if self._hosted and (seconds := moment - monotonic()) > 0:
            sleep(seconds)
