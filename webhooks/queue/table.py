"""A durable job queue: one leased table, alike on SQLite and PostgreSQL.

A job stays in the table while it runs. Its worker renews the lease; if the worker dies the lease
runs out and the job waits again. So a job runs at least once, and must be safe to repeat.
"""

import random
import secrets
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from typing import Any, Literal

import sqlalchemy as sa
from msgspec import Struct
from msgspec.structs import asdict

from corpus.database import Database, json_text
from corpus.tables import jobs, workers

LEASE = timedelta(seconds=30)
# Twelve tries span about five hours, which outlasts most outages.
MAX_FAILURES = 12
MAX_DEATHS = 5
LONGEST_PAUSE = timedelta(hours=2)
# Enterprise Server can redeliver for seven days.
REMEMBERED = timedelta(days=8)


class Task(Struct, frozen=True, kw_only=True):
    """Work to be queued.

    A known `key` is not queued twice. Of the jobs with one `subject`, one runs at a time.
    """

    kind: str
    key: str
    payload: object = None
    repository_id: int | None = None
    subject: str | None = None
    delivery: str | None = None


class Job(Struct, frozen=True, kw_only=True):
    """A row of the queue. `deaths` counts the workers that were lost while running it."""

    id: int
    key: str
    kind: str
    payload: str
    repository_id: int | None
    subject: str | None
    delivery: str | None
    state: Literal["waiting", "running", "done", "failed"]
    queued_at: datetime
    due_at: datetime
    lease: str | None
    failures: int
    deaths: int
    error: str | None


_FRESH = {"state": "waiting", "failures": 0, "deaths": 0, "error": None}
_RUNNING = jobs.c.state == "running"
_FAILED = jobs.c.state == "failed"
_AT_REST = (jobs.c.state != "running") & ((jobs.c.state != "waiting") | (jobs.c.failures > 0))
_others = jobs.alias("others")
# A literal, as SQLite uses a partial index only where it can see the condition.
_SUBJECT_IS_BUSY = sa.exists().where(
    _others.c.subject == jobs.c.subject, _others.c.state == sa.literal_column("'running'")
)
_OLDEST_DUE = (
    sa.select(jobs.c.id)
    .where(
        jobs.c.state == "waiting",
        jobs.c.due_at <= sa.bindparam("now"),
        jobs.c.kind.in_(sa.bindparam("kinds")),
        sa.func.coalesce(jobs.c.repository_id, 0).not_in(
            sa.bindparam("avoid", type_=sa.BigInteger)
        ),
        ~_SUBJECT_IS_BUSY,
    )
    .order_by(jobs.c.due_at, jobs.c.id)
    .limit(1)
)


def backoff(tries: int, first: timedelta) -> timedelta:
    """Return a pause that triples each time. Jitter spreads out jobs that failed together."""
    pause: timedelta = min(first * 3 ** (tries - 1), LONGEST_PAUSE)
    return pause * random.uniform(0.5, 1.5)


