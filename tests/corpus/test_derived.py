import pytest
import sqlalchemy as sa

from corpus import derived
from corpus.tables import derived as table
from tests.bot.tracker import crash, solved
from tests.postgres import database_url, either_store, postgres  # noqa: F401
from tests.threads import issue


@pytest.fixture
def store(either_store):  # noqa: F811
    return either_store


def spy(monkeypatch, name):
    seen, real = [], getattr(derived, name)
    monkeypatch.setattr(
        derived, name, lambda thread, **more: seen.append(thread) or real(thread, **more)
    )
    return seen


def kept(store):
    with store.reading() as connection:
        return " ".join(connection.scalars(sa.select(table.c.value)))


def test_a_thread_is_read_once_for_each_revision(store, repository, monkeypatch):
    read = spy(monkeypatch, "read_thread")
    for thread in (crash(1), solved(1)):
        store.save_threads(repository.id, [thread])
        first, again = (derived.readings(store, repository, [thread]) for _ in range(2))
        assert first == again
    assert (len(read), again[1].outcome) == (2, "solved")


def test_a_new_issue_is_parsed_once_for_the_index_the_search_and_the_diagnosis(
    store, repository, index, monkeypatch
):
    from bot.advice.advise import advise
    from bot.settings.schema import Settings

    parsed = spy(monkeypatch, "thread_traces")
    store.save_threads(repository.id, [solved(1), new := crash(2)])
    assert advise(index, repository, new, Settings()).likely
    assert sorted(thread.number for thread in parsed) == [1, 2]


def test_prose_follows_the_boilerplate(store, repository):
    store.save_threads(repository.id, [thread := issue(1, "Hang", "What did you do?\nI ran it.")])
    assert derived.contents(store, repository.id, [thread], frozenset())[1].prose == thread.body
    assert (
        derived.contents(store, repository.id, [thread], frozenset({"What did you do?"}))[1].prose
        == "I ran it."
    )


@pytest.mark.parametrize("deleted", [False, True])
def test_erased_text_is_not_kept_nor_brought_back_by_a_slow_reader(store, repository, deleted):
    store.save_threads(repository.id, [old := solved(1)])
    derived.readings(store, repository, [old])
    assert "reindex" in kept(store)
    store.delete_threads(repository.id, [1]) if deleted else store.save_threads(
        repository.id, [crash(1)]
    )
    derived.readings(store, repository, [old])
    assert kept(store) == ""


def test_a_source_pattern_that_matches_nothing_is_an_error():
    with pytest.raises(FileNotFoundError, match="corpus/moved"):
        derived.code_hash("corpus/thread.py", "corpus/moved.py")
