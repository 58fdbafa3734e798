"""A store that a released version wrote opens whole, and nothing is posted a second time."""

import io
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from bot.action_log import ADVICE, history
from bot.advice.threshold import adapt_threshold, current_threshold
from bot.settings.schema import Settings
from bot.stats import stats
from corpus.files import read_threads, write_threads
from index.match import USEFUL
from tests.postgres import database_url, postgres  # noqa: F401
from tests.webhooks.conftest import Bot
from webhooks.queue.table import Queue
from wengu.wiring import open_index, open_store

FOLDER = Path(__file__).with_name("0001")


@pytest.fixture
def released(database_url):  # noqa: F811
    """Restore the dump, and return the kind of database."""
    name, _, path = database_url.partition("://")
    if name == "sqlite":
        for suffix in ("", ".queue"):
            with closing(sqlite3.connect(f"{path[1:]}{suffix}")) as connection:
                connection.executescript((FOLDER / f"sqlite{suffix}.sql").read_text())
    else:
        with psycopg.connect(database_url, autocommit=True) as connection:
            connection.execute((FOLDER / "postgresql.sql").read_bytes())
    return name


def test_threads_actions_votes_jobs_and_vectors_are_kept(released, monkeypatch):
    store = open_store()
    [repository] = store.repositories()
    write_threads(store.threads(repository.id), exported := io.BytesIO())
    assert exported.getvalue() == (FOLDER / f"{released}.stored.jsonl").read_bytes()
    logged = history(store, repository.id, kind=ADVICE)
    assert [(one.number, one.state) for one in logged] == [(6, "done"), (7, "removed")]
    assert stats(store, repository).upvotes == 2
    adapt_threshold(store, repository)
    assert current_threshold(store, repository.id, Settings()).relevance < USEFUL
    assert [job.subject for job in Queue(store).unfinished()] == [f"{repository.id}#8"]

    index = open_index(store)
    monkeypatch.setattr(index.encoder, "start", lambda text: pytest.fail(f"Encoded again: {text}"))
    index.catch_up(repository.id)
    assert index.indexer.backlog(repository.id) == []


def test_the_waiting_job_is_done_and_nothing_is_posted_again(released, github, widgets):
    widgets.seed(read_threads(str(FOLDER / f"{released}.github.jsonl")))
    next(github.comment_ids), next(github.comment_ids)  # Those of the two earlier comments.
    bot = Bot(github, open_index(open_store()))
    bot.work()
    for number in (6, 7):
        widgets.announce("issues", "opened", number, "reporter")
        widgets.comment(number, "Any news?", author="someone")
    bot.hear()
    bot.run_periodic(days=1)
    assert [(one.method, one.path) for one in github.writes] == [
        ("POST", "/repos/acme/widgets/issues/8/comments")
    ]
