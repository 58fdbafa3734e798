"""Read a page one issue at a time, to get past those that GitHub fails on every time."""

import random
from contextlib import suppress

from msgspec.structs import replace

from corpus.github import Tracker, Unreadable
from corpus.github.errors import Overloaded
from corpus.github.reader import Page
from corpus.sync.cursor import Step
from corpus.thread import Thread

WITNESSES = 3


def read_singly(tracker: Tracker, step: Step) -> tuple[Page, list[int]]:
    """Return the page and the issues that failed. Raise if other issues cannot be read either."""
    page = tracker.listed(step.since, after=step.after, size=step.size)
    threads: list[Thread | None] = []
    failed: list[int] = []
    refusal = None
    for number in page.updates:
        try:
            threads.append(tracker.thread(number))
        except Unreadable as error:
            failed.append(number)
            refusal = error
        except Overloaded:
            if not _others_can_be_read(tracker, [*failed, number]):
                raise
            # An outage may have ended just now.
            try:
                threads.append(tracker.thread(number))
            except (Overloaded, Unreadable):
                failed.append(number)
    if refusal and not threads and not _others_can_be_read(tracker, failed):
        raise refusal
    return replace(page, threads=tuple(filter(None, threads))), failed


def _others_can_be_read(tracker: Tracker, failed: list[int]) -> bool:
    """Tell a fault in some issues from an outage, in which a bare list may still work."""
    others = [number for number in tracker.listed(None).updates if number not in failed]
    # Chosen at random, so that a few more bad issues cannot pass for an outage for ever.
    for number in random.sample(others, min(WITNESSES, len(others))):
        with suppress(Overloaded, Unreadable):
            tracker.thread(number)
            return True
    return not others and len(failed) == 1
