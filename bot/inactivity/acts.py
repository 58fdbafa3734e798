"""Carry out one decision on an issue that was just read.

An act of several writes can be interrupted safely: the next decision covers the remaining writes.
"""

import logging
from typing import Literal

from msgspec.structs import replace

from bot.action_log import Action, record
from bot.advice.advise import conclude, inquire
from bot.inactivity import messages
from bot.inactivity.countdown import Countdown, note_kind, warning_kind, was_warned
from bot.inactivity.decision import Decision, decide
from bot.inactivity.labels import has_label
from bot.visit import Visit
from corpus.reading import human_comments, read_thread
from corpus.thread import Thread

log = logging.getLogger(__name__)


def follow_up(visit: Visit) -> None:
    """After an event, cancel the countdown or reopen the issue if due. Never warn or close."""
    if not was_warned(visit.thread):
        return
    settings, now = visit.settings().inactive, visit.tracker.now()
    thread, login = visit.thread, visit.tracker.login
    decision = decide(thread, settings, now, login=login, reading=visit.reading())
    if decision.act in ("cancel", "reopen"):
        carry_out(visit, decision)


def carry_out(visit: Visit, decision: Decision) -> Decision:
    """Carry out the decision and return it. If blocked, return it with no act and the reason."""
    settings, tracker, number = visit.settings().inactive, visit.tracker, decision.number
    if not decision.act:
        return decision
    if obstacle := visit.poster.muted() if settings.close else "closing is not switched on":
        return replace(decision, act=None, reason=obstacle)
    match decision.act:
        case "warn":
            if _warn(visit, decision).state != "done":
                return replace(decision, act=None, reason="its warning was deleted")
            tracker.add_label(number, settings.stale_issue_label)
        case "label":
            tracker.add_label(number, settings.stale_issue_label)
        case "cancel":
            _unlabel(visit)
        case "close":
            reason = _close_reason(visit, decision)
            tracker.close(number, reason)
            _note(visit, reason)
        case "note":
            _note(visit, "completed" if visit.thread.state_reason == "completed" else "not_planned")
        case "reopen":
            tracker.reopen(number)
            _unlabel(visit)
    log.info("Inactive #%d: %s, as %s.", number, decision.act, decision.reason)
    # This entry is only for `wengu why`. No later decision depends on it.
    action = visit.poster.action(f"inactive:{decision.act}", "done", reason=decision.reason)
    record(visit.index.store, action)
    return decision


def _warn(visit: Visit, decision: Decision) -> Action:
    settings = visit.settings().inactive
    text = messages.warning(
        visit.thread,
        visit.reading().awaited,
        decision.turn,
        settings,
        visit.language(),
        visit.links,
        silent_days=(visit.tracker.now() - decision.silent_since).days,
        solved=_solved_alike(visit) if decision.turn != "nobody" else None,
    )
    kind = warning_kind(decision.silent_since, settings.days_before_close)
    return visit.poster.comment(kind, text)


def _solved_alike(visit: Visit) -> Thread | None:
    thread, settings = visit.thread, visit.settings()
    reply = visit.checked(
        lambda: conclude(inquire(visit.index, visit.repository, thread, settings, asked=True))
    )
    return next((card.thread for card in reply.likely if card.outcome == "solved"), None)


def _close_reason(visit: Visit, decision: Decision) -> Literal["completed", "not_planned"]:
    if (chosen := visit.settings().inactive.close_issue_reason) != "auto":
        return chosen
    # A declined issue also waits on nobody. To detect one, read the thread as if it were closed.
    thread = replace(visit.thread, state="closed", comments=tuple(human_comments(visit.thread)))
    refused = read_thread(replace(thread, events=())).outcome in ("declined", "duplicate")
    return "completed" if decision.turn == "nobody" and not refused else "not_planned"


def _note(visit: Visit, reason: str) -> None:
    """Label and comment on a closed issue. The comment is last, as it marks the close complete."""
    settings, thread = visit.settings().inactive, visit.thread
    if settings.close_issue_label:
        visit.tracker.add_label(thread.number, settings.close_issue_label)
    if warning := Countdown(thread, settings, visit.tracker.login).last_warning():
        text = messages.closing_note(reason, settings, visit.language())
        visit.poster.comment(note_kind(warning), text)


def _unlabel(visit: Visit) -> None:
    settings = visit.settings().inactive
    # Remove the stale label last: if this is interrupted, the label triggers another attempt.
    for label in (settings.close_issue_label, settings.stale_issue_label):
        if label and has_label(visit.thread, label):
            visit.tracker.remove_label(visit.thread.number, label)
