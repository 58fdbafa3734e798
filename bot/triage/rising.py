"""Find the errors that are new this week, or much more frequent than before."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta

from msgspec import Struct

from corpus.derived import Content
from corpus.thread import Thread

WEEK = timedelta(days=7)
WEEKS_BEFORE = 8
# How many people must report a new error, and a known one.
NEW, KNOWN = 2, 3
GROWTH = 3


class Rising(Struct, frozen=True):
    """This week's reports of an error, and how many there were in the `WEEKS_BEFORE`."""

    error: str
    threads: tuple[Thread, ...]
    before: int


def rising(threads: Iterable[Thread], found: Mapping[int, Content], now: datetime) -> list[Rising]:
    """`threads` are those of this week and the weeks before. The most reported error is first."""
    reports: dict[tuple[str, str], list[Thread]] = defaultdict(list)
    for thread in threads:
        for root in found[thread.number].traces[:1]:
            if root.telling and not thread.automatic:
                reports[root.error_key, root.place].append(thread)
    errors = []
    for alike in reports.values():
        recent = tuple(one for one in alike if now - one.created_at <= WEEK)
        people, before = len({one.author for one in recent}), len(alike) - len(recent)
        if people >= (max(KNOWN, GROWTH * before / WEEKS_BEFORE) if before else NEW):
            errors.append(Rising(found[recent[-1].number].traces[0].error, recent, before))
    return sorted(errors, key=lambda one: -len(one.threads))
