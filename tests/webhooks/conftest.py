import os
from datetime import UTC, datetime, timedelta

import pytest

from corpus.github import GitHub
from tests.postgres import database_url, either_store, postgres  # noqa: F401
from tests.webhooks.processes import Host
from tests.webhooks.runs import Runs
from tests.webhooks.stories import HISTORY
from webhooks.app import create_app
from webhooks.config import read_config
from webhooks.jobs.registry import KINDS
from webhooks.queue.context import Context
from webhooks.queue.worker import Worker
from wengu.wiring import open_llm


class Bot:
    """The real app and worker in this process, taking one job at a time."""

    def __init__(self, github, index):
        self.github, self.index, self.store = github, index, index.store
        self.restart()

    def restart(self):
        self.context = Context(
            self.index, GitHub.from_environment(), read_config(os.environ), open_llm(self.index)
        )
        self.queue, self.worker = self.context.queue, Worker(self.context, KINDS)
        self.client = create_app(self.queue, os.environ).test_client()

    def send(self, event):
        return self.client.post("/webhooks/github", data=event.body, headers=event.headers)

    def hear(self, events=None):
        """Deliver events, by default all that are waiting, and do the work."""
        for event in self.github.take_events() if events is None else events:
            self.send(event)
        self.work()

    def work(self, turns=30):
        """Run jobs without waiting for their time. A job that keeps being put off is left."""
        soon = datetime.now(UTC) + timedelta(seconds=20)
        while turns and (job := self.queue.claim(self.worker.kinds, soon)):
            self.worker.perform(job)
            turns -= any(other.id == job.id for other in self.queue.unfinished())

    def run_periodic(self, days):
        self.worker.schedule(datetime.now(UTC) + timedelta(days=days))
        while job := self.queue.claim(self.worker.kinds, datetime.now(UTC) + timedelta(days=days)):
            self.worker.perform(job)

    def let_pass(self, **span):
        """Move the assistant's clock on, and run the jobs that were waiting for that."""
        self.context.assistant.clock = lambda: datetime.now(UTC) + timedelta(**span)
        while job := self.queue.claim(self.worker.kinds, self.context.assistant.clock()):
            self.worker.perform(job)


@pytest.fixture
def bot(github, index, widgets, caplog):
    widgets.seed(HISTORY)
    yield Bot(github, index)
    # The worker survives a bug in a job, but a test must not.
    assert [record.message for record in caplog.get_records("call") if record.exc_info] == []


@pytest.fixture
def host(tmp_path):
    running = Host(tmp_path)
    yield running
    running.close()


@pytest.fixture
def runs(github, widgets, tmp_path, monkeypatch):
    monkeypatch.setattr("wengu.commands.action.start_logging", lambda _: None)
    widgets.seed(HISTORY)
    return Runs(github, tmp_path)
