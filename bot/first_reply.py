"""The comment that a new issue gets unasked, kept in step with the reporter's edits."""

import hashlib
from datetime import datetime, timedelta
from typing import Literal

from bot.action_log import ADVICE, Action, Detail
from bot.advice.advise import advise
from bot.render.comment import render
from bot.reply import Silence
from bot.visit import Visit
from corpus.thread import Thread

# Why an issue is being looked at. `first-heard` is an opening that was also the first word from its
# repository. `changed` is any other event, such as a comment or a close.
Occasion = Literal["first-heard", "opened", "transferred", "edited", "changed", "caught-up"]

# An issue whose delivery was lost is answered for this long; later it would come as a surprise.
CATCH_UP_WINDOW = timedelta(days=7)
# Without a lasting store, an issue with no advice may be one whose advice a maintainer deleted.
# So only an edit this soon after the opening can draw a first comment.
EDIT_WINDOW = timedelta(hours=1)
# Deliveries come out of order. An opening dated further before the first one is an import.
LATENESS = timedelta(hours=1)


def version_of(thread: Thread) -> str:
    """Return a digest of what the reporter wrote. Each version is answered once."""
    text = f"{thread.title}\n{thread.body}".encode(errors="replace")
    return hashlib.blake2b(text, digest_size=8).hexdigest()


def is_new(
    thread: Thread,
    occasion: Occasion,
    known: Action | None,
    *,
    installed_at: datetime | None,
    now: datetime,
    durable: bool = True,
) -> bool:
    """Tell whether an issue is Wengu's to answer. A `durable` store lasts between events."""
    if known and (known.detail.version or (occasion == "edited" and known.state == "done")):
        return True  # An earlier version was answered.
    if occasion == "first-heard" or (occasion == "opened" and not durable):
        return True
    age = now - thread.created_at
    if not installed_at or (occasion == "caught-up" and age > CATCH_UP_WINDOW):
        return False
    if not durable and (occasion != "edited" or age > EDIT_WINDOW):
        return False
    # GitHub's times are whole seconds.
    return thread.created_at >= installed_at.replace(microsecond=0) - LATENESS * (
        occasion == "opened"
    )


def is_settled(thread: Thread, known: Action | None) -> bool:
    return bool(known and known.state != "planned" and known.detail.version == version_of(thread))


def skip_reason(thread: Thread, *, moved_here: bool = False) -> Silence | None:
    """Return why even a new issue gets no advice unasked, or None if it may."""
    reasons = {
        Silence.TRANSFERRED: moved_here or any(e.kind == "transferred" for e in thread.events),
        Silence.BY_BOT: thread.automatic,
        Silence.LOCKED: thread.locked,
        Silence.CLOSED: thread.state == "closed",
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def reply_to_issue(visit: Visit, occasion: Occasion, *, durable: bool) -> Action | None:
    """Post, edit or withdraw the advice, whichever the issue as it stands calls for."""
    thread, poster, version = visit.thread, visit.poster, version_of(visit.thread)
    known, since = poster.reconcile(ADVICE), visit.repository.installed_at
    if is_settled(thread, known):
        return known
    moved_here = occasion == "transferred" or bool(known and known.reason == Silence.TRANSFERRED)
    reason = skip_reason(thread, moved_here=moved_here)
    new = is_new(thread, occasion, known, installed_at=since, now=poster.clock(), durable=durable)
    if not new and reason != Silence.TRANSFERRED:
        # No version is recorded, since the delivery of its opening may be yet to come.
        return poster.skip(ADVICE, Silence.TOO_OLD if durable else Silence.OTHER_RUN)
    if reason:
        return poster.skip(ADVICE, reason, version)
    settings = visit.settings()
    reply = visit.checked(
        lambda: advise(visit.index, visit.repository, thread, settings, complete=visit.complete)
    )
    if reply.silence:
        # Only a complete index can show that earlier advice no longer holds.
        refrain = poster.withdraw if visit.complete and settings.comments else poster.skip
        return refrain(ADVICE, reply.silence, version if visit.complete else None)
    detail = Detail(
        version=version,
        suggested=tuple(card.thread.number for card in reply.likely),
        confidence=reply.likely[0].confidence if reply.likely else None,
    )
    return poster.comment(ADVICE, render(reply, visit.links, settings), detail)


def label_issue(visit: Visit, advice: Action | None) -> None:
    """Label an issue that was shown a likely match, if the settings name a label."""
    shown = advice and advice.state == "done" and advice.detail.suggested
    if shown and not skip_reason(visit.thread) and (label := visit.settings().label):
        visit.poster.label(label)
