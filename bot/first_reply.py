"""The comment that a new issue gets unasked, kept in step with the reporter's edits."""

import hashlib
from datetime import datetime

from bot.action_log import ADVICE, Action, Detail
from bot.advice.advise import advise
from bot.render.comment import render
from bot.visit import Visit
from corpus.thread import Thread

# The note that holds the issue whose opening introduced a repository. It counts as new.
FIRST_HEARD = "first-heard"
TOO_OLD = "it was opened before Wengu was installed"
TRANSFERRED = "it was transferred from another repository"


def version_of(thread: Thread) -> str:
    """Return a digest of what the reporter wrote. Each version is answered once."""
    text = f"{thread.title}\n{thread.body}".encode(errors="replace")
    return hashlib.blake2b(text, digest_size=8).hexdigest()


def is_new(thread: Thread, installed_at: datetime | None) -> bool:
    # GitHub's times are whole seconds.
    return bool(installed_at and thread.created_at >= installed_at.replace(microsecond=0))


def is_settled(thread: Thread, known: Action | None) -> bool:
    return bool(known and known.state != "planned" and known.detail.version == version_of(thread))


def skip_reason(
    thread: Thread, installed_at: datetime | None, *, moved_here: bool = False
) -> str | None:
    """Return why an issue gets no advice unasked, or None if it may."""
    if moved_here or any(event.kind == "transferred" for event in thread.events):
        return TRANSFERRED
    if not is_new(thread, installed_at):
        return TOO_OLD
    if thread.by_bot or thread.author.endswith("[bot]"):
        return "it was opened by a bot"
    if thread.locked:
        return "it is locked"
    if thread.state == "closed":
        return "it is closed"
    return None


def reply_to_issue(visit: Visit, *, moved_here: bool = False) -> Action | None:
    """Post, edit or withdraw the advice, whichever the issue as it stands calls for."""
    thread, poster, version = visit.thread, visit.poster, version_of(visit.thread)
    known = poster.reconcile(ADVICE)
    if is_settled(thread, known):
        return known
    moved_here = moved_here or bool(known and known.reason == TRANSFERRED)
    if reason := skip_reason(thread, _installed_at(visit), moved_here=moved_here):
        # A late delivery can still show that the installation came first.
        return poster.skip(ADVICE, reason, None if reason == TOO_OLD else version)
    settings = visit.settings()
    advice = visit.checked(
        lambda: advise(visit.index, visit.repository, thread, settings, complete=visit.complete),
        lambda advice: [advice],
    )
    if advice.silence:
        # Only a full look can show that earlier advice no longer holds.
        refrain = poster.withdraw if visit.complete and settings.comments else poster.skip
        return refrain(ADVICE, advice.silence, version if visit.complete else None)
    detail = Detail(
        version=version,
        suggested=tuple(one.thread.number for one in advice.likely),
        confidence=advice.likely[0].match.confidence if advice.likely else None,
    )
    return poster.comment(ADVICE, render(advice, visit.links, settings), detail)


def label_issue(visit: Visit, advice: Action | None) -> None:
    """Label an issue that was shown a likely match, if the settings name a label."""
    if not advice or advice.state != "done" or not advice.detail.suggested:
        return
    if not skip_reason(visit.thread, _installed_at(visit)) and (label := visit.settings().label):
        visit.poster.label(label)


def _installed_at(visit: Visit) -> datetime | None:
    first = visit.index.store.note(visit.repository.id, FIRST_HEARD, int) == visit.thread.number
    return visit.thread.created_at if first else visit.repository.installed_at
