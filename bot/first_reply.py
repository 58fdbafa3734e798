"""The automatic comment on a new issue, updated when the reporter edits the issue."""

import hashlib
from datetime import datetime, timedelta
from typing import Literal

from bot.action_log import ADVICE, Action, Detail
from bot.advice.advise import advise
from bot.render.comment import render
from bot.reply import Silence
from bot.visit import Visit
from corpus.thread import Thread

# Why an issue is being handled. `first-heard` is an opening that is also the first event received
# from its repository. `changed` is any other event, such as a comment or a close.
Occasion = Literal["first-heard", "opened", "transferred", "edited", "changed", "caught-up"]

# An issue whose webhook was lost is still answered up to this age; a later reply would surprise.
CATCH_UP_WINDOW = timedelta(days=7)
# Without a durable store, a deleted reply looks the same as one that was never posted. So an edit
# triggers a first comment only this soon after the issue was opened.
EDIT_WINDOW = timedelta(hours=1)
# Webhooks arrive out of order, so an opening may predate the installation by this much.
# Anything older is taken to be an imported issue.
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
    """Tell whether an issue is new enough to answer. A `durable` store lasts between events."""
    if known and (known.detail.version or (occasion == "edited" and known.state == "done")):
        return True  # An earlier version was answered.
    if occasion == "first-heard" or (occasion == "opened" and not durable):
        return True
    age = now - thread.created_at
    if not installed_at or (occasion == "caught-up" and age > CATCH_UP_WINDOW):
        return False
    if not durable and (occasion != "edited" or age > EDIT_WINDOW):
        return False
    slack = LATENESS if occasion == "opened" else timedelta()
    # GitHub's times are whole seconds.
    return thread.created_at >= installed_at.replace(microsecond=0) - slack


def is_settled(thread: Thread, known: Action | None) -> bool:
    return bool(known and known.state != "planned" and known.detail.version == version_of(thread))


def skip_reason(thread: Thread, *, moved_here: bool = False) -> Silence | None:
    """Return why a new issue gets no automatic reply, or None if it may get one."""
    reasons = {
        Silence.TRANSFERRED: moved_here or any(e.kind == "transferred" for e in thread.events),
        Silence.BY_BOT: thread.automatic,
        Silence.LOCKED: thread.locked,
        Silence.CLOSED: thread.state == "closed",
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def reply_to_issue(visit: Visit, occasion: Occasion, *, durable: bool) -> Action | None:
    """Post, edit or withdraw the reply so that it fits the issue's current text."""
    thread, poster, version = visit.thread, visit.poster, version_of(visit.thread)
    known, since = poster.reconcile(ADVICE), visit.repository.installed_at
    if is_settled(thread, known):
        return known
    moved_here = occasion == "transferred" or bool(known and known.reason == Silence.TRANSFERRED)
    reason = skip_reason(thread, moved_here=moved_here)
    new = is_new(thread, occasion, known, installed_at=since, now=poster.clock(), durable=durable)
    if not new and reason != Silence.TRANSFERRED:
        # Record no version, so that an `opened` webhook that arrives late is still answered.
        return poster.skip(ADVICE, Silence.TOO_OLD if durable else Silence.OTHER_RUN)
    if reason:
        return poster.skip(ADVICE, reason, version)
    settings = visit.settings()
    reply = visit.checked(
        lambda: advise(visit.index, visit.repository, thread, settings, complete=visit.complete)
    )
    if reply.silence:
        # Only a complete index can show that an earlier reply no longer applies.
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
