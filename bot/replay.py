"""Go through a tracker in time order, answering each issue from what was known when it came."""

import heapq
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import datetime
from functools import partial
from typing import TypeVar

from bot.advice.advise import conclude, inquire
from bot.advice.judge import Inquiry, Judge, ranker_judge
from bot.first_reply import just_before, silenced, skip_reason
from bot.reply import Reply
from bot.settings.schema import Settings
from corpus.errors import WenguError
from corpus.store import Store
from corpus.text.prose import language, prose
from corpus.thread import Repository, Thread, as_of
from index.indexer import Progress
from index.search import SearchIndex

T = TypeVar("T")
U = TypeVar("U")

AT_ONCE = 4


def arrivals(
    store: Store,
    repository: Repository,
    threads: Iterable[Thread],
    first: int | None = None,
    *,
    only: Collection[int] | None = None,
) -> Iterator[Thread]:
    """Yield each issue from `first` on as it was opened, with the store as it stood then."""
    ordered = sorted(threads, key=lambda thread: thread.created_at)
    if unknown := {first, *(only or ())} - {None, *(thread.number for thread in ordered)}:
        raise WenguError(f"There is no issue {unknown.pop()} to answer.")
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
        moments = [c.created_at for c in thread.comments] + [e.at for e in thread.events]
        for moment in filter(None, (thread.closed_at, *moments)):
            heapq.heappush(coming, (moment, place))


def inquiries(
    scratch: SearchIndex,
    name: str,
    threads: Collection[Thread],
    settings: Settings,
    first: int | None = None,
    only: Collection[int] | None = None,
    progress: Progress | None = None,
    judge: Judge = ranker_judge,
) -> Iterator[Inquiry | Reply]:
    """Yield what there is to judge for each issue, or the silent reply to one that is skipped."""
    repository = scratch.store.repository_for_import(name)
    # A transfer is dated after the opening, but the issue was not in this tracker before it.
    moved = {t.number for t in threads if any(event.kind == "transferred" for event in t.events)}
    for thread in arrivals(scratch.store, repository, threads, first, only=only):
        if progress:  # Only the first answer has much to index.
            scratch.catch_up(repository.id, progress)
            progress = None
        earlier = just_before(scratch.store, repository.id, thread)
        reason = skip_reason(thread, earlier, moved_here=thread.number in moved)
        if reason := reason or silenced(thread, settings):
            spoken = settings.reply_language(language(thread.title, prose(thread.body)))
            yield Reply(language=spoken, thread=thread, silence=reason)
        else:
            yield inquire(scratch, repository, thread, settings, judge=judge)


def reply_to(inquiry: Inquiry | Reply, judge: Judge = ranker_judge) -> Reply:
    return conclude(inquiry, judge) if isinstance(inquiry, Inquiry) else inquiry


def side_by_side(work: Callable[[T], U], items: Iterable[T], judge: Judge) -> Iterator[U]:
    """Yield the results in order. A judge that waits on a server works on several at once."""
    if judge is ranker_judge:
        yield from map(work, items)
        return
    # Unlike `Executor.map`, this holds only a few items, so an interrupt stops the calls.
    with ThreadPoolExecutor(AT_ONCE) as pool:
        running: deque[Future[U]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            while running and (len(running) >= 2 * AT_ONCE or running[0].done()):
                yield running.popleft().result()
        yield from (one.result() for one in running)


def replay(
    scratch: SearchIndex,
    name: str,
    threads: Collection[Thread],
    settings: Settings,
    first: int | None = None,
    only: Collection[int] | None = None,
    judge: Judge = ranker_judge,
) -> Iterator[Reply]:
    """Yield the reply to each issue. `scratch` is an index over a store with no threads."""
    asked = inquiries(scratch, name, threads, settings, first, only, judge=judge)
    return side_by_side(partial(reply_to, judge=judge), asked, judge)
