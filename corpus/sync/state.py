"""What the store says of a repository's mirror."""

from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from corpus.store import Store
from corpus.sync.cursor import Cursor
from corpus.thread import Repository


class Synced(Struct, frozen=True, kw_only=True):
    """`complete` means that the call reached the end, and `changed` counts threads."""

    repository: Repository
    changed: int
    complete: bool


def load_cursor(store: Store, repository_id: int) -> Cursor:
    return store.note(repository_id, "sync", Cursor) or Cursor()


def save_cursor(store: Store, repository_id: int, cursor: Cursor) -> None:
    store.set_note(repository_id, "sync", cursor)


def synced_at(store: Store, repository_id: int) -> datetime | None:
    """Return when a sync last reached the end, or None while the mirror is incomplete."""
    return load_cursor(store, repository_id).synced_at


def is_mirrored(store: Store, repository: Repository) -> bool:
    """Tell whether a full sync has finished. An imported tracker needs none."""
    return repository.imported or synced_at(store, repository.id) is not None


def unreadable(store: Store, repository_id: int) -> list[int]:
    """Return the issues that GitHub fails to serve. Their stored copies, if any, may be old."""
    rereads = load_cursor(store, repository_id).rereads
    return sorted(number for number, reread in rereads.items() if reread.failures)


def start_over(store: Store, repository_id: int) -> None:
    """Make the next sync read every issue again. The stored ones keep serving meanwhile."""
    save_cursor(store, repository_id, Cursor(synced_at=synced_at(store, repository_id)))
    store.set_note(repository_id, "reconciled", 0)


def upsert_repository(store: Store, current: Repository) -> Repository:
    """Store a repository's name and visibility, keeping what is known of its installation."""
    if stored := store.repository(current.id):
        current = replace(
            current,
            installation_id=current.installation_id or stored.installation_id,
            installed_at=stored.installed_at or current.installed_at,
        )
    if current != stored:
        store.save_repository(current)
    return current
