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
from corpus.github import GitHubError
from corpus.thread import Comment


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
    if reason := _refusal(visit, comment, family, settings.similar):
        poster.skip(kind, reason)
        return
    if not poster.muted():
        with suppress(GitHubError):  # A failed reaction must not block the reply.
            visit.tracker.react(comment.id)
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


def _refusal(visit: Visit, comment: Comment, family: str, rules: Similar) -> str | None:
    if not rules.enabled:
        return "/similar is switched off in the settings"
    if visit.thread.locked:
        return "it is locked"
    if _is_too_soon(visit, comment, family, timedelta(seconds=rules.cooldown_seconds)):
        return f"another command was answered within {rules.cooldown_seconds} seconds"
    own_issue = rules.who != "maintainers" and comment.author == visit.thread.author
    allowed = rules.who == "anyone" or own_issue
    if allowed or visit.is_maintainer(comment.author):
        return None
    return f"{comment.author} may not use /similar here"


def _is_too_soon(visit: Visit, comment: Comment, family: str, cooldown: timedelta) -> bool:
    """Compare the times of the commands, which a backlog or a late delivery does not change.

    A command that was deleted afterwards counts from the time of its reply.
    """
    thread = visit.thread
    logged = history(visit.index.store, visit.repository.id, number=thread.number)
    answered = {action.kind: action.at for action in logged if action.state != "skipped"}
    replies = own_comments(thread, visit.tracker.login)
    answered |= {kind: first.created_at for kind, (first, *_) in replies.items()}
    asked_at = {f"{family}:{other.id}": other.created_at for other in thread.comments}
    return any(
        abs(comment.created_at - asked_at.get(kind, replied_at)) < cooldown
        for kind, replied_at in answered.items()
        if kind.startswith(f"{family}:") and kind != f"{family}:{comment.id}"
    )
