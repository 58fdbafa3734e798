"""Keep the store's copy of a tracker current. Only reads from GitHub.

Progress is saved after each page, so any call can be cut short and the next one goes on from
there. `budget` ends a call at the first page boundary after that many requests. RateLimited is
raised while a fifth of the hourly limit is still left, so that a large sync holds up no comment.
"""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace

from corpus.github import Tracker
from corpus.github.errors import Overloaded
from corpus.github.tracker import Page
from corpus.store import Store, pages
from corpus.thread import Repository

PAGE_SIZE = 50
# An update can show up in GitHub's lists a little after the time that it carries.
LAG = timedelta(minutes=1)
SECOND = timedelta(seconds=1)


class Cursor(Struct, frozen=True, kw_only=True):
    """Where the next page starts. `synced_at` is when the end was last reached.

    A request asks for at most `size` issues, which shrinks when GitHub is overloaded, and at most
    `expected`, since the rate limit charges for the issues asked for, not those returned.
    """

    since: datetime | None = None
    after: str | None = None
    size: int = PAGE_SIZE
    expected: int = PAGE_SIZE
    synced_at: datetime | None = None


class Synced(Struct, frozen=True, kw_only=True):
    """`complete` means that the call reached the end, and `changed` counts threads."""

    repository: Repository
    changed: int
    complete: bool


def sync(
    store: Store,
    tracker: Tracker,
    *,
    budget: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Synced:
    """Mirror what has changed since the last call, least recently updated first.

    An issue that changes meanwhile moves to the end of that order, so it is met again.
    """
    start = tracker.requests
    stored = store.repository(tracker.repository_id)
    repository = stored or upsert_repository(store, tracker.repository())
    cursor = _cursor(store, repository.id)
    changed, seen = 0, set[int]()
    while True:
        read_at, size = datetime.now(UTC), min(cursor.size, cursor.expected)
        try:
            page = tracker.updated(cursor.since, after=cursor.after, size=size)
        except Overloaded:
            if size == 1:
                # GitHub's cursor may be the cause, so drop it: resuming by time is always safe.
                store.set_note(repository.id, "sync", replace(cursor, after=None, size=PAGE_SIZE))
                raise
            cursor, complete = replace(cursor, size=max(size // 4, 1)), False
        else:
            changed += store.save_threads(repository.id, page.threads, read_at=read_at)
            cursor, complete = advance(cursor, page, now=read_at), page.after is None
            seen.update(thread.number for thread in page.threads)
            if progress:
                progress(len(seen), len(seen) + (0 if complete else page.total - len(page.threads)))
        store.set_note(repository.id, "sync", cursor)
        if complete or _must_pause(tracker, start, budget):
            repository = upsert_repository(store, tracker.repository())
            return Synced(repository=repository, changed=changed, complete=complete)


def advance(cursor: Cursor, page: Page, *, now: datetime) -> Cursor:
    """Return where to go on after a page.

    A time stays valid however the list shifts, so GitHub's own cursor is used only to get through
    a page of issues that share one second. After the last page, what was updated within the lag
    is read once more next time.
    """
    size = min(cursor.size * 5 // 4 + 1, PAGE_SIZE)
    cursor = replace(cursor, size=size, expected=page.total or 1)
    since = page.last_update and page.last_update.replace(microsecond=0)
    if page.after is None:
        settled = page.server_time - LAG
        again = len(page.threads) if since and since + SECOND > settled else 0
        cursor = replace(cursor, synced_at=now, expected=again + 1)
        since = since and min(since + SECOND, settled)
    if since and (cursor.since is None or since > cursor.since):
        return replace(cursor, since=since, after=None)
    return replace(cursor, after=page.after or cursor.after)


def synced_at(store: Store, repository_id: int) -> datetime | None:
    """Return when a sync last reached the end, or None while the mirror is incomplete."""
    return _cursor(store, repository_id).synced_at


def is_mirrored(store: Store, repository: Repository) -> bool:
    """Tell whether a full sync has finished. An imported tracker needs none."""
    return repository.imported or synced_at(store, repository.id) is not None


def start_over(store: Store, repository_id: int) -> None:
    """Make the next sync read every issue again. The stored ones keep serving meanwhile."""
    store.set_note(repository_id, "sync", Cursor(synced_at=synced_at(store, repository_id)))
    store.set_note(repository_id, "reconciled", 0)


def reconcile(store: Store, tracker: Tracker, *, budget: int | None = None) -> Synced:
    """Erase deleted and transferred issues, which no list of updates shows."""
    start = tracker.requests
    repository = upsert_repository(store, tracker.repository())
    checked = store.note(repository.id, "reconciled", int) or 0
    waiting = [number for number in store.numbers(repository.id) if number > checked]
    changed = 0
    for numbers in pages(waiting, 100):
        changed += erase_missing(store, tracker, numbers, now=datetime.now(UTC))
        store.set_note(repository.id, "reconciled", numbers[-1])
        if numbers[-1] != waiting[-1] and _must_pause(tracker, start, budget):
            return Synced(repository=repository, changed=changed, complete=False)
    store.set_note(repository.id, "reconciled", 0)
    return Synced(repository=repository, changed=changed, complete=True)


def erase_missing(store: Store, tracker: Tracker, numbers: Sequence[int], *, now: datetime) -> int:
    """Erase those of up to a hundred issues that GitHub no longer has, and count them."""
    doubted = tracker.absent(numbers) if numbers else []
    gone = [number for number in doubted if tracker.thread(number) is None]
    store.delete_threads(tracker.repository_id, gone, read_at=now)
    # Also count those that another job has just erased: the caller may be about to show them.
    return len(gone) - len(store.threads_numbered(tracker.repository_id, gone))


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


def _cursor(store: Store, repository_id: int) -> Cursor:
    return store.note(repository_id, "sync", Cursor) or Cursor()


def _must_pause(tracker: Tracker, start: int, budget: int | None) -> bool:
    tracker.keep_reserve()
    return budget is not None and tracker.requests - start >= budget
