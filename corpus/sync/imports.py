"""Store issues from a file without overruling GitHub. Nothing tells how old a file is."""

from collections.abc import Sequence
from datetime import UTC, datetime

from corpus.github import Tracker
from corpus.store import Store
from corpus.sync.missing import CHECKED_AT_ONCE, erase_missing
from corpus.sync.state import synced_at, unreadable
from corpus.thread import Repository, Thread

# The store keeps whatever was read later than this, a deletion included.
LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)
NOTE = "imported"


def save_imported(store: Store, repository: Repository, threads: Sequence[Thread]) -> int:
    """Store threads and return how many changed. In a mirrored tracker, they only fill gaps."""
    if synced := synced_at(store, repository.id):
        # Any other issue that a complete mirror lacks has been deleted.
        gaps = set(unreadable(store, repository.id))
        threads = [one for one in threads if one.created_at > synced or one.number in gaps]
    numbers = {thread.number for thread in threads}.union(unchecked(store, repository.id))
    store.set_note(repository.id, NOTE, sorted(numbers))
    read_at = None if repository.imported else LONG_AGO
    return store.save_threads(repository.id, threads, read_at=read_at)


def unchecked(store: Store, repository_id: int) -> list[int]:
    """Return the imported issues that may have been deleted since their file was made."""
    return store.note(repository_id, NOTE, list[int]) or []


def check_some(store: Store, tracker: Tracker) -> int:
    """Erase those of the next hundred unchecked issues that are gone, and count them."""
    repository_id = tracker.repository_id
    numbers = unchecked(store, repository_id)[:CHECKED_AT_ONCE]
    erased = erase_missing(store, tracker, numbers, now=datetime.now(UTC))
    store.set_note(repository_id, NOTE, sorted(set(unchecked(store, repository_id)) - set(numbers)))
    return erased
