"""The periodic jobs, which make up for missed deliveries. Long ones run a slice at a time."""

import logging
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from bot.action_log import ADVICE, Action, history
from bot.advice.threshold import VOTES_ARE_READ_FOR, adapt_threshold
from bot.first_reply import CATCH_UP_WINDOW, is_new, is_settled, version_of
from bot.llm.kept import forget_old
from bot.obeying import learn_roles
from bot.posting import own_comments
from bot.render.links import Links
from bot.retraction import reread_sources, with_stale_quotes
from corpus.attachments.reader import read_older
from corpus.errors import RetryLater
from corpus.github import Gone
from corpus.store import pages
from corpus.sync import reconcile, sync, synced_at
from corpus.thread import Repository, Thread
from webhooks.jobs import payloads
from webhooks.jobs.events import SYNC_TRIED, follow
from webhooks.jobs.payloads import CATCH_UP, DISCOVER, VOTES, IssueEvent, issue_task, ref_of
from webhooks.queue.context import Context
from webhooks.queue.table import Task

REQUESTS_A_SLICE = 10
ATTACHMENT_SECONDS = 120
# One 404 is not enough: GitHub also sends it in some outages, and while a token is being replaced.
MISSES_BEFORE_ERASED = 5

log = logging.getLogger(__name__)


def catch_up(context: Context, repository_id: int) -> None:
    """Mirror and index what changed, and queue whatever a missed delivery would have."""
    store, now = context.store, datetime.now(UTC)
    if not (tracker := context.tracker(repository_id)):
        return
    try:
        synced = sync(store, tracker, budget=REQUESTS_A_SLICE)
    finally:
        if not store.note(repository_id, SYNC_TRIED, bool):
            store.set_note(repository_id, SYNC_TRIED, True)
    context.index.catch_up(repository_id)
    if not synced.complete:
        raise RetryLater(datetime.now(UTC), "more issues to read")
    repository, revision = synced.repository, store.revision(repository_id)
    looked_at = store.note(repository_id, "caught-up", int) or 0
    changed = context.store.changed_numbers(repository_id, after=looked_at, until=revision)
    advised = {one.number: one for one in history(store, repository_id, kind=ADVICE)}
    for numbers in pages(changed):
        missed: list[Task] = []
        for thread in store.threads_numbered(repository_id, numbers).values():
            learn_roles(store, tracker, [thread])
            missed += _missed(context, repository, thread, advised.get(thread.number), now)
        context.queue.add(missed, now)
    if changed:
        _queue_retractions(context, repository, changed)
    store.set_note(repository_id, "caught-up", revision)
    adapt_threshold(store, repository)


def read_older_attachments(context: Context, repository_id: int) -> None:
    """Read for a while, and leave the rest to the next turn so that the cores are mostly free."""
    tracker = context.tracker(repository_id)
    if not tracker or not synced_at(context.store, repository_id):
        return
    if context.assistant.settings(tracker, tracker.repository()).attachments:
        read_older(context.store, tracker, ATTACHMENT_SECONDS)


def follow_docs(context: Context, repository_id: int) -> None:
    if tracker := context.tracker(repository_id):
        context.assistant.follow_docs(tracker)


def find_repositories(context: Context, _nothing: None) -> None:
    """Start serving the repositories whose installation delivery was missed."""
    if not (app := context.github.app):
        return
    now = datetime.now(UTC)
    known = {one.id for one in context.store.repositories() if one.installed_at}
    unheard = [one for one in context.installed_on(app) if one.id not in known]
    tasks = [payloads.repository_task(ref_of(one, now), DISCOVER) for one in unheard]
    context.queue.add(tasks, now, every=timedelta())


def drop_deleted_issues(context: Context, repository_id: int) -> None:
    forget_old(context.store)
    tracker = context.tracker(repository_id)
    if tracker and not reconcile(context.store, tracker, budget=REQUESTS_A_SLICE).complete:
        raise RetryLater(datetime.now(UTC), "more issues to check")


def check_installation(context: Context, repository_id: int) -> None:
    """Erase a repository that is no longer served, or that disappeared without a delivery."""
    store, now = context.store, datetime.now(UTC)
    if not (repository := store.repository(repository_id)):
        return
    try:
        follow(context, ref_of(repository, now))
    except Gone as error:
        log.warning("%s", error)
        misses = (store.note(repository_id, "misses", int) or 0) + 1
    else:
        misses = 0
    if misses < MISSES_BEFORE_ERASED:
        store.set_note(repository_id, "misses", misses)
    else:
        log.warning("Erasing %s, which stays out of reach.", repository.name)
        store.delete_repository(repository_id)


def poll_votes(context: Context, repository_id: int) -> None:
    """Queue a fresh read of each recent comment, as GitHub sends no event for a reaction."""
    now = datetime.now(UTC)
    if not (repository := context.store.repository(repository_id)):
        return
    looks = [
        issue_task(IssueEvent(repository=ref_of(repository, now), number=action.number), VOTES)
        for action in history(context.store, repository_id, kind=ADVICE, state="done")
        if now - action.at < VOTES_ARE_READ_FOR
    ]
    context.queue.add([replace(task, kind=VOTES) for task in looks], now, every=timedelta())


def check_quotes(context: Context, repository_id: int) -> None:
    """Read some quoted threads again, as GitHub sends no event when a comment is hidden."""
    if (tracker := context.tracker(repository_id)) and (
        stored := context.store.repository(repository_id)
    ):
        _queue_retractions(context, stored, reread_sources(context.store, tracker, stored))


def _queue_retractions(context: Context, repository: Repository, changed: list[int]) -> None:
    store, now = context.store, datetime.now(UTC)
    links = Links(context.github.server_url, repository.name)
    stale = with_stale_quotes(store, repository, links, context.github.login, set(changed))
    events = (IssueEvent(repository=ref_of(repository, now), number=number) for number in stale)
    context.queue.add(
        [issue_task(one, f"retract {store.revision(repository.id)}") for one in events], now
    )


def _missed(
    context: Context, repository: Repository, thread: Thread, known: Action | None, now: datetime
) -> Iterator[Task]:
    """Yield jobs for a changed thread. The queue drops those that it has had before."""
    change = IssueEvent(repository=ref_of(repository, now), number=thread.number)
    since = max(repository.installed_at or now, now - CATCH_UP_WINDOW)
    for comment in thread.comments:
        if comment.created_at >= since and not comment.automatic:
            yield issue_task(replace(change, comment_id=comment.id), CATCH_UP)
    new = is_new(thread, "caught-up", known, installed_at=repository.installed_at, now=now)
    if new and not is_settled(thread, known):
        yield issue_task(change, f"{CATCH_UP} {version_of(thread)}")
    for _first, *repeats in own_comments(thread, context.github.login).values():
        if repeats:
            yield issue_task(change, f"{CATCH_UP} {repeats[-1].id}")
