"""One run of the GitHub Action, which takes the place of the server's queue and worker.

Only a scheduled run's store is kept. An event run starts from that one or from none, and what it
learns is lost, so GitHub itself must be the record of what was said.
"""

import logging
import time
from collections.abc import Callable, Container, Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bot.action_log import ADVICE
from bot.advice.threshold import VOTES_ARE_READ_FOR, adapt_threshold
from bot.assistant import Assistant
from bot.obeying import learn_all_roles
from bot.posting import own_comments
from bot.render.links import Links
from bot.retraction import reread_sources, with_stale_quotes
from corpus.attachments.reader import read_older
from corpus.errors import RetryLater, WenguError
from corpus.github import GitHubError, RateLimited, Refused, Tracker, Unavailable
from corpus.reading.people import is_invalid
from corpus.store import Store
from corpus.sync import PAGE_SIZE, reconcile, sync, upsert_repository
from corpus.text.secrets import redact
from corpus.thread import MARKER_PREFIX, Thread
from webhooks.github import ISSUE_EVENTS, Payload, tasks_for
from webhooks.jobs.payloads import IssueEvent

T = TypeVar("T")

SCHEDULED_EVENTS = ("schedule", "workflow_dispatch")
# All of a repository's workflows share 1,000 requests and 1,000 GraphQL points an hour, and a
# page of issues costs up to twenty points. A scheduled run leaves some points for answering.
KEPT_POINTS = 300
SCHEDULED_SECONDS = 15 * 60
ATTACHMENT_SECONDS = 5 * 60
VOTED_A_RUN = 100
EVENT_PAGES = 6
RECONCILE_REQUESTS = 50
# How action.yml starts the key of each saved store.
STORE_KEY = "wengu-store-"
TRIES = 5
LONGEST_WAIT = timedelta(minutes=2)

log = logging.getLogger(__name__)


class Run(Struct, frozen=True):
    """What started a run. `change` is None unless it was an issue."""

    event: str
    repository_name: str
    change: IssueEvent | None = None
    labelled: bool = False


def read_run(environment: Mapping[str, str]) -> Run:
    try:
        event, name, path = (
            environment[f"GITHUB_{part}"] for part in ("EVENT_NAME", "REPOSITORY", "EVENT_PATH")
        )
    except KeyError as error:
        raise WenguError(f"{error.args[0]} is not set; run this in GitHub Actions.") from error
    if event in SCHEDULED_EVENTS:
        return Run(event, name)
    if event not in ISSUE_EVENTS:
        known = ", ".join(ISSUE_EVENTS + SCHEDULED_EVENTS)
        raise WenguError(f"Wengu has nothing to do on `{event}`; run it on {known}.")
    try:
        payload = msgspec.json.decode(Path(path).read_bytes(), type=Payload)
    except msgspec.DecodeError as error:
        raise WenguError(f"{path} holds no GitHub event ({error}); check the runner.") from error
    change = (task.payload for task in tasks_for(event, payload, "", datetime.now(UTC)))
    about = next((one for one in change if isinstance(one, IssueEvent)), None)
    return Run(event, name, about, labelled=payload.action == "labeled")


def drop_old_stores(tracker: Tracker, ref: str) -> None:
    """Delete a branch's saved stores but the newest, which event runs need until the next is saved.

    A cache cannot be overwritten, and a week of stores can evict the repository's other caches.
    """
    try:
        for cache_id in tracker.caches(STORE_KEY, ref)[1:]:
            tracker.delete_cache(cache_id)
    except Refused:
        log.warning("Old stores stay cached for a week; give this workflow `actions: write`.")
    except GitHubError as error:
        log.warning("Old stores are left to the next run: %s", error)


def scheduled_sync(assistant: Assistant, tracker: Tracker) -> bool:
    """Mirror and index as much as one run may, and tell whether that was all of it."""
    store = assistant.store
    current = replace(tracker.repository(), installed_at=assistant.clock())
    repository = upsert_repository(store, current)
    if not store.note(repository.id, "blanked", bool):  # A cache from an earlier version is not.
        store.save_threads(repository.id, store.threads(repository.id))
        assistant.index.rebuild(repository.id)
        store.set_note(repository.id, "blanked", True)
    try:
        complete = sync(store, tracker, seconds=SCHEDULED_SECONDS, keep_points=KEPT_POINTS).complete
        if complete:
            reconcile(store, tracker, budget=RECONCILE_REQUESTS)
            reread_sources(store, tracker, repository)
            _retract(assistant, tracker, range(2**31))
            learn_all_roles(store, tracker)
            _read_votes(assistant, tracker)
            _read_more(assistant, tracker)
    except RateLimited as limit:
        log.warning("%s", limit)
        complete = False
    assistant.index.catch_up(repository.id)
    store.empty_log()
    if not complete:
        read = len(store.numbers(repository.id))
        log.warning("%d issues are indexed. The next run goes on; the sweep waits for all.", read)
    return complete


