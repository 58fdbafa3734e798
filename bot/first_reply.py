"""The automatic comment on a new issue, updated when the reporter edits the issue."""

import hashlib
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Literal

from bot.action_log import ADVICE, Action, Detail
from bot.advice.advise import advise
from bot.feedback import shown_marker
from bot.inactivity.labels import names
from bot.later_log import is_answered, supplied
from bot.render.comment import render
from bot.render.wording import say
from bot.reply import Silence
from bot.settings.schema import Settings
from bot.visit import Visit
from corpus.reading.commands import is_told
from corpus.store import Store
from corpus.thread import Thread
from index.match import SIMILAR

# Why an issue is being handled. `first-heard` is an opening that is also the first event received
# from its repository. `supplied` is a comment that brings the error. `changed` is any other event.
Occasion = Literal[
    "first-heard", "opened", "transferred", "edited", "supplied", "changed", "caught-up"
]

# An issue whose webhook was lost is still answered up to this age; a later reply would surprise.
CATCH_UP_WINDOW = timedelta(days=7)
# Without a durable store, a deleted reply looks the same as one that was never posted. So an edit
# triggers a first comment only this soon after the issue was opened.
EDIT_WINDOW = timedelta(hours=1)
# Webhooks arrive out of order, so an opening may predate the installation by this much.
# Anything older is taken to be an imported issue.
LATENESS = timedelta(hours=1)
# Of the issues that one author opens in a day, this many are answered, and fewer of their copies.
MOST_A_DAY = 8
MOST_COPIES = 3
# The version recorded for an answer from an incomplete index, so that it is made again later.
PROVISIONAL = "provisional"


def version_of(thread: Thread) -> str:
    """Return digests of the opening post and of each later log. Each version is answered once."""
    texts = f"{thread.title}\n{thread.body}", *(one.body for one in supplied(thread))
    digests = (hashlib.blake2b(text.encode(errors="replace"), digest_size=8) for text in texts)
    return "+".join(one.hexdigest() for one in digests)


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
    if known and (
        known.detail.version or (occasion in ("edited", "supplied") and known.state == "done")
    ):
        return True  # An earlier version was answered.
    if occasion == "first-heard" or (occasion == "opened" and not durable):
        return True
    age = now - thread.created_at
    if not installed_at or (occasion in ("caught-up", "supplied") and age > CATCH_UP_WINDOW):
        return False
    if not durable and occasion != "supplied" and (occasion != "edited" or age > EDIT_WINDOW):
        return False
    slack = LATENESS if occasion == "opened" else timedelta()
    # GitHub's times are whole seconds.
    return thread.created_at >= installed_at.replace(microsecond=0) - slack


def is_settled(thread: Thread, known: Action | None) -> bool:
    return bool(known and known.state != "planned" and known.detail.version == version_of(thread))


def just_before(store: Store, repository_id: int, thread: Thread) -> Iterable[Thread]:
    return store.threads_numbered(repository_id, range(thread.number - 50, thread.number)).values()


