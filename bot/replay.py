"""Go through a tracker in time order, answering each issue from what was known when it came."""

import heapq
from collections.abc import Container, Iterable, Iterator
from datetime import datetime

from bot.advice.advise import Advice, advise
from bot.settings.schema import Settings
from corpus.errors import WenguError
from corpus.store import Store
from corpus.thread import Repository, Thread, as_of
from index.search import SearchIndex


def arrivals(
    store: Store,
    repository: Repository,
    threads: Iterable[Thread],
    first: int | None = None,
    *,
    only: Container[int] | None = None,
) -> Iterator[Thread]:
    """Yield each issue from `first` on as it was opened, with the store as it stood then."""
    ordered = sorted(threads, key=lambda thread: thread.created_at)
    if first is not None and all(thread.number != first for thread in ordered):
        raise WenguError(f"There is no issue {first} to start from.")
    started = first is None
    coming: list[tuple[datetime, int]] = []
    changed: set[int] = set()
    for place, thread in enumerate(ordered):
        now = thread.created_at
        changed.add(place)
        started = started or thread.number == first
        if started and (only is None or thread.number in only):
            while coming and coming[0][0] < now:
                changed.add(heapq.heappop(coming)[1])
            store.save_threads(repository.id, [as_of(ordered[at], now) for at in sorted(changed)])
            changed.clear()
            yield as_of(thread, now)
        for moment in _moments(thread):
            heapq.heappush(coming, (moment, place))


def replay(
    scratch: SearchIndex,
    name: str,
    threads: Iterable[Thread],
    settings: Settings,
    first: int | None = None,
) -> Iterator[Advice]:
    """Yield the advice for each issue. `scratch` is an index over an empty store."""
    repository = scratch.store.repository_for_import(name)
    for thread in arrivals(scratch.store, repository, threads, first):
        yield advise(scratch, repository, thread, settings)


def _moments(thread: Thread) -> list[datetime]:
    closed = [thread.closed_at] if thread.closed_at else []
    return closed + [c.created_at for c in thread.comments] + [e.at for e in thread.events]