def answer(
    assistant: Assistant,
    tracker: Tracker,
    change: IssueEvent,
    *,
    labelled: bool = False,
    trivial: bool = False,
) -> None:
    """Catch up, and attend to an issue as the server would. A `trivial` edit keeps its advice."""
    # Labels come in bulk, and catching up for each would use up the hour's points.
    if labelled and (thread := tracker.thread(change.number)) and not is_invalid(thread):
        return
    current = replace(tracker.repository(), installed_at=assistant.clock())
    upsert_repository(assistant.store, current)
    complete = _catch_up(assistant.store, tracker)
    learn_all_roles(assistant.store, tracker)
    number, comment_id = change.number, change.comment_id
    stored = assistant.store.thread(current.id, number) if trivial else None
    advised = stored and ADVICE in own_comments(stored, tracker.login)
    occasion = "changed" if advised else change.occasion
    assistant.attend(tracker, number, occasion, comment_id=comment_id, complete=complete)
    _retract(assistant, tracker, [number])


def blanked(thread: Thread) -> Thread:
    """Blank what is stored, since anyone who opens a pull request can read the cache."""
    comments = tuple(replace(one, body=redact(one.body)) for one in thread.comments)
    return replace(thread, title=redact(thread.title), body=redact(thread.body), comments=comments)


def _read_votes(assistant: Assistant, tracker: Tracker) -> None:
    """Log the advice that event runs posted, with its votes, and adapt the threshold to them."""
    store, now = assistant.store, tracker.now()
    advised = store.threads(
        tracker.repository_id, store.numbers(tracker.repository_id, holding=[MARKER_PREFIX])
    )
    recent = [
        thread.number
        for thread in advised
        for comment in own_comments(thread, tracker.login).get(ADVICE, [])[:1]
        if now - comment.created_at < VOTES_ARE_READ_FOR
    ]
    for number in store.least_recently_read(tracker.repository_id, set(recent), VOTED_A_RUN):
        tracker.keep_reserve()
        if visit := assistant.visit(tracker, number):
            visit.poster.reconcile(ADVICE)
    adapt_threshold(store, tracker.repository())


def _read_more(assistant: Assistant, tracker: Tracker) -> None:
    """Read what the settings allow besides the issues. The sweep reports a broken file."""
    try:
        settings = assistant.settings(tracker, tracker.repository())
    except WenguError:
        return
    assistant.follow_docs(tracker)
    if settings.attachments:
        read_older(assistant.store, tracker, ATTACHMENT_SECONDS)


def _retract(assistant: Assistant, tracker: Tracker, changed: Container[int]) -> None:
    repository = tracker.repository()
    links = Links(assistant.server_url, repository.name)
    for number in with_stale_quotes(assistant.store, repository, links, tracker.login, changed):
        assistant.attend(tracker, number)


def with_retries(work: Callable[[], T]) -> T:
    """Retry idempotent work during a short outage, as the queue would."""
    for tries in range(1, TRIES):
        try:
            return work()
        except (RetryLater, RateLimited, Unavailable) as error:
            wait = timedelta(seconds=3 ** (tries - 1))
            if not isinstance(error, Unavailable):
                wait = max(error.until - datetime.now(UTC), timedelta())
            if wait > LONGEST_WAIT:
                raise
            log.warning("Trying again in %.0f s: %s", wait.total_seconds(), error)
            time.sleep(wait.total_seconds())
    return work()


def _catch_up(store: Store, tracker: Tracker) -> bool:
    """Read what has changed, unless the first page shows that to be too much for an event run."""
    totals: list[int] = []
    try:
        if sync(store, tracker, budget=1, progress=lambda _, total: totals.append(total)).complete:
            return True
        within_reach = max(totals, default=0) <= EVENT_PAGES * PAGE_SIZE
        # Long threads take requests of their own, which cost a point each.
        return within_reach and sync(store, tracker, budget=4 * EVENT_PAGES).complete
    except RateLimited:
        return False  # A sync stops early enough to leave some rate limit for the reply.
