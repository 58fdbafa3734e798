"""Decide on every issue of a tracker from stored data, without calling GitHub."""

from collections.abc import Collection, Iterable, Mapping
from datetime import datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace

from bot.inactivity.countdown import Countdown
from bot.inactivity.decision import Decision, decide
from bot.settings.schema import Inactive
from corpus.derived import readings
from corpus.reading import Reading, cited_numbers, human_comments
from corpus.reading.people import STALE_WARNING
from corpus.store import Store
from corpus.sync import unreadable
from corpus.thread import Repository, Thread
from corpus.trust import stored_trust

# Only these acts count against the daily cap. Finishing or undoing one is never delayed.
CAPPED = ("close", "warn")
CAP_REACHED = "today's cap is reached"
# A recent duplicate is usually a recent issue, so only this many of the newest are checked.
NEWEST = 2000


class Plan(Struct, frozen=True):
    """Decisions in the order to act on them. `spent` holds the issues warned or closed today."""

    decisions: list[Decision]
    spent: frozenset[int]
    duplicated: dict[int, datetime]
    cap: int

    def within_cap(self) -> list[Decision]:
        """Return what a sweep would do now, if GitHub still shows what the store does."""
        due = [decision.number for decision in self.decisions if decision.act in CAPPED]
        excess = set(due[max(self.cap - len(self.spent), 0) :])
        return [deferred(one) if one.number in excess else one for one in self.decisions]


def stored_plan(
    store: Store, repository: Repository, settings: Inactive, now: datetime, login: str | None
) -> Plan:
    """Plan from the stored threads that can matter: the open, the warned and the newest."""
    newest = store.numbers(repository.id)[-NEWEST:]
    numbers = {*newest, *store.numbers(repository.id, holding=['"state":"open"', STALE_WARNING])}
    threads = list(
        store.threads(repository.id, sorted(numbers - {*unreadable(store, repository.id)}))
    )
    read = readings(store, repository, threads)
    threads = list(map(stored_trust(store, repository.id).with_roles, threads))
    return plan(threads, read, repository.name, settings, now, login)


def plan(
    threads: Collection[Thread],
    read: Mapping[int, Reading],
    repository_name: str,
    settings: Inactive,
    now: datetime,
    login: str | None = None,
) -> Plan:
    """Decide on each open issue, and on each closed one that needs a note or reopening."""
    newest = sorted(threads, key=lambda thread: thread.number)[-NEWEST:]
    horizon = now - timedelta(days=settings.days_before_stale + max(settings.days_before_close, 0))
    duplicated = _duplicated(newest, read, repository_name, horizon)
    decisions, spent = [], set()
    for thread in threads:
        at, reading = duplicated.get(thread.number), read[thread.number]
        decision = decide(thread, settings, now, login=login, duplicated_at=at, reading=reading)
        if decision.act or thread.state == "open":
            decisions.append(decision)
        if Countdown(thread, settings, login).acted_on(now):
            spent.add(thread.number)
    decisions.sort(key=_urgency)
    return Plan(decisions, frozenset(spent), duplicated, settings.operations_per_run)


def deferred(decision: Decision) -> Decision:
    return replace(decision, act=None, reason=f"{decision.reason}, but {CAP_REACHED}")


def _urgency(decision: Decision) -> tuple[int, datetime]:
    order = ("reopen", "cancel", "note", "label", *CAPPED, None)
    return order.index(decision.act), decision.silent_since


def _duplicated(
    copies: Iterable[Thread], read: Mapping[int, Reading], repository_name: str, horizon: datetime
) -> dict[int, datetime]:
    """Return when each issue last gained a duplicate, since a comment may leave it no event."""
    gained: dict[int, datetime] = {}
    for copy in copies:
        recent = [comment for comment in human_comments(copy) if comment.created_at > horizon]
        cited = {n: c.created_at for c in recent for n in cited_numbers(c.body, repository_name)}
        marked_at = copy.closed_at or copy.created_at
        if cited or (copy.duplicate_of and marked_at > horizon):
            for number in read[copy.number].duplicate_of:
                at = cited.get(number, marked_at)
                gained[number] = max(at, gained.get(number, at))
    return gained
