"""A kill or a full disk ends in recovery or a clear error, with no thread lost."""

import resource
import shutil
import signal
import subprocess
import sys

import pytest
import sqlalchemy as sa

from corpus.database import MIGRATIONS
from corpus.store import Store
from corpus.tables import SCHEMA_VERSION
from tests.threads import day, issue
from tests.webhooks.processes import wait_for
from tests.webhooks.stories import CACHE_BODY, CACHE_TITLE, HISTORY
from wengu.wiring import open_index

DIE_AFTER = """
import os, signal, sqlalchemy as sa

@sa.event.listens_for(sa.Engine, "after_cursor_execute")
def die(connection, cursor, statement, *_):
    if {statement!r} in statement:
        os.kill(os.getpid(), signal.SIGKILL)

{setup}
from wengu.cli import main
main()
"""
NEXT_MIGRATION = f"""
from alembic import op

revision, down_revision = "next", {SCHEMA_VERSION!r}

def upgrade():
    op.execute("UPDATE threads SET document = NULL")
    op.execute("ALTER TABLE threads RENAME TO issues")
"""


def killed_after(statement, *arguments, setup=""):
    script = DIE_AFTER.format(statement=statement, setup=setup)
    assert subprocess.run([sys.executable, "-c", script, *arguments]).returncode == -signal.SIGKILL


def filled(store):
    repository = store.repository_for_import("acme/widgets")
    store.save_threads(repository.id, HISTORY)
    return repository.id


def test_a_kill_during_the_first_migration_leaves_nothing_half_made(database_url):
    killed_after("CREATE TABLE notes", "jobs")
    store = Store(database_url)
    assert list(store.threads(filled(store))) == HISTORY
    store.engine.dispose()


def test_a_kill_during_a_later_migration_leaves_the_old_schema_whole(
    either_store, database_url, tmp_path
):
    repository_id = filled(either_store)
    folder = shutil.copytree(MIGRATIONS, tmp_path / "migrations")
    (folder / "versions" / "next.py").write_text(NEXT_MIGRATION)
    setup = f"import corpus.database as d; d.MIGRATIONS, d.SCHEMA_VERSION = {str(folder)!r}, 'next'"
    killed_after("RENAME TO", "jobs", setup=setup)
    assert list(either_store.threads(repository_id)) == HISTORY


def test_a_kill_during_a_rebuild_loses_nothing(either_store):
    repository_id = filled(either_store)
    killed_after("INSERT INTO documents", "rebuild")
    assert list(either_store.threads(repository_id)) == HISTORY
    asked = issue(9, CACHE_TITLE, CACHE_BODY, created_at=day(9))
    index = open_index(either_store)
    assert index.search(repository_id, index.query(repository_id, asked))[0].ref.key == "1"


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Needs Linux.")
def test_a_full_disk_refuses_deliveries_until_there_is_room(github, widgets, host, store):
    """A limit on the size of files stands in for the disk."""

    def limit_files(size):
        for process in (*(child.pid for child in web.children()), worker.popen.pid):
            resource.prlimit(process, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    widgets.seed(HISTORY)
    web, worker = (
        host.start("web", WENGU_NO_WORKER="1"),
        host.start("worker", WENGU_LEASE_SECONDS="2"),
    )
    web.wait_until("/readyz")
    first = widgets.open(CACHE_TITLE, CACHE_BODY)
    github.deliver(web.hook)
    wait_for(lambda: widgets.bot_comments(first))

    limit_files(32_000)
    second = widgets.open(CACHE_TITLE, CACHE_BODY)
    refused = github.take_events()
    assert github.deliver(web.hook, refused) == [503, 503]
    wait_for(lambda: web.status("/readyz") == 503)
    assert "The database failed" in worker.log.read_text()

    limit_files(resource.RLIM_INFINITY)
    assert github.deliver(web.hook, refused) == [202, 202]
    wait_for(lambda: widgets.bot_comments(second))
    assert [len(widgets.bot_comments(number)) for number in (first, second)] == [1, 1]
    assert list(store.threads(widgets.id))[:5] == HISTORY
    with store.reading() as connection:
        assert connection.scalar(sa.text("PRAGMA integrity_check")) == "ok"


def test_a_full_disk_ends_a_command_in_one_sentence(store):
    repository_id = filled(store)
    done = subprocess.run(
        [sys.executable, "-m", "wengu", "rebuild"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (32_000, 32_000)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stderr
    assert "disk" in done.stderr
    assert list(store.threads(repository_id)) == HISTORY
