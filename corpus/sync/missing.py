"""Find what no list of updates shows: deleted and transferred issues, and hidden comments."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from corpus.github import Tracker, Unreadable
from corpus.github.errors import Overloaded
from corpus.store import Store, pages
from corpus.sync.budget import Budget
from corpus.sync.state import Synced, upsert_repository

CHECKED_AT_ONCE = 100


def reconcile(
    store: Store,
    tracker: Tracker,
    *,
    budget: int | None = None,
    seconds: float | None = None,
    keep_points: int | None = None,
) -> Synced:
    """Check that each stored issue still exists. The limits are as for `sync`."""
    allowed = Budget(tracker, budget, seconds, keep_points)
    repository = upsert_repository(store, tracker.repository())
    checked = store.note(repository.id, "reconciled", int) or 0
    waiting = [number for number in store.numbers(repository.id) if number > checked]
    changed = 0
    for numbers in pages(waiting, CHECKED_AT_ONCE):
        with tracker.in_bulk():
            changed += erase_missing(store, tracker, numbers, now=datetime.now(UTC))
        store.set_note(repository.id, "reconciled", numbers[-1])
        if numbers[-1] != waiting[-1] and allowed.is_spent():
            return Synced(repository=repository, changed=changed, complete=False)
    store.set_note(repository.id, "reconciled", 0)
    return Synced(repository=repository, changed=changed, complete=True)


def erase_missing(store: Store, tracker: Tracker, numbers: Sequence[int], *, now: datetime) -> int:
    """Erase those of up to a hundred issues that GitHub no longer has, and count them."""
    doubted = tracker.absent(numbers) if numbers else []
    gone = [number for number in doubted if _is_gone(tracker, number)]
    store.delete_threads(tracker.repository_id, gone, read_at=now)
    # Also count those that another job has just erased: the caller may be about to show them.
    return len(gone) - len(store.threads_numbered(tracker.repository_id, gone))


def reread(store: Store, tracker: Tracker, numbers: Iterable[int]) -> set[int]:
    """Store threads as GitHub has them now, or erase them. Return those that it cannot serve."""
    unreadable = set()
    for number in numbers:
        read_at = datetime.now(UTC)
        try:
            thread = tracker.thread(number)
        except (Unreadable, Overloaded):
            unreadable.add(number)
            continue
        if thread:
            store.save_threads(tracker.repository_id, [thread], read_at=read_at)
        else:
            store.delete_threads(tracker.repository_id, [number], read_at=read_at)
    return unreadable


def _is_gone(tracker: Tracker, number: int) -> bool:
    try:
        return tracker.thread(number) is None
    except Unreadable:
        return False
