"""The job that answers a question from any chat service."""

import logging
import os
from collections.abc import Iterator
from datetime import UTC, datetime

from bot.render import wording
from bot.render.blocks import one_line, plain
from bot.render.links import Links
from bot.settings.schema import Settings
from bot.similar.search import Found, Result, Scope, similar
from corpus.errors import WenguError
from corpus.github import GitHubError, Refused
from corpus.sync import erase_missing, is_mirrored, upsert_repository
from corpus.text.prose import Language
from corpus.thread import Repository
from webhooks.chat.service import JOB, PATIENCE, Card, Part, Question, services
from webhooks.queue.context import Context, JobKind

# Escaped, this fits one of Slack's text objects, and six of them fit a Feishu card.
LONGEST_ANSWER = 500

log = logging.getLogger(__name__)


def answer(context: Context, question: Question) -> None:
    if datetime.now(UTC) - question.at > PATIENCE:
        log.warning("Gave up on a question from %s that is too old to answer.", question.service)
        return
    service = services()[question.service]

    def shown(repository: Repository) -> bool:
        return service.shows(repository, question.channel, os.environ)

    scopes = {
        one.id: Scope(one, complete=is_mirrored(context.store, one))
        for one in context.store.repositories()
        if shown(one) and (one.imported or context.serves(one.name))
    }
    checked: dict[int, set[int]] = {}
    while True:
        result = similar(
            context.index,
            question.text,
            [scope for scope in scopes.values() if shown(scope.repository)],
            now=datetime.now(UTC),
            default_language=service.language(os.environ),
        )
        if not _refresh(context, result, scopes, checked):
            break
    if context.config.dry_run:
        log.info("Dry run: not answering a question from %s.", question.service)
    else:
        service.send(question, list(_parts(result, context.github.server_url)), os.environ)


def _refresh(
    context: Context, result: Result, scopes: dict[int, Scope], checked: dict[int, set[int]]
) -> bool:
    """Ask GitHub about what a result rests on, and tell whether any of it has changed.

    The store may not have heard that a repository went private or that an issue was deleted.
    """
    before, changed = dict(scopes), False
    for repository_id, numbers in result.sources.items():
        is_checked = repository_id in checked and numbers <= checked[repository_id]
        if scopes[repository_id].repository.imported or is_checked:
            continue
        news = sorted(numbers - checked.setdefault(repository_id, set()))
        checked[repository_id] |= numbers
        try:
            tracker = context.github.tracker(scopes[repository_id].repository)
            repository = upsert_repository(context.store, tracker.repository())
            changed |= bool(erase_missing(context.store, tracker, news, now=datetime.now(UTC)))
        except Refused as error:
            log.warning("Leaving a repository out of a chat reply: %s", error)
            del scopes[repository_id]
            continue
        try:
            settings = context.assistant.settings(tracker, repository)
        except GitHubError:
            raise
        except WenguError:
            settings = Settings()  # A broken file is reported where the repository is answered.
        scopes[repository_id] = Scope(repository, settings, before[repository_id].complete)
    return changed or scopes != before


def _parts(result: Result, server_url: str) -> Iterator[Part]:
    language = result.language
    if diagnosis := result.diagnosis:
        text = plain(f"{diagnosis.cause[language]}\n\n{diagnosis.step[language]}")
        yield Part(heading=wording.say(language, "diagnosis"), text=text)
    for name, found in (("likely", result.likely), ("related", result.related)):
        if found:
            entries = tuple(_entry(one, server_url, language) for one in found)
            yield Part(heading=wording.say(language, name), entries=entries)
    if result.notice:
        yield Part(text=result.notice)


def _entry(found: Found, server_url: str, language: Language) -> Card:
    suggestion, thread = found.suggestion, found.suggestion.thread
    cause, fix = suggestion.answers
    lines = []
    if (change := suggestion.change) and (fixed_at := suggestion.fixed_at):
        name = wording.change_name(change, language)
        lines.append(wording.say(language, "merged", change=name, date=fixed_at.date()))
    if best := fix or cause:
        lines.append(f"{wording.answer_label(best, language)} {plain(best.text, LONGEST_ANSWER)}")
    return Card(
        title=f"{wording.icon(suggestion)} {one_line(thread.title, 150)}",
        name=f"{found.repository.name}#{thread.number}",
        url=Links(server_url, found.repository.name).address(thread.number),
        note=f"{wording.state(suggestion, language)} · {wording.why(suggestion, language)}",
        answer="\n".join(lines),
    )


KIND = JobKind(JOB, answer, Question)
