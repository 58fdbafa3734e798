"""A repository with closing switched on, and a Wengu that lives on its clock."""

from datetime import timedelta

import pytest
from msgspec.structs import replace

from bot.assistant import Assistant
from bot.inactivity.sweep import run
from corpus.github import GitHub
from corpus.sync import sync, upsert_repository
from tests.github.emulator import ACTIONS_TOKEN
from tests.threads import START
from wengu.wiring import open_llm


class Bot:
    def __init__(self, index, hub, repo, client):
        self.index, self.store = index, index.store
        self.hub, self.repo, self.client = hub, repo, client
        self.tracker = client.tracker(repo.name)

    def ask(self, title="Crash on start", question="Could you post the full error log?"):
        """Open an issue in which a maintainer's question goes unanswered."""
        number = self.repo.open(title, "It stops right after I launch it.", author="ann")
        self.wait(hours=1)
        self.repo.comment(number, question)
        return number

    def warned(self):
        number = self.ask()
        assert self.sweep(after=60) == {number: "warn"}
        self.wait(hours=1)
        return number

    def closed(self):
        number = self.warned()
        assert self.sweep(after=7) == {number: "close"}
        self.wait(hours=1)
        return number

    def wait(self, **span):
        self.hub.clock.advance(**span)

    def sweep(self, *, after=0, meanwhile=lambda: None):
        """Let days pass, sweep, and return the acts. `meanwhile` runs after the sync."""
        self.wait(days=after)
        repository = self.sync()
        meanwhile()
        done, why_not = run(self.assistant(), self.tracker, repository)
        return {decision.number: decision.act for decision in done if decision.act and not why_not}

    def attend(self, number):
        """Handle an event about an issue."""
        self.sync()
        self.assistant().attend(self.tracker, number)

    def sync(self):
        # Installed in the future, so that no issue gets advice.
        later = self.hub.clock.now() + timedelta(days=9999)
        upsert_repository(self.store, replace(self.tracker.repository(), installed_at=later))
        return sync(self.store, self.tracker).repository

    def assistant(self):
        return Assistant(
            self.index, self.client.server_url, clock=self.hub.clock.now, llm=open_llm(self.index)
        )

    def lose_database(self):
        self.store.delete_repository(self.repo.id)
        self.index = type(self.index)(self.store, self.index.encoder, self.index.rerank_encoder)

    def said(self, number):
        return [comment.body for comment in self.repo.bot_comments(number)]


@pytest.fixture
def bot(request, index, github, widgets):
    """Wengu as an App, or when parametrized as "token" or "actions"."""
    github.clock.set(START)
    widgets.write_settings("inactive: {close: true}")
    identity = getattr(request, "param", "app")
    client = GitHub(github.url, ACTIONS_TOKEN) if identity == "actions" else None
    return Bot(index, github, widgets, client or github.client(app=identity == "app"))
