"""Gather the four lists from a stored repository."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime

from msgspec import Struct

from bot.advice.judge import Judge, ranker_judge
from bot.inactivity.turn import waiting_since, whose_turn
from bot.settings.schema import Settings
from bot.triage.matching import Answered, Duplicates, match_open
from bot.triage.rising import WEEK, WEEKS_BEFORE, Rising, rising
from corpus.derived import contents, readings
from corpus.reading import Reading, human_comments
from corpus.reading.people import is_spam, maintainers
from corpus.sync import synced_at
from corpus.thread import Repository, Thread
from corpus.trust import stored_trust
from index.indexer import Progress
from index.search import SearchIndex

# The issues of the last weeks are among this many of the newest.
NEWEST = 5000


class Waiting(Struct, frozen=True):
    """An issue that waits on the maintainers `since` a time, with the `people` who ask."""

    thread: Thread
    since: datetime
    people: int


class Triage(Struct, frozen=True, kw_only=True):
    repository: Repository
    now: datetime
    duplicates: list[Duplicates]
    answered: list[Answered]
    waiting: list[Waiting]
    rising: list[Rising]


def triage(
    index: SearchIndex,
    repository: Repository,
    settings: Settings,
    *,
    judge: Judge = ranker_judge,
    now: datetime | None = None,
    progress: Progress = lambda done, total: None,
) -> Triage:
    """Without `now`, this week ends at the last sync or, for a file, at its last activity."""
    store, trust = index.store, stored_trust(index.store, repository.id)
    newest = list(store.threads(repository.id, store.numbers(repository.id)[-NEWEST:]))
    opened = store.threads(repository.id, store.numbers(repository.id, holding=['"state":"open"']))
    stored = [one for one in opened if one.state == "open" and not is_spam(one)]
    backlog = list(map(trust.with_roles, stored))
    now = now or synced_at(store, repository.id) or last_activity([*newest, *backlog])
    duplicates, answered = match_open(index, repository, backlog, settings, judge, progress)
    horizon = now - WEEK * (1 + WEEKS_BEFORE)
    recent = [one for one in newest if one.created_at >= horizon and not is_spam(one)]
    found = contents(store, repository.id, recent, index.boilerplate(repository.id))
    marks = Counter(original for one in newest for original in one.duplicate_of)
    waiting = _waiting(backlog, readings(store, repository, stored), settings, marks)
    return Triage(
        repository=repository,
        now=now,
        duplicates=duplicates,
        answered=answered,
        waiting=sorted(
            waiting, key=lambda one: (now - one.since > WEEK, -one.people, now - one.since)
        ),
        rising=rising(recent, found, now),
    )


def last_activity(threads: Sequence[Thread]) -> datetime:
    replies = [comment.created_at for thread in threads for comment in thread.comments]
    times = replies + [thread.closed_at or thread.created_at for thread in threads]
    return max(times, default=datetime.now(UTC))


def _waiting(
    backlog: Sequence[Thread], read: Mapping[int, Reading], settings: Settings, marks: Counter[int]
) -> Iterator[Waiting]:
    for thread in backlog:
        asking = {thread.author, *(one.author for one in human_comments(thread))} - maintainers(
            thread
        )
        # The maintainers' own to-do items wait on nobody else.
        if (
            asking
            and not thread.automatic
            and whose_turn(thread, read[thread.number], settings.inactive) == "maintainers"
        ):
            people = max(len(asking), thread.upvotes) + marks[thread.number]
            yield Waiting(thread, waiting_since(thread), people)
