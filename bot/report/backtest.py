"""Replay the latest issues and marked duplicates, and score the replies against the marks."""

import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from itertools import chain
from statistics import fmean

from msgspec import Struct

from bot.advice.compose import MOST_LIKELY
from bot.advice.judge import Inquiry, Judge, ranker_judge
from bot.replay import inquiries, reply_to, side_by_side
from bot.reply import Card, Reply
from bot.settings.schema import Settings
from corpus.reading.links import Originals, lineage
from corpus.thread import Thread
from index.match import SIMILAR
from index.search import SearchIndex

# Opens a labelled progress bar, and gives its `(done, total)` callback.
Progress = Callable[[str], AbstractContextManager[Callable[[int, int], None]]]

LATEST = 400
MOST_DUPLICATES = 200
THRESHOLDS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


class Case(Struct, frozen=True, kw_only=True):
    """The reply that an issue would have got, and how people marked the issue afterwards.

    `marked` holds the earlier issues that they tied it to, and `confirmed` those of the reply's
    threads that they marked as the same problem. `judged` is the reply with a language model.
    """

    advice: Reply
    judged: Reply | None
    latest: bool
    marked: tuple[int, ...]
    confirmed: frozenset[int]

    @property
    def is_silent(self) -> bool:
        return all(reply.silence for reply in (self.advice, self.judged) if reply)

    def named(self, threshold: float | None) -> list[Card]:
        """Return the threads that a `min-confidence` would show as likely, or those that were."""
        if threshold is None:
            return list(self.advice.likely)
        shown = (*self.advice.likely, *self.advice.related)
        return [one for one in shown if one.confidence >= threshold][:MOST_LIKELY]

    def is_right(self, threshold: float | None) -> bool:
        return any(one.thread.number in self.confirmed for one in self.named(threshold))


class Score(Struct, frozen=True, kw_only=True):
    """Results at one threshold: `spoke` latest issues got a match, and marks confirm `right`.

    `expected` is the mean top confidence of those; `caught` counts the marked duplicates found.
    """

    threshold: float
    spoke: int
    right: int
    expected: float
    caught: int


def backtest(
    scratch: SearchIndex,
    name: str,
    threads: Sequence[Thread],
    originals: Originals,
    settings: Settings,
    *,
    first: int | None,
    progress: Progress,
    judge: Judge = ranker_judge,
) -> list[Case]:
    """Return the cases, newest first. `threads` are oldest first; `first` starts the latest."""
    place = {thread.number: at for at, thread in enumerate(threads)}
    start = max(len(threads) - LATEST, 0) if first is None else place[first]
    earlier = {
        at: tuple(sorted(one for one in lineage(number, originals) if place.get(one, at) < at))
        for number, at in place.items()
    }
    marked = [at for at in earlier if earlier[at]]
    sampled = {at for at in marked if at >= start}.union(marked[-MOST_DUPLICATES:])
    wanted = sampled.union(range(start, len(threads)))
    only = {threads[at].number for at in wanted}
    with progress("Indexing") as advance:
        asked = inquiries(scratch, name, threads, settings, None, only, advance, judge)
        earliest = next(asked)

    def both(inquiry: Inquiry | Reply) -> tuple[Reply, Reply | None]:
        advice = reply_to(inquiry)
        wanted = judge is not ranker_judge and place[advice.thread.number] >= start
        return advice, reply_to(inquiry, judge) if wanted else None

    cases: list[Case] = []
    with progress("Replaying") as advance:
        for advice, judged in side_by_side(both, chain([earliest], asked), judge):
            at = place[advice.thread.number]
            own = lineage(advice.thread.number, originals)
            shown = (card.thread.number for card in (*advice.likely, *advice.related))
            confirmed = frozenset(number for number in shown if own & lineage(number, originals))
            cases.append(
                Case(
                    advice=advice,
                    judged=judged,
                    latest=at >= start,
                    marked=earlier[at],
                    confirmed=confirmed,
                )
            )
            advance(len(cases), len(wanted))
    return cases[::-1]


def score(cases: Sequence[Case], threshold: float | None) -> Score:
    """With no threshold, score the replies as they are, under the confidence that is nearest."""
    spoken = [case for case in cases if case.latest and case.named(threshold)]
    return Score(
        threshold=threshold or _as_talkative(cases, len(spoken)),
        spoke=len(spoken),
        right=sum(case.is_right(threshold) for case in spoken),
        expected=fmean([case.named(threshold)[0].confidence for case in spoken] or [0]),
        caught=sum(case.is_right(threshold) for case in cases if case.marked),
    )


def _as_talkative(cases: Sequence[Case], spoke: int) -> float:
    """Return the `min-confidence` at which as many of the latest issues would get a link."""
    shown = ((*case.advice.likely, *case.advice.related) for case in cases if case.latest)
    best = sorted((max(one.confidence for one in cards) for cards in shown if cards), reverse=True)
    return max(math.floor(best[spoke - 1] * 100) / 100, 0.01) if spoke else SIMILAR
