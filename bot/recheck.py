"""Check a reply against GitHub: the store may not have heard of a deletion, an edit or a hiding."""

from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, datetime

from msgspec.structs import replace

from bot.reply import Card, Reply
from corpus.github import Tracker
from corpus.store import Store
from corpus.sync import erase_missing, reread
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
            quoted = set[int]().union(*map(_sources, own)) - fresh[repository]
            before = store.threads_numbered(repository.id, list(quoted))
            before |= {one.thread.number: one.thread for one in own if one.thread.number in quoted}
            fresh[repository] |= quoted
            asked = {reply.thread.number} if repository == reply.repository else set()
            shown = sorted(asked.union(*(card.group for card in own)) - fresh[repository])
            tracker = tracker_of(repository)
            unverified |= {(repository, number) for number in reread(store, tracker, quoted)}
            changes += erase_missing(store, tracker, shown, now=datetime.now(UTC))
            changes += store.threads_numbered(repository.id, list(quoted)) != before
        if not changes:
            return _without_quotes(reply, unverified)


def _sources(card: Card) -> set[int]:
    """Return the threads whose words a card shows. A set answer may be from another thread."""
    others = {quote.number for quote in card.quotes}
    return others | {card.thread.number} if others or card.passage else others


def _without_quotes(reply: Reply, unverified: set[tuple[Repository, int]]) -> Reply:
    def bare(card: Card) -> Card:
        if any((card.repository, number) in unverified for number in _sources(card)):
            return replace(card, cause=None, fix=None, answer=None, passage=None)
        return card

    likely, related = tuple(map(bare, reply.likely)), tuple(map(bare, reply.related))
    return replace(
        reply, likely=likely, related=related, quoted=bare(reply.quoted) if reply.quoted else None
    )
