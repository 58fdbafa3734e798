"""The jobs that deliveries trigger: an issue changed, or a repository did."""

import logging
from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from bot.assistant import ARCHIVED
from corpus.errors import RetryLater
from corpus.github import Gone, Tracker
from corpus.reading.people import is_invalid
from corpus.store import Store
from corpus.sync import reread, synced_at, upsert_repository
from corpus.thread import Repository, Thread
from webhooks.jobs import payloads
from webhooks.jobs.payloads import CATCH_UP, INSTALLATION, IssueEvent, RepositoryRef, ref_of
from webhooks.queue.context import Context

# The key of the store note that is true once a slice of the first sync has ended, well or not.
SYNC_TRIED = "sync-tried"
JUST_BEFORE = 10
SHORTEST_WAIT = timedelta(seconds=0.25)
LONGEST_WAIT = timedelta(minutes=1)

log = logging.getLogger(__name__)


def issue_changed(context: Context, change: IssueEvent) -> None:
    store, seen = context.store, change.repository
    if context.serves(seen.name) and not _agrees(store.repository(seen.id), seen):
        follow(context, seen)
    if not (tracker := context.tracker(seen.id)):
        log.warning("Not serving %s: see WENGU_ALLOWED_OWNERS.", seen.name)
        return
    _note_archived(store, seen)
    complete = synced_at(store, seen.id) is not None
    if not complete:
        now = _start_sync(context, seen.id)
        # The first slice has the newest issues, and for a small tracker all of them.
        if not store.note(seen.id, SYNC_TRIED, bool):
            wait = min(max((now - seen.at) / 4, SHORTEST_WAIT), LONGEST_WAIT)
            raise RetryLater(now + wait, "waiting for the repository's first sync to start")
    if change.opened_at:
        _read_those_before(store, tracker, change)
    # `follow` sets `installed_at` to the time of the repository's first delivery.
    stored = store.repository(seen.id) if change.opened_at else None
    occasion = "first-heard" if stored and stored.installed_at == seen.at else change.occasion
    number, comment_id = change.number, change.comment_id
    before = store.thread(seen.id, number)
    context.assistant.attend(tracker, number, occasion, comment_id=comment_id, complete=complete)
    if before and _has_lost_text(before, store.thread(seen.id, number)):
        _start_sync(context, seen.id)  # The catch-up finds the comments that quote it.


def repository_changed(context: Context, seen: RepositoryRef) -> None:
    """Follow an installation, a rename or a change of visibility, or erase what has gone."""
    store = context.store
    try:
        follow(context, seen)
    except Gone as error:
        log.warning("Not serving %s: %s", seen.name, error)
        if (stored := store.repository(seen.id)) and stored.installed_at:
            store.delete_repository(seen.id)
    else:
        _note_archived(store, seen)
        _start_sync(context, seen.id)


def installation_shrank(context: Context, installation_id: int) -> None:
    """Queue a check of each repository that an installation covered, to find those it lost."""
    store, now = context.store, datetime.now(UTC)
    covered = [one for one in store.repositories() if one.installation_id == installation_id]
    tasks = [payloads.repository_task(ref_of(one, now), INSTALLATION) for one in covered]
    context.queue.add(tasks, now, every=timedelta())


def follow(context: Context, seen: RepositoryRef) -> None:
    """Store a repository as GitHub now has it, or raise Gone if it is not ours to serve."""
    # Leaving out the installation id makes an App look it up, which shows it is still installed.
    # A successful read would not show that, as any token can read a public repository.
    current = context.github.tracker(Repository(id=seen.id, name=seen.name)).repository()
    if not context.serves(current.name):
        raise Gone(f"To serve {current.name}, add its owner to WENGU_ALLOWED_OWNERS.")
    upsert_repository(context.store, replace(current, installed_at=seen.at))


def _read_those_before(store: Store, tracker: Tracker, change: IssueEvent) -> None:
    """Store the issues just before a new one: it may duplicate one not yet delivered."""
    numbers = range(max(change.number - JUST_BEFORE, 1), change.number)
    unknown = sorted(set(numbers) - store.threads_numbered(change.repository.id, numbers).keys())
    if unknown:
        reread(store, tracker, set(unknown).difference(tracker.absent(unknown)))


def _has_lost_text(before: Thread, after: Thread | None) -> bool:
    left = {(one.id, one.body, one.hidden) for one in after.comments} if after else set()
    lost = any(
        (one.id, one.body, one.hidden) not in left for one in before.comments if not one.automatic
    )
    voided = after and is_invalid(after) and not is_invalid(before)
    return lost or bool(voided) or not after or before.body not in after.body


def _agrees(stored: Repository | None, seen: RepositoryRef) -> bool:
    return bool(
        stored
        and stored.installed_at
        and (stored.name, stored.private) == (seen.name, seen.private)
        and seen.installation_id in (None, stored.installation_id)
    )


def _note_archived(store: Store, seen: RepositoryRef) -> None:
    if seen.archived not in (None, bool(store.note(seen.id, ARCHIVED, bool))):
        store.set_note(seen.id, ARCHIVED, seen.archived)


def _start_sync(context: Context, repository_id: int) -> datetime:
    now = datetime.now(UTC)
    context.queue.add([payloads.periodic_task(CATCH_UP, repository_id)], now, every=timedelta())
    return now
