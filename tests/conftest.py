"""Fixtures for every test: a real store, and the real model."""

import os

import pytest
from hypothesis import settings

from corpus.store import Store
from wengu.wiring import open_index

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

pytest_plugins = ["tests.github.fixtures", "tests.chat_completions", "tests.memory"]

KEPT_VARIABLES = ("WENGU_CACHE",)


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch, tmp_path):
    """Keep the developer's own credentials and data out of reach."""
    for name in list(os.environ):
        ours = name.startswith(("WENGU_", "GITHUB_", "SLACK_", "FEISHU_", "DATABASE_URL"))
        if ours and name not in KEPT_VARIABLES:
            monkeypatch.delenv(name)
    monkeypatch.setenv("WENGU_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("GITHUB_API_URL", "http://127.0.0.1:9")
    # A command that is run in this process must not slow down the tests after it.
    monkeypatch.setattr(os, "nice", lambda increment: 0)
    monkeypatch.setattr(os, "getsid", lambda process: 0)


@pytest.fixture
def store(tmp_path):
    """The store that commands run by the same test open."""
    (tmp_path / "home").mkdir(exist_ok=True)
    opened = Store(f"sqlite:///{tmp_path / 'home' / 'wengu.db'}")
    yield opened
    opened.engine.dispose()


@pytest.fixture
def index(store):
    return open_index(store)


@pytest.fixture
def repository(store):
    return store.repository_for_import("acme/widgets")
