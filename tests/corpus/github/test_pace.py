"""Staying under the secondary limits of GitHub's own servers, on a clock that tests move."""

from datetime import timedelta
from types import SimpleNamespace

import pytest

from corpus.github import api, pace
from corpus.github.limits import Limits
from corpus.sync import sync
from tests.threads import START, issue


@pytest.fixture
def clock(github, monkeypatch):
    """Each query takes eight seconds, and nothing else takes any."""
    clock = SimpleNamespace(now=1000.0, pauses=[])

    def sleep(seconds):
        clock.pauses.append(seconds)
        clock.now += seconds

    def take_time(request):
        clock.now += 8 * (request.path == "/graphql")

    github.intercept = take_time
    monkeypatch.setattr(pace, "sleep", sleep)
    for module in (api, pace):
        monkeypatch.setattr(module, "monotonic", lambda: clock.now)
    return clock


@pytest.mark.parametrize("hosted", [True, False])
def test_writes_and_bulk_reads_are_spaced_out(store, github, widgets, clock, monkeypatch, hosted):
    monkeypatch.setattr(api, "is_hosted", lambda url: hosted)
    widgets.seed(issue(n) for n in range(1, 121))
    tracker = github.client().tracker(widgets.name)
    sync(store, tracker)
    assert clock.pauses == [4, 4, 4] * hosted
    clock.pauses.clear()
    for number in (1, 2, 3):
        tracker.thread(number)
    assert clock.pauses == []
    for number in (1, 2, 3):
        tracker.post_comment(number, "Hello")
    assert clock.pauses == [1, 1] * hosted


def test_queries_that_ran_side_by_side_are_both_paid_for(clock):
    shared, started = pace.Pace(hosted=True), clock.now
    clock.now += 8
    for _ in range(2):
        shared.count_query(started)
    shared.before_bulk_read()
    assert clock.pauses == [16]


def test_a_secondary_limit_that_keeps_coming_back_is_waited_out_for_longer():
    limits, now, waits = Limits(hosted=True), START, []
    for _ in range(7):
        until = limits.reached("core", {}, now).until
        assert limits.reached("core", {}, now).until == until
        waits.append((until - now) / timedelta(minutes=1))
        now = until
    assert waits == [1, 2, 4, 8, 16, 30, 30]
    now += timedelta(hours=1)
    assert limits.reached("core", {"retry-after": "5"}, now).until == now + timedelta(seconds=5)
