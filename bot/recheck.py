"""Check a reply against GitHub: the store may not have heard of a deletion, an edit or a hiding."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import UTC, datetime

from bot.reply import Reply
from corpus.github import Tracker
from corpus.store import Store
from corpus.sync import erase_missing
from corpus.thread import Repository


def rechecked(
    store: Store,
    search: Callable[[], Reply],
    tracker_of: Callable[[Repository], Tracker],
    just_read: int = 0,
) -> Reply:
    """Repeat the search until its threads all exist and its quotes were read afresh.

    Issue `just_read` needs no check.
    """
    fresh = defaultdict[Repository, set[int]](lambda: {0, just_read})
    while True:
        reply, changes = search(), 0
        cards = (*reply.likely, *reply.related)
        for repository in {reply.repository, *(card.repository for card in cards)}:
            if not repository or repository.imported:
                continue
            own = [card for card in cards if card.repository == repository]
            quoted = {card.thread.number for card in own if card.quotes} - fresh[repository]
            fresh[repository] |= quoted
            asked = {reply.thread.number} if repository == reply.repository else set()
            shown = sorted(asked.union(*(card.group for card in own)) - fresh[repository])
            tracker = tracker_of(repository)
            reread(store, tracker, quoted)
            changes += erase_missing(store, tracker, shown, now=datetime.now(UTC))
            stored = store.threads_numbered(repository.id, list(quoted))
            changes += sum(
                stored.get(c.thread.number) != c.thread for c in own if c.thread.number in quoted
            )
        if not changes:
            return reply


def reread(store: Store, tracker: Tracker, numbers: Iterable[int]) -> None:
    """Store threads as GitHub has them now, and erase those that are gone."""
    read_at = datetime.now(UTC)
    found = {number: tracker.thread(number) for number in numbers}
    gone = [number for number, thread in found.items() if not thread]
    store.save_threads(tracker.repository_id, filter(None, found.values()), read_at=read_at)
    store.delete_threads(tracker.repository_id, gone, read_at=read_at)
