# ruff: noqa: F811
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from bot.action_log import Action, history, record, record_over
from corpus.database import MIGRATIONS
from corpus.errors import WenguError
from corpus.store import Store
from corpus.tables import SCHEMA_VERSION, metadata
from corpus.thread import Repository
from tests.postgres import database_url, either_store, postgres  # noqa: F401
from tests.threads import day, issue, reply

ID = 2**40


@pytest.fixture
def store(either_store):
    either_store.save_repository(Repository(id=ID, name="acme/widgets", installed_at=day(0)))
    return either_store


def test_the_migrations_build_the_schema_that_the_code_uses(store):
    with store.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    assert ScriptDirectory(MIGRATIONS).get_current_head() == SCHEMA_VERSION


def test_a_database_from_a_newer_version_is_refused(store, database_url):
    with store.writing() as connection:
        connection.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(WenguError, match="upgrade Wengu"):
        Store(database_url)


def test_any_text_and_time_comes_back_as_it_was_saved(store):
    thread = issue(
        1, "崩溃 💥 '; DROP TABLE threads; --", "a\x00b\r\n%s", comments=[reply("好", on=2)]
    )
    store.save_threads(ID, [thread])
    assert store.thread(ID, 1) == thread
    assert store.repository_named("ACME/Widgets").installed_at == day(0)


def test_an_earlier_read_undoes_neither_an_edit_nor_a_deletion(store):
    store.save_threads(ID, [issue(1, "new")], read_at=day(5))
    store.delete_threads(ID, [2], read_at=day(5))
    assert store.save_threads(ID, [issue(1, "old"), issue(2, "gone")], read_at=day(4)) == 0
    assert [thread.title for thread in store.threads(ID)] == ["new"]


def test_writers_at_once_lose_nothing(store):
    before = store.revision(ID)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: store.save_threads(ID, [issue(number)]), range(1, 41)))
    assert store.numbers(ID) == list(range(1, 41))
    assert store.revision(ID) == before + 40


def test_an_imported_repository_keeps_its_threads_under_its_real_id(store):
    imported = store.repository_for_import("acme/gears")
    store.save_threads(imported.id, [issue(1)])
    store.save_repository(Repository(id=7, name="acme/gears"))
    assert (store.numbers(7), store.repository(imported.id)) == ([1], None)


def test_a_deleted_repository_leaves_nothing_behind(store):
    store.save_threads(ID, [issue(1)])
    store.set_note(ID, "cursor", 3)
    record(store, Action(repository_id=ID, number=1, kind="advice", state="done", at=day(1)))
    store.delete_repository(ID)
    assert (store.numbers(ID), store.note(ID, "cursor", int), history(store, ID)) == ([], None, [])


def test_revisions_keep_rising_when_a_repository_is_erased_and_added_again(store):
    store.save_threads(ID, [issue(1)])
    before = store.revision(ID)
    store.save_repository(Repository(id=ID, name="acme/gadgets"))
    assert store.revision(ID) == before
    store.delete_repository(ID)
    store.save_repository(Repository(id=ID, name="acme/gadgets"))
    assert store.revision(ID) > before


def test_erased_text_is_in_no_file_while_the_database_stays_open(tmp_path):
    store = Store(f"sqlite:///{tmp_path / 'erasing.db'}")
    store.save_repository(Repository(id=ID, name="acme/widgets"))
    store.save_threads(ID, [issue(1, "first words"), issue(2, "other words")])

    def held(text):
        return any(text in path.read_bytes() for path in tmp_path.glob("erasing.db*"))

    store.delete_threads(ID, [1])
    assert (held(b"first words"), held(b"other words")) == (False, True)
    store.delete_repository(ID)
    assert not held(b"other words")


def test_only_one_of_two_racers_gets_to_plan_an_act(store):
    first, second, third = (
        Action(repository_id=ID, number=1, kind="advice", state="planned", at=day(n))
        for n in (1, 2, 3)
    )
    assert [record_over(store, first, None), record_over(store, second, None)] == [True, False]
    assert [record_over(store, second, first), record_over(store, third, first)] == [True, False]
    assert history(store, ID) == [second]
