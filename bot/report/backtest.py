"""Replay the latest issues and marked duplicates, and score the advice against the marks."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from itertools import chain
from statistics import fmean

import sqlalchemy as sa
from msgspec import Struct

from bot.advice.advise import MOST_LIKELY, Advice, advise
from bot.advice.suggestions import Suggestion
from bot.replay import arrivals
from bot.settings.schema import Settings
from bot.stats import Originals, lineage
from corpus.store import Store
from corpus.tables import entries
from corpus.thread import Repository, Thread
from index.search import SearchIndex
from index.tiers import tier

# Opens a labelled progress bar, and gives its `(done, total)` callback.
Progress = Callable[[str], AbstractContextManager[Callable[[int, int], None]]]

LATEST = 400
MOST_DUPLICATES = 200
THRESHOLDS = (0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


class Case(Struct, frozen=True, kw_only=True):
    """The advice that an issue would have got, and what people made of the issue afterwards.

    `marked` means that they tied it to an earlier issue; `confirmed` holds those of the advice's
    threads that they marked as the same problem.
    """

    advice: Advice
    latest: bool
    marked: bool
    confirmed: frozenset[int]

    def named(self, threshold: float) -> list[Suggestion]:
        """Return the threads that would be shown as likely, were this the bar."""
        shown = (*self.advice.likely, *self.advice.related)
        return [one for one in shown if tier(one.match, threshold) == "likely"][:MOST_LIKELY]

    def is_right(self, threshold: float) -> bool:
        return any(one.thread.number in self.confirmed for one in self.named(threshold))


class Score(Struct, frozen=True, kw_only=True):
    """One bar. Of the latest issues it `spoke` on so many, and marks show it `right` on so many.

    `expected` is the mean confidence when it spoke; `caught` counts marked duplicates.
    """

    threshold: float
    spoke: int
    right: int
    expected: float
    caught: int


def backtest(
    scratch: SearchIndex,
    repository: Repository,
    threads: Sequence[Thread],
    originals: Originals,
    settings: Settings,
    *,
    first: int | None,
    progress: Progress,
) -> list[Case]:
    """Return the cases, newest first. `threads` are oldest first; `first` starts the latest."""
    place = {thread.number: at for at, thread in enumerate(threads)}
    start = max(len(threads) - LATEST, 0) if first is None else place[first]
    marked = [
        at
        for number, at in place.items()
        if any(place.get(other, at) < at for other in lineage(number, originals))
    ]
    sampled = {at for at in marked if at >= start}.union(marked[-MOST_DUPLICATES:])
    wanted = sampled.union(range(start, len(threads)))
    arriving = arrivals(
        scratch.store, repository, threads, only={threads[at].number for at in wanted}
    )
    cases: list[Case] = []
    earliest = next(arriving)
    with progress("Indexing") as advance:
        scratch.catch_up(repository.id, advance)
    with progress("Replaying") as advance:
        for thread in chain([earliest], arriving):
            at, advice = place[thread.number], advise(scratch, repository, thread, settings)
            confirmed = _confirmed(advice, originals)
            cases.append(
                Case(advice=advice, latest=at >= start, marked=at in sampled, confirmed=confirmed)
            )
            advance(len(cases), len(wanted))
    return cases[::-1]


def score(cases: Sequence[Case], threshold: float) -> Score:
    spoken = [case for case in cases if case.latest and case.named(threshold)]
    return Score(
        threshold=threshold,
        spoke=len(spoken),
        right=sum(case.is_right(threshold) for case in spoken),
        expected=fmean([case.named(threshold)[0].match.confidence for case in spoken] or [0]),
        caught=sum(case.is_right(threshold) for case in cases if case.marked),
    )


def lend_vectors(store: Store, repository: Repository, scratch: Store) -> None:
    """Copy a repository's entries into a scratch store, so that little is encoded again.

    They go in as out of date. The indexer then makes each afresh from what was known at the time,
    and keeps only its vector, and that only if the passage is the same.
    """
    stale = {"repository_id": scratch.repository_for_import(repository.name).id, "revision": 0}
    query = sa.select(entries).filter_by(repository_id=repository.id)
    with store.reading() as source, scratch.writing() as target:
        for rows in source.execute(query).partitions(500):
            scratch.upsert(target, entries, [row._asdict() | stale for row in rows])


def _confirmed(advice: Advice, originals: Originals) -> frozenset[int]:
    own = lineage(advice.thread.number, originals)
    shown = (one.thread.number for one in (*advice.likely, *advice.related))
    return frozenset(number for number in shown if own & lineage(number, originals))
