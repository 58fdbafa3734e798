"""What to do about one issue's silence, and why."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct

from bot.inactivity.countdown import CROSSING, Countdown, Notice, signs_of_life
from bot.inactivity.exemptions import exemption
from bot.inactivity.turn import waiting_since, whose_turn
from bot.settings.schema import Inactive
from corpus.reading import Reading, Turn, read_thread
from corpus.thread import Thread

# `label` finishes a warning and `note` a close; `cancel` takes the label off.
Act = Literal["warn", "label", "cancel", "close", "note", "reopen"]

# A closing note later than this would only be a needless notification about a forgotten issue.
LATEST_NOTE = timedelta(days=3)

_TURNS = {
    "reporter": "it waits on the reporter",
    "nobody": "it was answered",
    "maintainers": "it waits on the maintainers",
}


class Decision(Struct, frozen=True, kw_only=True):
    """What to do and why; `act` is None if nothing is due. A closed issue has no `turn`."""

    number: int
    title: str
    act: Act | None
    reason: str
    turn: Turn | None
    silent_since: datetime
    waiting_since: datetime


def decide(
    thread: Thread,
    settings: Inactive,
    now: datetime,
    *,
    login: str | None = None,
    duplicated_at: datetime | None = None,
    reading: Reading | None = None,
) -> Decision:
    """Decide as if closing were switched on, and with no regard to the daily cap.

    `login` is the author of Wengu's comments; a report can do without it. `duplicated_at` is when
    another issue was last called a duplicate of this one, which its own timeline may not show.
    """
    countdown = Countdown(thread, settings, login, duplicated_at)
    if thread.state == "open":
        turn = whose_turn(thread, reading or read_thread(thread), settings)
        act, reason = _while_open(countdown, turn, now)
    else:
        turn = None
        act, reason = _once_closed(countdown, now)
    return Decision(
        number=thread.number,
        title=thread.title,
        act=act,
        reason=reason,
        turn=turn,
        silent_since=countdown.clock_started(),
        waiting_since=waiting_since(thread),
    )


def waiting_on_maintainers(decisions: Iterable[Decision]) -> list[Decision]:
    """Return the issues that wait on a maintainer's reply, longest wait first."""
    waiting = (decision for decision in decisions if decision.turn == "maintainers")
    return sorted(waiting, key=lambda decision: decision.waiting_since)


def _while_open(countdown: Countdown, turn: Turn, now: datetime) -> tuple[Act | None, str]:
    settings = countdown.settings
    if turn == "maintainers" and not settings.close_everything:
        spared: str | None = _TURNS[turn]
    else:
        spared = exemption(countdown.thread, settings)
    warning = countdown.standing_warning()
    if countdown.wears_our_label() and (spared or not warning):
        return "cancel", spared or "there has been activity since the warning"
    if spared:
        return None, spared
    if warning:
        return _once_warned(countdown, warning, now)
    days = (now - countdown.clock_started()).days
    if days < settings.days_before_stale:
        return None, f"silent for {days} of {settings.days_before_stale} days"
    return "warn", f"silent for {days} days, and {_TURNS[turn]}"


def _once_warned(countdown: Countdown, warning: Notice, now: datetime) -> tuple[Act | None, str]:
    if not countdown.is_labelled():
        return "label", "it was warned but not labelled"
    if countdown.settings.days_before_close < 0:
        return None, "it was warned, and `days-before-close` says never"
    if warning.days is None:
        return "warn", "the earlier warning did not say that it would be closed"
    stood = (now - max(warning.at, countdown.labelled_at() or warning.at)).days
    needed = max(warning.days, countdown.settings.days_before_close)
    if stood < needed:
        return None, f"the warning has stood for {stood} of {needed} days"
    return "close", f"the warning has stood for {stood} days"


def _once_closed(countdown: Countdown, now: datetime) -> tuple[Act | None, str]:
    thread, closed_at = countdown.thread, countdown.closed_at()
    if not closed_at:
        return None, "someone else closed it"
    if thread.locked:
        return None, "it is locked"
    later = [c for c in signs_of_life(thread) if c.created_at >= closed_at - CROSSING]
    if any(c.created_at < closed_at and c.author != countdown.login for c in later):
        return "reopen", "a reply crossed the close"
    if any(c.author == thread.author for c in later):
        return "reopen", "the reporter replied"
    if not later and not countdown.has_note() and now - closed_at < LATEST_NOTE:
        return "note", "it was closed without a word"
    return None, "it was closed as inactive"