def skip_reason(
    thread: Thread, earlier: Iterable[Thread] = (), *, moved_here: bool = False
) -> Silence | None:
    """Return why a new issue gets no automatic reply, given the issues `just_before` it."""
    since = thread.created_at - timedelta(days=1)
    own = [
        t
        for t in earlier
        if t.author == thread.author and since < t.created_at <= thread.created_at
    ]
    copies = [one for one in own if one.title == thread.title]
    flooding = len(own) >= MOST_A_DAY or len(copies) >= MOST_COPIES
    reasons = {
        Silence.TRANSFERRED: moved_here or any(e.kind == "transferred" for e in thread.events),
        Silence.BY_BOT: thread.automatic,
        Silence.LOCKED: thread.locked,
        Silence.CLOSED: thread.state == "closed",
        Silence.FLOOD: flooding and thread.author != "ghost",
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def silenced(thread: Thread, settings: Settings) -> Silence | None:
    """Return how the maintainers have asked for no advice. The thread must show their roles."""
    if is_told(thread, "wrong") or is_told(thread, "quiet"):
        return Silence.TOLD
    author = thread.author.lower() in names(settings.skip_authors)
    return Silence.SKIPPED if author or names(thread.labels) & names(settings.skip_labels) else None


def reply_to_issue(visit: Visit, occasion: Occasion, *, durable: bool) -> Action | None:
    """Post, edit or withdraw the reply so that it fits the issue's current text."""
    thread, poster, version = visit.thread, visit.poster, version_of(visit.thread)
    known, since = poster.reconcile(ADVICE), visit.repository.installed_at
    if is_settled(thread, known):
        return known
    moved_here = occasion == "transferred" or bool(known and known.reason == Silence.TRANSFERRED)
    reason = skip_reason(
        thread, just_before(poster.store, visit.repository.id, thread), moved_here=moved_here
    )
    now = visit.tracker.now()
    new = is_new(thread, occasion, known, installed_at=since, now=now, durable=durable)
    if not new and reason != Silence.TRANSFERRED:
        # Record no version, so that an `opened` webhook that arrives late is still answered.
        return poster.skip(ADVICE, Silence.TOO_OLD if durable else Silence.OTHER_RUN)
    # An edit brings no notification, so a comment follows the issue's text after a close too.
    if reason and not (
        known and known.state == "done" and reason in (Silence.CLOSED, Silence.FLOOD)
    ):
        return poster.skip(ADVICE, reason, version)
    if reason := silenced(visit.with_roles(), visit.settings()):
        return poster.skip(ADVICE, reason, version)
    if _is_late_log(thread, occasion, known, now):
        return poster.skip(ADVICE, Silence.LATE_LOG, version)
    settings, thread = visit.settings(), visit.with_attachments_read()
    reply = visit.checked(
        lambda: advise(
            visit.index,
            visit.repository,
            thread,
            settings,
            complete=visit.complete,
            judge=visit.judge,
        )
    )
    version = version if visit.complete else PROVISIONAL
    if reply.silence and not (visit.complete and settings.comments):
        # Only a complete index can show that an earlier reply no longer applies.
        return poster.skip(ADVICE, reply.silence, version)
    if reply.silence:
        # With no durable store, deleting the comment now would let the next edit draw a new one.
        forgetful = not durable and now - thread.created_at <= EDIT_WINDOW
        leave = say(reply.language, "withdrawn") if forgetful else ""
        return poster.withdraw(ADVICE, reply.silence, version, leave=leave)
    own = [card for card in reply.likely if card.repository.id == visit.repository.id]
    detail = Detail(
        version=version,
        suggested=tuple(card.thread.number for card in own),
        confidence=own[0].confidence if own else None,
        relevance=own[0].relevance if own else None,
    )
    return poster.comment(
        ADVICE,
        render(reply, visit.links, settings) + shown_marker(detail),
        detail,
        due_since=thread.created_at,
    )


def _is_late_log(thread: Thread, occasion: Occasion, known: Action | None, now: datetime) -> bool:
    """Tell whether only a log is new, and a person has replied or too long has passed since."""
    answered = (known and known.state != "planned" and known.detail.version) or ""
    only_log = answered.partition("+")[0] == version_of(thread).partition("+")[0]
    if not (only_log or occasion == "supplied"):
        return False
    logs = supplied(thread)
    return not logs or is_answered(thread) or now - logs[-1].created_at > CATCH_UP_WINDOW


def label_issue(visit: Visit, advice: Action | None) -> None:
    """Label an issue that was shown a similar thread, if the settings name a label."""
    if not advice or advice.state != "done" or not advice.detail.suggested:
        return
    if skip_reason(visit.thread) or not (settings := visit.settings()).label:
        return
    if silenced(visit.with_roles(), settings):
        return
    # A label such as "duplicate" is a claim, which a link that is only useful does not bear out.
    if (advice.detail.confidence or 0) >= (settings.min_confidence or SIMILAR):
        visit.poster.label(settings.label)
