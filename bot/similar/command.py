"""`/similar` in an issue's comments: who may ask, how often, and the one reply."""

from contextlib import suppress
from datetime import timedelta

from bot.action_log import history
from bot.advice.siblings import sibling_settings, siblings
from bot.posting import own_comments
from bot.render.comment import render_similar
from bot.settings.schema import Similar
from bot.similar.grammar import find_command, parse_query
from bot.similar.search import Scope, similar
from bot.visit import Visit
from corpus.errors import RetryLater
from corpus.github import GitHubError
from corpus.reading.commands import is_told
from corpus.thread import Comment, Thread

MOST_AN_HOUR = 15


def answer_similar(visit: Visit, comment: Comment) -> None:
    """Reply to a person's comment if it holds the command."""
    arguments = find_command(comment.body)
    if arguments is None:
        return
    # Help has a cooldown of its own, so that a corrected command is answered at once.
    family = "similar" if parse_query(arguments) else "help"
    kind, poster = f"{family}:{comment.id}", visit.poster
    known = poster.reconcile(kind)
    if known and known.state not in ("skipped", "planned"):
        return
    settings = visit.settings()
    if reason := _refusal(visit, comment, settings.similar):
        poster.skip(kind, reason)
        return
    if not poster.muted():
        with suppress(GitHubError):  # A failed reaction must not block the reply.
            visit.tracker.react(comment.id)
    _wait_out(visit, comment, family, timedelta(seconds=settings.similar.cooldown_seconds))
    issue = visit.with_attachments_read()

    def scopes() -> list[Scope]:
        others = siblings(visit.index.store, visit.repository, settings)
        own = Scope(visit.repository, settings, visit.complete)
        return [own, *(Scope(one, sibling_settings(settings)) for one in others)]

    reply = visit.checked(
        lambda: similar(
            visit.index,
            arguments,
            scopes(),
            now=poster.clock(),
            issue=issue,
            judge=visit.judge,
        )
    )
    poster.comment(kind, render_similar(reply, visit.links), due_since=comment.created_at)


def _refusal(visit: Visit, comment: Comment, rules: Similar) -> str | None:
    if not rules.enabled:
        return "/similar is switched off in the settings"
    if visit.thread.locked:
        return "it is locked"
    if _is_flood(visit.thread, comment):
        return f"{comment.author} has asked here {MOST_AN_HOUR} times within an hour"
    own_issue = rules.who != "maintainers" and comment.author == visit.thread.author
    allowed = (rules.who == "anyone" or own_issue) and not is_told(visit.with_roles(), "quiet")
    if allowed or visit.is_maintainer(comment.author):
        return None
    return f"{comment.author} may not use /similar here"


def _wait_out(visit: Visit, comment: Comment, family: str, cooldown: timedelta) -> None:
    """Raise RetryLater until the cooldown has passed since the last answer to a near command.

    Commands far enough apart are answered at once, even when a backlog brings them together.
    """
    thread, now = visit.thread, visit.poster.clock()
    logged = history(visit.index.store, visit.repository.id, number=thread.number)
    lag = now - visit.tracker.now()
    replies = own_comments(thread, visit.tracker.login)
    answered = {kind: first.created_at + lag for kind, (first, *_) in replies.items()}
    answered |= {
        one.kind: one.at for one in logged if one.state != "skipped" and one.kind not in answered
    }
    asked_at = {f"{family}:{other.id}": other.created_at for other in thread.comments}
    others = {
        k: at
        for k, at in answered.items()
        if k.startswith(f"{family}:") and k != f"{family}:{comment.id}"
    }
    near = any(
        abs(comment.created_at - asked_at.get(k, at - lag)) < cooldown for k, at in others.items()
    )
    if near and now < (until := max(others.values()) + cooldown):
        raise RetryLater(until, "waiting out the cooldown of /similar")


def _is_flood(thread: Thread, comment: Comment) -> bool:
    since = comment.created_at - timedelta(hours=1)
    recent = (one for one in thread.comments if one.id < comment.id and one.created_at > since)
    own = (one for one in recent if one.author == comment.author)
    return sum(find_command(one.body) is not None for one in own) >= MOST_AN_HOUR
