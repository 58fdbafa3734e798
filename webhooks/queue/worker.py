"""Run the queue's jobs on threads, keep their leases, and schedule the periodic ones."""

import logging
import os
import secrets
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from datetime import UTC, datetime, timedelta

import msgspec
import sqlalchemy as sa

from corpus.errors import RetryLater, WenguError
from corpus.github import RateLimited, Refused
from webhooks.config import GRACE_SECONDS
from webhooks.jobs.payloads import periodic_task
from webhooks.logs import log_fields, without_secrets
from webhooks.queue.context import Context, JobKind
from webhooks.queue.table import Job

# Workers poll rather than wait for a notification. A poll is one indexed read, and works across
# processes and machines, on both databases, and through connection poolers.
POLL_SECONDS = 0.04
SCHEDULE_SECONDS = 60
QUICK_THREADS = 8
SLOW_THREADS = 2
# Jobs block while their repository's index loads, so one repository may not take every thread.
THREADS_A_REPOSITORY = 3
# A limit that says to wait no time would otherwise have its job call GitHub in a tight loop.
SHORTEST_LIMIT = timedelta(seconds=1)

log = logging.getLogger(__name__)


class Worker:
    def __init__(self, context: Context, kinds: Sequence[JobKind]) -> None:
        self.context = context
        self.queue = context.queue
        self.kinds = {kind.name: kind for kind in kinds}
        self.name = secrets.token_hex(8)
        self._running: set[Job] = set()
        self._wake = threading.Event()
        self._threads = ThreadPoolExecutor(QUICK_THREADS + SLOW_THREADS)
        self._stopping = self._unauthorized = False
        self._next_beat = self._next_schedule = 0.0

    def stop(self) -> None:
        """Take no more jobs. Safe in a signal handler."""
        self._stopping = True

    def run(self) -> None:
        """Work until stopped, then let running jobs end, and hand back any that take too long."""
        while not self._stopping:
            self._turn(self._keep_leases, self._keep_schedule, self._start_jobs)
        deadline = time.monotonic() + GRACE_SECONDS
        self._next_beat = 0
        while self._running and time.monotonic() < deadline:
            self._turn(self._keep_leases)
        self._turn(self._leave)

    def schedule(self, now: datetime, *, starting: bool = False) -> None:
        """Queue the periodic jobs that are due, and forget old ones."""
        served = [one.id for one in self.context.store.repositories() if one.installed_at]
        for kind in self.kinds.values():
            if kind.every:
                every = timedelta() if starting and kind.at_start else kind.every
                ids = served if kind.payload else [None]
                self.queue.add([periodic_task(kind.name, one) for one in ids], now, every=every)
        self.queue.prune(now)

    def perform(self, job: Job) -> None:
        """Run a claimed job and record how it ended."""
        kind = self.kinds[job.kind]
        started = time.monotonic()
        try:
            kind.run(self.context, msgspec.json.decode(job.payload, type=kind.payload))
        except RetryLater as later:
            self._postpone(job, later.until, str(later))
        except RateLimited as limit:
            self._postpone(job, max(limit.until, datetime.now(UTC) + SHORTEST_LIMIT), str(limit))
        except Exception as error:
            self._failed(job, error)
        else:
            self._unauthorized = False
            self.queue.finish(job, datetime.now(UTC))
            log.info("Done in %.0f ms.", (time.monotonic() - started) * 1000)

    def _postpone(self, job: Job, until: datetime, reason: str) -> None:
        log.info("Postponed until %s: %s", until.isoformat(timespec="seconds"), reason)
        self.queue.postpone(job, until, reason)

    def _failed(self, job: Job, error: Exception) -> None:
        status = error.status if isinstance(error, Refused) else None
        self._unauthorized |= status == 401
        foreseen = isinstance(error, WenguError | sa.exc.OperationalError)
        cause = str(error) if foreseen else f"{type(error).__name__}: {error}"
        log.warning("Try %d failed: %s", job.failures + 1, cause, exc_info=not foreseen)
        # An owner can have hundreds of repositories with their issues switched off. A periodic
        # job that is refused waits for its next turn, so that they do not eat the rate limit.
        for_good = bool(self.kinds[job.kind].every) and status not in (None, 401)
        if for_good and status == 410:
            self.queue.finish(job, datetime.now(UTC))
        else:
            line = _one_line(without_secrets(cause, os.environ))
            self.queue.fail(job, datetime.now(UTC), line, for_good=for_good)

    def _turn(self, *steps: Callable[[], None]) -> None:
        self._wake.clear()
        try:
            for step in steps:
                step()
        except sa.exc.SQLAlchemyError as error:
            log.error("The database failed, and will be tried again: %s", error)
            time.sleep(0.5)
        self._wake.wait(POLL_SECONDS)

    def _keep_leases(self) -> None:
        if time.monotonic() < self._next_beat:
            return
        now, lease = datetime.now(UTC), self.queue.lease
        self.queue.renew(self._running.copy(), now)
        able = not (self._stopping or self._unauthorized)
        self.queue.report_worker(self.name, now + lease if able else now)
        for job in self.queue.recover(now):
            with _fields_of(job):
                log.warning("Taken back from a worker that died.")
        self._next_beat = time.monotonic() + lease.total_seconds() / 4

    def _keep_schedule(self) -> None:
        if time.monotonic() >= self._next_schedule:
            self.schedule(datetime.now(UTC), starting=not self._next_schedule)
            self._next_schedule = time.monotonic() + SCHEDULE_SECONDS

    def _start_jobs(self) -> None:
        """Start one job, if one is due and has a thread."""
        running = self._running.copy()
        quick = [job for job in running if not self.kinds[job.kind].slow]
        has_room = {
            False: len(quick) < QUICK_THREADS,
            True: len(running) - len(quick) < SLOW_THREADS,
        }
        kinds = [kind.name for kind in self.kinds.values() if has_room[kind.slow]]
        shares = Counter(job.repository_id for job in quick)
        full = [one for one, share in shares.items() if one and share >= THREADS_A_REPOSITORY]
        if job := self.queue.claim(kinds, datetime.now(UTC), avoid=full):
            self._running.add(job)
            self._threads.submit(self._work, job)
            self._wake.set()

    def _work(self, job: Job) -> None:
        with _fields_of(job):
            try:
                self.perform(job)
            except sa.exc.SQLAlchemyError as error:
                log.error("The database failed, so the job will run again: %s", error)
            finally:
                self._running.discard(job)
                self._wake.set()

    def _leave(self) -> None:
        now = datetime.now(UTC)
        self.queue.report_worker(self.name, now)
        for job in self._running.copy():
            self.queue.postpone(job, now, "its worker was stopped")


def _one_line(text: str) -> str:
    """Return the start of an error as one line that any database and terminal can take."""
    return "".join(filter(str.isprintable, text.partition("\n")[0][:500]))


def _fields_of(job: Job) -> AbstractContextManager[None]:
    return log_fields(delivery=job.delivery, job=job.id, kind=job.kind, subject=job.subject)
