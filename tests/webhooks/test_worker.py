"""The worker's threads, with jobs that the tests hold and release."""

import threading
from datetime import UTC, datetime

import pytest

from corpus.github import RateLimited
from tests.webhooks.processes import wait_for
from webhooks.config import Config
from webhooks.queue.context import Context, JobKind
from webhooks.queue.table import Task
from webhooks.queue.worker import QUICK_THREADS, SHORTEST_LIMIT, Worker


class Running:
    def __init__(self, context):
        self.queue, self.release, self.started = context.queue, threading.Event(), []
        kinds = [
            JobKind("held", self.hold),
            JobKind("slow", self.hold, slow=True),
            JobKind("quick", lambda _, number: self.started.append(1 // number)),
        ]
        self.worker = Worker(context, kinds)
        self.thread = threading.Thread(target=self.worker.run)
        self.thread.start()

    def hold(self, _context, _number):
        self.started.append("held")
        self.release.wait()

    def add(self, kind, numbers, repository_id):
        tasks = [
            Task(kind=kind, key=f"{kind}{n}", payload=n, repository_id=repository_id)
            for n in numbers
        ]
        self.queue.add(tasks, datetime.now(UTC))


@pytest.fixture
def running(index, github):
    running = Running(Context(index, github.client(), Config(lease_seconds=2)))
    yield running
    running.release.set()
    running.worker.stop()
    running.thread.join()


def test_no_sync_busy_repository_or_poison_job_holds_up_another_repository(running):
    running.add("slow", range(2 * QUICK_THREADS), repository_id=1)
    running.add("held", range(2 * QUICK_THREADS), repository_id=2)
    running.add("quick", [0, 1], repository_id=3)
    wait_for(lambda: 1 in running.started)
    errors = wait_for(lambda: [job.error for job in running.queue.unfinished() if job.error])
    assert errors[0].startswith("ZeroDivisionError")


def test_a_long_job_keeps_its_lease_and_a_stopping_worker_finishes_it(running):
    running.add("held", [1], repository_id=1)
    [job] = wait_for(lambda: running.queue.unfinished(state="running"))
    assert running.queue.live_workers(datetime.now(UTC)) == 1
    running.worker.stop()
    wait_for(lambda: running.queue.unfinished()[0].due_at > job.due_at + running.queue.lease / 2)
    assert running.queue.live_workers(datetime.now(UTC)) == 0
    running.release.set()
    running.thread.join()
    assert (running.queue.unfinished(), running.started) == ([], ["held"])


def test_a_job_that_outlasts_the_grace_is_handed_back_unblamed(running, monkeypatch):
    monkeypatch.setattr("webhooks.queue.worker.GRACE_SECONDS", 0)
    running.add("held", [1], repository_id=1)
    wait_for(lambda: running.started)
    running.worker.stop()
    running.thread.join()
    [job] = running.queue.unfinished()
    assert (job.state, job.failures, job.deaths) == ("waiting", 0, 0)


def test_a_limit_that_ends_at_once_still_pauses_its_job(index, github):
    def limited(_context, _number):
        raise RateLimited(datetime.now(UTC))

    context = Context(index, github.client(), Config())
    context.queue.add([Task(kind="limited", key="limited", payload=1)], datetime.now(UTC))
    started = datetime.now(UTC)
    Worker(context, [JobKind("limited", limited)]).perform(
        context.queue.claim(["limited"], started)
    )
    assert context.queue.unfinished()[0].due_at >= started + SHORTEST_LIMIT