class Queue:
    """Each change is one statement, so no lock is held while Python runs."""

    def __init__(self, store: Database, lease: timedelta = LEASE) -> None:
        self.store = store
        self.database = _beside(store) if store.engine.dialect.name == "sqlite" else store
        self.lease = lease
        insert = self.database.insert(jobs)
        columns = (*_FRESH, "queued_at", "due_at", "payload")
        renewed = {name: insert.excluded[name] for name in columns}
        self._upsert = partial(insert.on_conflict_do_update, index_elements=["key"], set_=renewed)

    def add(self, tasks: Sequence[Task], now: datetime, *, every: timedelta | None = None) -> None:
        """Queue tasks. One whose key is known is dropped, unless that job has failed for good.

        With `every`, a job that is done or failing starts over once it was queued that long ago.
        """
        start = _FRESH | {"queued_at": now, "due_at": now}
        rows = [asdict(task) | start | {"payload": json_text(task.payload)} for task in tasks]
        again = _FAILED if every is None else _AT_REST & (jobs.c.queued_at <= now - every)
        if rows:
            self._change(self._upsert(where=again), rows)

    def claim(
        self, kinds: Collection[str], now: datetime, *, avoid: Collection[int] = ()
    ) -> Job | None:
        """Lease the job that has been due longest, outside the repositories to `avoid`.

        With nothing due this takes no lock, so it may be called often.
        """
        wanted = {"kinds": list(kinds), "now": now, "avoid": list(avoid)}
        with self.database.reading() as connection:
            if connection.scalar(_OLDEST_DUE, wanted) is None:
                return None
        oldest = _OLDEST_DUE.with_for_update(skip_locked=True).correlate(None).scalar_subquery()
        lease = secrets.token_hex(8)
        take = sa.update(jobs).values(state="running", lease=lease, due_at=now + self.lease)
        # An IntegrityError means that another worker has just claimed a job with the same subject.
        with suppress(sa.exc.IntegrityError):
            self._change(take.where(jobs.c.id == oldest), wanted)
        return next(iter(self._select(_RUNNING & (jobs.c.lease == lease))), None)

    def renew(self, running: Collection[Job], now: datetime) -> None:
        if running:
            held = jobs.c.lease.in_([job.lease for job in running]) & _RUNNING
            self._update(held, due_at=now + self.lease)

    def finish(self, job: Job, now: datetime) -> None:
        """Mark a job done. Only its key is needed from here on."""
        self._release(job, state="done", due_at=now, payload="null", error=None)

    def postpone(self, job: Job, until: datetime, reason: str) -> None:
        """Requeue a job without counting a failure. Its worker survived, so `deaths` is reset."""
        self._release(job, state="waiting", due_at=until, error=reason, deaths=0)

    def fail(self, job: Job, now: datetime, error: str, *, for_good: bool = False) -> None:
        failures = job.failures + 1
        state = "failed" if for_good or failures >= MAX_FAILURES else "waiting"
        due_at = now + backoff(failures, timedelta(seconds=0.5))
        self._release(job, state=state, due_at=due_at, failures=failures, error=error)

    def recover(self, now: datetime) -> list[Job]:
        """Requeue jobs whose lease has expired, and fail any that keeps crashing its worker."""
        expired = jobs.c.due_at < now
        lost = self._select(expired & _RUNNING)
        for job in lost:
            deaths = job.deaths + 1
            self._update(
                _held(job) & expired,
                state="failed" if deaths >= MAX_DEATHS else "waiting",
                due_at=now + backoff(deaths, self.lease / 10),
                lease=None,
                deaths=deaths,
                error="its worker died",
            )
        return lost

    def unfinished(self, **columns: object) -> list[Job]:
        """Return the jobs that are not done, narrowed by `state` or `subject`."""
        wanted = (jobs.c[name] == value for name, value in columns.items())
        return self._select(sa.and_(jobs.c.state != "done", *wanted))

    def retry(self, ids: Collection[int], now: datetime) -> int:
        return self._update(jobs.c.id.in_(ids) & _FAILED, due_at=now, **_FRESH)

    def prune(self, now: datetime) -> None:
        """Forget jobs too old to be delivered again, and old failures that nobody retried."""
        done = (jobs.c.state == "done") & (jobs.c.due_at < now - REMEMBERED)
        failed = _FAILED & (jobs.c.due_at < now - 4 * REMEMBERED)
        self._change(sa.delete(jobs).where(done | failed))
        self._change(sa.delete(workers).where(workers.c.alive_until < now))
        self.database.empty_log()  # The write-ahead log still holds erased chat questions.

    def report_worker(self, name: str, alive_until: datetime) -> None:
        with self.database.engine.begin() as connection:
            self.database.upsert(connection, workers, [{"name": name, "alive_until": alive_until}])

    def live_workers(self, now: datetime) -> int:
        alive = sa.select(sa.func.count()).where(workers.c.alive_until > now)
        with self.database.reading() as connection:
            return connection.scalar(alive) or 0

    def _release(self, job: Job, **values: Any) -> None:
        self._update(_held(job), lease=None, **values)

    def _update(self, where: sa.ColumnElement[bool], **values: Any) -> int:
        return self._change(sa.update(jobs).where(where).values(values))

    def _change(self, statement: sa.Executable, parameters: Any = None) -> int:
        with self.database.writer, self.database.engine.begin() as connection:
            return connection.execute(statement, parameters).rowcount

    def _select(self, where: sa.ColumnElement[bool]) -> list[Job]:
        with self.database.reading() as connection:
            rows = connection.execute(sa.select(jobs).where(where).order_by(jobs.c.id))
            return [Job(**row._asdict()) for row in rows]


def _held(job: Job) -> sa.ColumnElement[bool]:
    """Match a job only under the same lease, so a worker that lost its lease changes nothing."""
    return (jobs.c.id == job.id) & (jobs.c.lease == job.lease)


def _beside(store: Database) -> Database:
    """Open a SQLite file for the queue alone, so that no import or rebuild holds up a delivery.

    Commits skip fsync. They survive a killed process; the catch-up job makes up for a power cut.
    A checkpoint takes tens of milliseconds, so it is left to the worker's `prune`, each minute.
    """
    database = Database(f"sqlite:///{store.engine.url.database}.queue")
    database.engine.dispose()
    pragmas = "PRAGMA synchronous=NORMAL; PRAGMA wal_autocheckpoint=100000"
    sa.event.listen(database.engine, "connect", lambda new, _: new.executescript(pragmas))
    return database
