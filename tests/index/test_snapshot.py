"""A saved index gives what a new one does, and is never trusted beyond that."""

import shutil

import pytest
from msgspec.structs import replace

from corpus.store import Store
from index import search
from tests.bot.tracker import crash, solved, unrelated
from tests.threads import issue
from wengu.wiring import open_index


@pytest.fixture(autouse=True)
def saved(store, repository, monkeypatch):
    monkeypatch.setattr(search, "SNAPSHOT_FROM", 4)
    store.save_threads(repository.id, [solved(1), crash(2), *unrelated()])
    open_index(store).catch_up(repository.id)
    [path] = store.snapshots(repository.id).iterdir()
    return path


def found(store, repository):
    index = open_index(store)
    matches = index.search(repository.id, index.query(repository.id, crash(500)))
    return [(one.ref.key, round(one.confidence, 3)) for one in matches]


def as_new(store, repository):
    store.erase_snapshots(repository.id)
    return found(store, repository)


def test_it_is_used_and_follows_later_changes(store, repository, saved):
    store.save_threads(repository.id, [crash(3), issue(2, "Add a French translation")])
    result = found(store, repository)
    assert saved.exists()
    assert {key for key, _ in result[:2]} == {"1", "3"}
    assert result == as_new(store, repository)


@pytest.mark.parametrize("damage", [lambda data: data[:99], lambda data: bytes(len(data))])
def test_a_damaged_one_is_replaced(store, repository, saved, damage):
    expected = found(store, repository)
    saved.write_bytes(damage(saved.read_bytes()))
    assert found(store, repository) == expected
    assert not saved.exists()


def test_it_is_erased_with_an_issue_or_the_repository(store, repository, saved):
    store.delete_threads(repository.id, [2])
    assert not saved.exists()
    assert "2" not in dict(found(store, repository))
    assert list(saved.parent.iterdir())
    store.delete_repository(repository.id)
    assert not saved.parent.exists()


def test_it_is_erased_when_an_import_takes_its_github_id(store, repository, saved):
    store.save_repository(synced := replace(repository, id=77))
    assert not saved.exists()
    assert found(store, synced)[0][0] in "12"


def test_another_stores_file_is_not_used(repository, saved, tmp_path):
    other = Store(f"sqlite:///{tmp_path / 'other.db'}")
    other.repository_for_import(repository.name)
    other.save_threads(repository.id, [crash(7), *unrelated()])
    shutil.copytree(saved.parent, other.snapshots(repository.id))
    assert found(other, repository)[0][0] == "7"
