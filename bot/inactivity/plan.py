"""Decide for a whole stored tracker, with no request and no model."""

from collections.abc import Iterable
from datetime import datetime, timedelta

import sqlalchemy as sa
from msgspec import Struct
from msgspec.structs import replace

from bot.inactivity.countdown import MARKER, Countdown
from bot.inactivity.decision import Decision, decide
from bot.settings.schema import Inactive
from corpus.reading import cited_numbers, human_comments, read_thread
from corpus.store import Store
from corpus.tables import threads
from corpus.thread import Repository, Thread

# Putting right what Wengu began is never held back.
CAPPED = ("close", "warn")
CAP_REACHED = "today's cap is reached"
# A fresh duplicate is a fresh report, so only this many of the newest issues are looked at.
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


def plan(
    store: Store,
    repository: Repository,
    settings: Inactive,
    now: datetime,
    *,
    login: str | None = None,
) -> Plan:
    """Decide on each open issue, and on each that Wengu closed and has yet to finish with."""
    newest = store.threads(repository.id, store.numbers(repository.id)[-NEWEST:])
    horizon = now - timedelta(days=settings.days_before_stale + max(settings.days_before_close, 0))
    duplicated = _duplicated(newest, repository.name, horizon)
    decisions, spent = [], set()
    for thread in store.threads(repository.id, _open_or_warned(store, repository.id)):
        duplicated_at = duplicated.get(thread.number)
        decision = decide(thread, settings, now, login=login, duplicated_at=duplicated_at)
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
    copies: Iterable[Thread], repository_name: str, horizon: datetime
) -> dict[int, datetime]:
    """Return when each issue last gained a duplicate, of which words alone leave it no event."""
    gained: dict[int, datetime] = {}
    for copy in copies:
        recent = [comment for comment in human_comments(copy) if comment.created_at > horizon]
        cited = {n: c.created_at for c in recent for n in cited_numbers(c.body, repository_name)}
        marked_at = copy.closed_at or copy.created_at
        if cited or (copy.duplicate_of and marked_at > horizon):
            for number in read_thread(copy, repository_name=repository_name).duplicate_of:
                at = cited.get(number, marked_at)
                gained[number] = max(at, gained.get(number, at))
    return gained


def _open_or_warned(store: Store, repository_id: int) -> list[int]:
    wanted = (threads.c.state == "open") | threads.c.document.contains(MARKER)
    query = sa.select(threads.c.number).filter_by(repository_id=repository_id).where(wanted)
    with store.reading() as connection:
        return sorted(connection.scalars(query))
