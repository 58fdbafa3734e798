"""Deliveries repeated, shuffled and lost, while workers, the database and GitHub all fail.

The suite runs a short version. `FAULT_RUN_DELIVERIES=1000 pytest -s THIS_FILE` runs the whole, and
`FAULT_RUN_SEED` chooses another sequence of faults.
"""

import os
import random
import signal
import threading
import time
from collections import Counter
from datetime import UTC, datetime

import pytest
import sqlalchemy as sa

from bot.posting import own_comments
from corpus.tables import jobs
from tests.github.emulator import TOKEN_LOGIN
from tests.github.wire import Fault
from tests.webhooks.processes import wait_for
from tests.webhooks.stories import CACHE_BODY, CACHE_TITLE, FONT_BODY, FONT_TITLE, HISTORY
from webhooks.queue.table import Queue

DELIVERIES = int(os.environ.get("FAULT_RUN_DELIVERIES", "120"))
SEED = int(os.environ.get("FAULT_RUN_SEED", "1"))
LEASE_SECONDS = 4
DELIVERIES_A_WAVE = 20


class FaultRun:
    def __init__(self, github, repo, host, store):
        self.github, self.repo, self.host, self.queue = github, repo, host, Queue(store)
        self.people, self.faults = random.Random(SEED), random.Random(SEED)
        self.expected, self.undelivered, self.tally = {}, [], Counter()
        self.webs = [host.start("web", WENGU_NO_WORKER="true") for _ in range(2)]
        self.workers = [self.start_worker() for _ in range(3)]
        self.signal_at_next_write = None

    def start_worker(self):
        return self.host.start("worker", WENGU_LEASE_SECONDS=str(LEASE_SECONDS))

    def act(self):
        """Have somebody do something, and note which comments the issue then deserves."""
        title, body = self.people.choice([(CACHE_TITLE, CACHE_BODY), (FONT_TITLE, FONT_BODY)])
        deed = self.people.choices(["open", "bot", "edit", "comment", "ask"], [5, 1, 2, 1, 1])[0]
        number = self.people.choice([None, *self.expected])
        if deed == "bot":
            self.expected[self.repo.open(title, body, author="monitor[bot]")] = set()
        elif deed == "open" or number is None:
            self.expected[self.repo.open(title, body, author=f"reporter{len(self.expected)}")] = {
                "advice"
            }
        elif deed == "edit":
            self.repo.edit(number, title=title, body=body)
        elif deed == "comment":
            self.repo.comment(number, "Looking into it.")
        else:
            self.expected[number].add(f"similar:{self.repo.comment(number, '/similar')}")

    def deliver_wave(self):
        while len(self.undelivered) < 2 * DELIVERIES_A_WAVE:
            self.act()
            for event in self.github.take_events():
                self.undelivered += [event] * self.people.choice([0, *[1] * 6, 2, 2, 3])
        self.people.shuffle(self.undelivered)
        for _ in range(DELIVERIES_A_WAVE):
            status = self.undelivered.pop().send(self.people.choice(self.webs).hook)
            self.tally[f"delivery answered {status}"] += 1
            time.sleep(0.02)

    def misbehave(self, request):
        """Answer as GitHub on a very bad day, and end a worker while a comment is in flight."""
        posts = request.method == "POST" and request.path.endswith("/comments")
        if posts and self.signal_at_next_write:
            self.end_worker()
        if self.faults.random() > (0.4 if posts else 0.04):
            return None
        kind = self.faults.choice([500, 502, 403, 429, 307, "timeout", "timeout"])
        timing = "before"
        if request.writes and kind in (500, 502, "timeout"):
            timing = self.faults.choice(["before", "after", "after", "late" if posts else "after"])
        if timing == "late":
            arguments = [int(request.path.split("/")[-2]), request.body["body"]]
            threading.Timer(1, self.repo.comment, arguments, {"author": TOKEN_LOGIN}).start()
        self.tally[
            f"GitHub {kind if timing == 'before' else f'failed, write landed {timing}'}"
        ] += 1
        return Fault(kind, after_write=timing == "after", seconds=0.2 if kind == "timeout" else 1)

    def end_worker(self):
        ending, self.signal_at_next_write = self.signal_at_next_write, None
        self.workers.pop(0).popen.send_signal(ending)
        self.workers.append(self.start_worker())
        self.tally[ending.name] += 1

    def wait_until_idle(self):
        """Let the queue drain, cutting each pause before a retry short."""

        def idle():
            now = datetime.now(UTC)
            with self.queue.database.writing() as connection:
                retries = (jobs.c.state == "waiting") & (jobs.c.failures > 1)
                connection.execute(sa.update(jobs).where(retries).values(due_at=now))
            time.sleep(0.3)
            return all(job.state == "failed" for job in self.queue.unfinished())

        wait_for(idle, seconds=120 + DELIVERIES)


@pytest.mark.large
def test_every_issue_that_deserves_a_comment_has_exactly_one(
    github, widgets, host, either_store, request
):
    def break_database():
        if either_store.engine.dialect.name == "postgresql":
            request.getfixturevalue("postgres").control("restart")
        else:
            # SQLite cannot restart, but it can stall.
            with either_store.writing(), run.queue.database.writing():
                time.sleep(LEASE_SECONDS + 1)

    widgets.seed(HISTORY)
    widgets.write_settings("similar: {cooldown-seconds: 0}")
    run = FaultRun(github, widgets, host, either_store)
    for web in run.webs:
        web.wait_until("/readyz")
    github.queue("ping", "", repo=widgets).send(run.webs[0].hook)
    github.clock.advance(seconds=2)
    github.intercept = run.misbehave

    for wave in range(DELIVERIES // DELIVERIES_A_WAVE):
        run.signal_at_next_write = [signal.SIGKILL, signal.SIGTERM, signal.SIGKILL][wave % 3]
        if wave % 10 == 2:
            breaking = threading.Thread(target=break_database)
            breaking.start()
            run.tally["database down"] += 1
        run.deliver_wave()
        time.sleep(1)
    breaking.join()

    # What was never delivered is left to the catch-up that a starting worker runs.
    github.intercept = lambda request: None
    run.wait_until_idle()
    started = datetime.now(UTC)
    run.start_worker()
    catch_ups = sa.select(jobs).where(jobs.c.kind == "catch-up", jobs.c.queued_at > started)
    with run.queue.database.reading() as connection:
        wait_for(lambda: connection.execute(catch_ups).all())
    run.wait_until_idle()

    logs = "".join(process.log.read_text() for process in host.processes)
    run.tally["jobs taken back from the dead"] = logs.count("Taken back")
    run.tally["issues"] = len(run.expected)
    run.tally["comments deserved"] = sum(map(len, run.expected.values()))
    print(*(f"\n{count:5} {what}" for what, count in sorted(run.tally.items())))  # noqa: T201

    found = {number: own_comments(widgets.thread(number), TOKEN_LOGIN) for number in run.expected}
    assert {number: set(kinds) for number, kinds in found.items()} == run.expected
    assert all(len(copies) == 1 for kinds in found.values() for copies in kinds.values())
    assert [write for write in github.writes if write.method == "DELETE"] == []
    assert run.queue.unfinished() == []
    assert run.tally["SIGKILL"]
    assert "Traceback" not in logs
