"""Gather everything that the report says, before any of it is put into words."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from bot.advice.judge import Judge, ranker_judge
from bot.inactivity.decision import Decision
from bot.inactivity.plan import plan
from bot.llm.calls import Usage
from bot.render.links import Links
from bot.report.backtest import THRESHOLDS, Case, Progress, Score, backtest, score
from bot.report.groups import recurring
from bot.report.problems import Problem, describe
from bot.settings.schema import Settings
from bot.triage.lists import Triage, last_activity, triage
from corpus.errors import WenguError
from corpus.reading import Reading, read_thread
from corpus.text.prose import Language
from corpus.thread import Thread
from corpus.trust import Trust, learn
from index.search import SearchIndex

MOST_PROBLEMS = 20


class Report(Struct, frozen=True, kw_only=True):
    """`threads` are oldest first, as they stand `now`. `language` is what most reporters write.

    `problems` are the largest of the groups whose sizes are in `recurrences`.
    """

    links: Links
    settings: Settings
    threads: dict[int, Thread]
    readings: dict[int, Reading]
    switched_off: bool
    now: datetime
    language: Language
    cases: list[Case]
    current: Score
    scores: list[Score]
    problems: list[Problem]
    recurrences: list[int]
    warned: list[Decision]
    triage: Triage
    # The language model's name and what it cost, if there was one.
    model: str | None = None
    usage: Usage = Usage()


def gather(
    scratch: SearchIndex,
    threads: Iterable[Thread],
    links: Links,
    settings: Settings,
    *,
    progress: Progress,
    first: int | None = None,
    now: datetime | None = None,
    judge: Judge = ranker_judge,
) -> Report:
    """Replay a tracker in `scratch`, an index over a store that has no threads.

    `now` is when the threads were read. Without it the last activity stands in, so that an old
    export does not look like years of silence.
    """
    ordered = sorted(threads, key=lambda thread: thread.created_at)
    numbered = {thread.number: thread for thread in ordered}
    if not ordered:
        raise WenguError("There are no issues to report on; choose a tracker that has some.")
    if first is not None and first not in numbered:
        raise WenguError(f"There is no issue {first} to start from.")
    name, switched_off = links.repository_name, not settings.comments
    settings = replace(settings, comments=True)
    # Twice, so that what a maintainer linked before they showed as one counts too.
    trust = learn(learn(Trust(), ordered), ordered)
    read: dict[int, Reading] = {}
    with progress("Reading replies") as advance:
        for thread in map(trust.with_roles, ordered):
            read[thread.number] = trust.vetted(
                read_thread(thread, repository_name=name), thread, name, numbered.get
            )
            advance(len(read), len(ordered))

    def originals(number: int) -> tuple[int, ...]:
        return read[number].duplicate_of if number in read else ()

    repository = scratch.store.repository_for_import(name)
    cases = backtest(
        scratch, name, ordered, originals, settings, first=first, progress=progress, judge=judge
    )
    current = score(cases, settings.min_confidence)
    others = [score(cases, one) for one in THRESHOLDS if one != current.threshold]
    groups = recurring(ordered, originals)
    largest = groups[:MOST_PROBLEMS]
    now = now or last_activity(ordered)
    scratch.store.save_threads(repository.id, ordered)
    with progress("Matching open issues") as advance:
        lists = triage(scratch, repository, settings, now=now, progress=advance)
    with_roles = {thread.number: trust.with_roles(thread) for thread in ordered}
    decisions = plan(with_roles.values(), read, name, settings.inactive, now).decisions
    return Report(
        links=links,
        settings=settings,
        threads=with_roles,
        readings=read,
        switched_off=switched_off,
        now=now,
        language=Counter(c.advice.language for c in cases if c.latest).most_common()[0][0],
        cases=cases,
        current=current,
        scores=sorted([current, *others], key=lambda one: one.threshold),
        problems=[describe(group, repository, numbered, read, settings) for group in largest],
        recurrences=[len(group.occurrences) for group in groups],
        warned=sorted(
            (d for d in decisions if d.act == "warn"), key=lambda d: now - d.silent_since
        ),
        triage=lists,
    )
