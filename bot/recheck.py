"""Check a reply against GitHub: the store may not have heard of a deletion, an edit or a hiding."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import UTC, datetime

from msgspec.structs import replace

from bot.reply import Card, Reply
from corpus.github import Tracker
from corpus.github.errors import Overloaded, Unreadable
from corpus.store import Store
from corpus.sync import erase_missing
from corpus.thread import Repository


def rechecked(
    store: Store,
    search: Callable[[], Reply],
    tracker_of: Callable[[Repository], Tracker],
    just_read: tuple[int, int] = (0, 0),
) -> Reply:
    """Repeat the search until its threads all exist and its quotes were read afresh.

    `just_read` is a repository's id and an issue that needs no check. A thread that GitHub cannot
    serve is linked but not quoted.
    """
    fresh = defaultdict[Repository, set[int]](lambda: {0})
    unverified: set[tuple[Repository, int]] = set()
    while True:
        reply, changes = search(), 0
        cards = (*reply.likely, *reply.related)
        for repository in {reply.repository, *(card.repository for card in cards)}:
            if not repository or repository.imported:
                continue
            fresh[repository] |= {just_read[1]} if repository.id == just_read[0] else set()
            own = [card for card in cards if card.repository == repository]
            quoted = {card.thread.number for card in own if card.quotes} - fresh[repository]
            fresh[repository] |= quoted
            asked = {reply.thread.number} if repository == reply.repository else set()
            shown = sorted(asked.union(*(card.group for card in own)) - fresh[repository])
            tracker = tracker_of(repository)
            unverified |= {(repository, number) for number in reread(store, tracker, quoted)}
            changes += erase_missing(store, tracker, shown, now=datetime.now(UTC))
            stored = store.threads_numbered(repository.id, list(quoted))
            changes += sum(
                stored.get(c.thread.number) != c.thread for c in own if c.thread.number in quoted
            )
        if not changes:
            return _without_quotes(reply, unverified)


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


def _without_quotes(reply: Reply, unverified: set[tuple[Repository, int]]) -> Reply:
    def bare(card: Card) -> Card:
        return (
            replace(card, cause=None, fix=None, answer=None)
            if (card.repository, card.thread.number) in unverified
            else card
        )

    likely, related = tuple(map(bare, reply.likely)), tuple(map(bare, reply.related))
    return replace(
        reply, likely=likely, related=related, quoted=bare(reply.quoted) if reply.quoted else None
    )
