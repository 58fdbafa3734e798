"""The job that answers a question from any chat service."""

import logging
import os
from datetime import UTC, datetime
from functools import cache, partial

from bot.recheck import rechecked
from bot.render.plain import parts
from bot.settings.schema import Settings
from bot.similar.search import Scope, similar
from corpus.errors import WenguError
from corpus.github import GitHubError, Refused
from corpus.sync import is_mirrored, upsert_repository
from webhooks.chat.service import PATIENCE, Question, services
from webhooks.queue.context import Context

# Escaped, this fits one of Slack's text objects, and twelve of them fit a Feishu card.
LONGEST_ANSWER = 400

log = logging.getLogger(__name__)


def answer(context: Context, question: Question) -> None:
    store, now, service = context.store, datetime.now(UTC), services()[question.service]
    if now - question.at > PATIENCE:
        log.warning("Gave up on a question from %s that is too old to answer.", question.service)
        return
    shows = partial(service.shows, channel=question.channel, environment=os.environ)

    @cache
    def refresh(stored: Scope) -> Scope | None:
        scope = stored if stored.repository.imported else _current(context, stored)
        return scope if scope and shows(scope.repository) else None

    visible = [
        Scope(one, complete=is_mirrored(store, one))
        for one in store.repositories()
        if shows(one) and (one.imported or context.serves(one.name))
    ]
    spoken = service.language(os.environ)
    search = partial(
        similar, now=now, default_language=spoken, refresh=refresh, judge=context.assistant.judge
    )
    reply = rechecked(
        store, lambda: search(context.index, question.text, visible), context.github.tracker
    )
    if context.config.dry_run:
        log.info("Dry run: not answering a question from %s.", question.service)
    else:
        laid_out = list(parts(reply, context.github.server_url, LONGEST_ANSWER))
        service.send(question, laid_out, os.environ)


def _current(context: Context, scope: Scope) -> Scope | None:
    """Ask GitHub about a repository, since the store may not have heard that it went private."""
    try:
        tracker = context.github.tracker(scope.repository)
        tracker.absent(())  # Called because it raises if the repository has issues turned off.
        repository = upsert_repository(context.store, tracker.repository())
    except Refused as error:
        log.warning("Leaving a repository out of a chat reply: %s", error)
        return None
    try:
        settings = context.assistant.settings(tracker, repository)
    except GitHubError:
        raise
    except WenguError:
        # The jobs that answer issues report a broken settings file. It may hold `llm: false`.
        settings = Settings(llm=False)
    return Scope(repository, settings, scope.complete)
