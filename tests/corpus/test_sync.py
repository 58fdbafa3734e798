"""The mirror: cheap, resumable, and missing nothing."""

import random
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from corpus.github import RateLimited, Unavailable
from corpus.sync import erase_missing, reconcile, start_over, sync, synced_at
from tests.github import graph
from tests.github.wire import Fault, Reply
from tests.threads import START, issue, reply
from wengu.cli import main


@pytest.fixture
def tracker(github, widgets):
    return github.client().tracker(widgets.name)


def ordinary(count):
    return [issue(n, f"Issue {n}", comments=[reply("Why?", on=n)]) for n in range(1, count + 1)]


def mirrored(store, repo):
    return {thread.number: thread for thread in store.threads(repo.id)} == repo.threads


def test_a_first_sync_is_cheap_and_a_second_cheaper(store, github, widgets, tracker):
    widgets.seed(ordinary(200))
    widgets.open_pull_request()
    reports = []
    synced = sync(store, tracker, progress=lambda *report: reports.append(report))
    assert (synced.complete, synced.changed, mirrored(store, widgets)) == (True, 200, True)
    assert (len(github.requests), github.writes) == (6, [])
    assert (reports[0], reports[-1]) == ((50, 200), (200, 200))
    assert sync(store, github.client().tracker(widgets.name)).changed == 0
    assert len(github.requests) == 8


def test_a_later_sync_asks_for_no_more_issues_than_have_changed(store, github, widgets, tracker):
    widgets.seed(ordinary(20))
    sync(store, tracker)
    for number in range(1, 8):
        github.clock.advance(seconds=1)
        widgets.comment(number, "Any news?")
    github.requests.clear()
    assert sync(store, tracker).changed == 7
    assert [request.body["variables"]["size"] for request in github.requests] == [1, 7]


def test_an_issue_that_another_job_has_just_erased_counts_as_missing(store, widgets, tracker):
    widgets.seed(ordinary(2))
    sync(store, tracker)
    widgets.delete(1)
    store.delete_threads(widgets.id, [1])
    assert erase_missing(store, tracker, [1, 2], now=datetime.now(UTC)) == 1


def test_an_empty_tracker_is_complete(store, widgets, tracker):
    assert sync(store, tracker).complete
    assert synced_at(store, widgets.id)


def test_issues_that_share_one_second(store, github, widgets, tracker):
    github.clock.set(START)
    widgets.seed(issue(n, created_at=START) for n in range(1, 161))
    assert sync(store, tracker).changed == 160
    before = tracker.requests
    widgets.comment(160, "In the same second")
    assert sync(store, tracker).changed == 1
    assert tracker.requests - before == 1


def test_an_update_that_shows_late_is_not_missed(store, github, widgets, tracker):
    widgets.open("Seen at once")
    sync(store, tracker)
    github.clock.advance(seconds=-20)
    widgets.open("Stamped earlier, shown later")
    sync(store, tracker)
    assert mirrored(store, widgets)


@pytest.mark.parametrize("seed", range(3))
def test_nothing_is_missed_amid_changes_and_failures(store, github, widgets, seed):
    chance = random.Random(seed)
    widgets.seed(ordinary(130))

    def meddle(request):
        github.clock.advance(seconds=chance.choice([0, 0, 1, 100]))
        widgets.comment(chance.choice(list(widgets.threads)), "Meanwhile")
        return chance.choice([None, None, None, Fault(502), Fault("timeout"), Fault(429)])

    github.intercept = meddle
    while not synced_at(store, widgets.id):
        with suppress(Unavailable, RateLimited):
            sync(store, github.client().tracker(widgets.name), budget=3)
    assert mirrored(store, widgets)


def test_slices_go_on_where_the_last_stopped(store, widgets, tracker):
    widgets.seed(ordinary(120))
    tracker.repository()
    slices = [sync(store, tracker, budget=1) for _ in range(3)]
    assert [(it.changed, it.complete) for it in slices] == [(50, False), (49, False), (21, True)]


def test_a_sync_leaves_a_reserve_for_answering(store, github, widgets, tracker, monkeypatch):
    widgets.seed(ordinary(120))
    reset = github.clock.now().timestamp() + 600
    low = {"X-RateLimit-Limit": 1000, "X-RateLimit-Remaining": 150, "X-RateLimit-Reset": reset}
    answer = graph.answer
    monkeypatch.setattr(graph, "answer", lambda *given: Reply(200, answer(*given).data, low))
    with pytest.raises(RateLimited):
        sync(store, tracker)
    assert len(store.numbers(widgets.id)) == 50
    assert tracker.thread(120) == widgets.thread(120)


def test_the_page_shrinks_when_github_times_out(store, github, widgets, tracker):
    widgets.seed(ordinary(40))
    github.intercept = lambda it: (
        Fault(504) if it.body and it.body["variables"]["size"] > 5 else None
    )
    assert sync(store, tracker).complete
    assert mirrored(store, widgets)


def test_an_outage_ends_the_sync(store, github, tracker):
    github.fail(503, path="graphql", times=4)
    with pytest.raises(Unavailable):
        sync(store, tracker)


def test_starting_over_reads_what_no_update_announces(store, widgets, tracker):
    widgets.seed(ordinary(2))
    sync(store, tracker)
    widgets.seed([replace(widgets.thread(1), upvotes=3)])
    assert sync(store, tracker).changed == 0
    start_over(store, widgets.id)
    assert synced_at(store, widgets.id)
    assert sync(store, tracker).changed == 1


def test_reconcile_drops_deleted_and_transferred_issues(store, github, widgets, tracker):
    widgets.seed(ordinary(150))
    sync(store, tracker)
    widgets.delete(3)
    widgets.transfer(140, github.repository("acme/gadgets"))
    slices = [reconcile(store, tracker, budget=1) for _ in range(2)]
    assert [(it.changed, it.complete) for it in slices] == [(1, False), (1, True)]
    assert mirrored(store, widgets)


def test_a_rename_is_followed_and_the_installation_kept(store, github, widgets, tracker):
    stored = replace(tracker.repository(), installation_id=100, installed_at=START)
    store.save_repository(stored)
    widgets.rename("sprockets")
    widgets.make_private()
    sync(store, github.client().tracker("acme/widgets"))
    assert store.repositories() == [replace(stored, name="acme/sprockets", private=True)]


def test_the_command_mirrors_and_indexes(index, widgets):
    widgets.seed(ordinary(3))
    result = CliRunner().invoke(main, ["sync", "acme/widgets"])
    assert result.stdout == "acme/widgets: 3 issues, 3 new or changed.\n"
    assert index.indexer.backlog(widgets.id) == []
