"""Make sure that a reply shows no thread that has been deleted since it was stored."""

from collections import defaultdict
from collections.abc import Callable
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
    """Repeat the search until all its threads still exist. Issue `just_read` needs no check."""
    while True:
        reply, sources = search(), defaultdict[Repository, set[int]](set)
        if reply.repository and reply.thread.number not in (0, just_read):
            sources[reply.repository].add(reply.thread.number)
        for card in (*reply.likely, *reply.related):
            sources[card.repository] |= card.group
        if not sum(
            erase_missing(store, tracker_of(repository), sorted(numbers), now=datetime.now(UTC))
            for repository, numbers in sources.items()
            if not repository.imported
        ):
            return reply
