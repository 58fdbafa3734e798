"""The mirror: cheap, resumable, and missing nothing."""

import random
from contextlib import suppress
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from corpus.files import write_threads
from corpus.github import IssuesOff, RateLimited, Refused, Unavailable
from corpus.sync import (
    erase_missing,
    mirror,
    reconcile,
    save_imported,
    start_over,
    sync,
    synced_at,
    unreadable,
)
from tests.github import graph
from tests.github.wire import Fault, Reply
from tests.threads import START, day, issue, reply
from wengu.cli import main


@pytest.fixture
def tracker(github, widgets):
    return github.client().tracker(widgets.name)


@pytest.fixture
def later(github, monkeypatch):
    """Return a function that lets time pass, on GitHub and for the sync's own plans."""

    def advance(**span):
        github.clock.advance(**span)
        monkeypatch.setattr(mirror, "datetime", SimpleNamespace(now=lambda _: github.clock.now()))

    return advance


def size_of(request):
    return request.body["variables"].get("size", 0) if request.body else 0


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
    assert [request.body["variables"]["size"] for request in github.requests] == [1, 8]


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
    widgets.comment(1, "In the same second")
    assert sync(store, tracker).changed == 1
    github.clock.advance(minutes=2)
    sync(store, tracker)
    before = tracker.requests
    assert sync(store, tracker).complete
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
    github.intercept = lambda request: None
    sync(store, github.client().tracker(widgets.name))
    assert mirrored(store, widgets)


def test_slices_take_the_newest_first_and_miss_no_change(store, widgets, tracker):
    widgets.seed(ordinary(120))
    assert not sync(store, tracker, budget=1).complete
    assert store.numbers(widgets.id) == list(range(71, 121))
    widgets.comment(100, "On one that is stored")
    widgets.comment(5, "On one that is not")
    widgets.delete(70)
    widgets.open("New")
    while not sync(store, tracker, budget=1).complete:
        assert not synced_at(store, widgets.id)
    assert mirrored(store, widgets)


def test_a_first_sync_that_takes_days_keeps_up_with_new_issues(store, widgets, tracker, later):
    widgets.seed(ordinary(160))
    sync(store, tracker, budget=1)
    new = widgets.open("New")
    later(days=1)
    sync(store, tracker, budget=1)
    assert store.numbers(widgets.id) == list(range(61, new + 1))


@pytest.mark.parametrize("done", [60, 130])
def test_a_cursor_from_when_the_oldest_came_first_still_works(store, widgets, tracker, done):
    widgets.seed(threads := ordinary(130))
    store.save_repository(tracker.repository())
    store.save_threads(widgets.id, threads[:done])
    old = {"since": day(done), "after": "WzEsIDJd", "size": 16, "expected": 2}
    store.set_note(widgets.id, "sync", old | {"synced_at": day(131) if done == 130 else None})
    assert bool(synced_at(store, widgets.id)) == (done == 130)
    widgets.comment(3, "Since then")
    reports = []
    assert sync(store, tracker, progress=lambda *report: reports.append(report)).complete
    assert reports[-1] == (132 - done, 132 - done)
    assert mirrored(store, widgets)


@pytest.mark.parametrize("number", [1, 50, 71, 120])
def test_no_row_can_make_a_sync_skip_others(store, github, widgets, tracker, number):
    widgets.seed(ordinary(120))
    widgets.overrides[number]["updatedAt"] = "2999-01-01T00:00:00Z"
    sync(store, tracker)
    widgets.comment(2, "Afterwards")
    sync(store, tracker)
    assert mirrored(store, widgets)


def test_a_place_that_github_has_forgotten_starts_the_walk_again(store, widgets, tracker):
    widgets.seed(ordinary(60))
    sync(store, tracker, budget=1)
    note = store.note(widgets.id, "sync", dict)
    note["walks"][0]["after"] = "forgotten"
    store.set_note(widgets.id, "sync", note)
    with pytest.raises(Unavailable):
        sync(store, tracker)
    assert sync(store, tracker).complete
    assert mirrored(store, widgets)


def test_a_budget_of_points_or_time(store, github, widgets, tracker):
    widgets.seed(ordinary(220))
    github.points = 1000
    assert sync(store, tracker, keep_points=970).changed == 100
    assert sync(store, tracker, seconds=0).changed == 50
    assert not reconcile(store, tracker, keep_points=970).complete
    assert sync(store, tracker, seconds=60, keep_points=500).complete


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


@pytest.mark.parametrize(("fault", "most", "failures"), [(504, 40, 1), (502, 5, 4), ("cut", 12, 2)])
def test_the_page_stays_under_what_timed_out(
    store, github, widgets, tracker, fault, most, failures
):
    widgets.seed(ordinary(110))
    github.intercept = lambda it: Fault(fault) if size_of(it) > most else None
    while not sync(store, tracker, budget=3).complete:
        pass
    assert mirrored(store, widgets)
    assert sum(size_of(request) > most for request in github.requests) == failures


def test_a_passing_failure_does_not_keep_pages_small(store, github, widgets, tracker):
    widgets.seed(ordinary(100))
    github.fail(502, path="graphql", times=5)
    sync(store, tracker)
    assert max(map(size_of, github.requests[8:])) == 50


@pytest.mark.parametrize("field", ["body", "assignees"])
@pytest.mark.parametrize("bad", [[60], [1], [33, 34, 35, 36]])
def test_unreadable_issues_are_stepped_past_and_tried_again(
    store, github, widgets, tracker, later, field, bad
):
    widgets.seed(ordinary(60))
    for number in bad:
        widgets.overrides[number][field] = graph.BROKEN if field == "body" else graph.FORBIDDEN
    # Three bad issues can be chosen to test for an outage, which ends that one call.
    while not synced_at(store, widgets.id):
        with suppress(Unavailable):
            sync(store, tracker, budget=10)
    assert (unreadable(store, widgets.id), len(store.numbers(widgets.id))) == (bad, 60 - len(bad))
    sync(store, tracker)
    before = tracker.requests
    assert sync(store, tracker).complete
    assert tracker.requests - before == 1
    widgets.overrides.clear()
    later(days=1)
    sync(store, tracker)
    assert (unreadable(store, widgets.id), mirrored(store, widgets)) == ([], True)


def test_an_issue_that_becomes_partly_unreadable_keeps_its_copy(store, widgets, tracker, later):
    widgets.seed([issue(1, assignees=("ann",)), issue(2)])
    sync(store, tracker)
    widgets.overrides[1] = {"assignees": graph.connection([graph.FORBIDDEN])}
    widgets.comment(1, "Any news?")
    assert sync(store, tracker).complete
    widgets.overrides[1]["number"] = graph.FORBIDDEN
    assert reconcile(store, tracker).changed == 0
    assert store.thread(widgets.id, 1).assignees == ("ann",)
    widgets.delete(1)
    later(days=1)
    sync(store, tracker)
    assert (unreadable(store, widgets.id), store.numbers(widgets.id)) == ([], [2])


@pytest.mark.parametrize("failing", ["everything", "whole issues", "permission"])
def test_an_outage_is_not_taken_for_unreadable_issues(store, github, widgets, tracker, failing):
    widgets.seed(ordinary(8))
    if failing == "everything":
        github.intercept = lambda it: Fault(503) if it.path == "/graphql" else None
    for number in widgets.threads:
        widgets.overrides[number]["body"] = (
            graph.FORBIDDEN if failing == "permission" else graph.BROKEN
        )
    with pytest.raises(Refused if failing == "permission" else Unavailable):
        sync(store, tracker)
    assert (unreadable(store, widgets.id), synced_at(store, widgets.id)) == ([], None)
    github.intercept = lambda request: None
    widgets.overrides.clear()
    assert sync(store, tracker, budget=1).complete
    assert mirrored(store, widgets)


@pytest.mark.parametrize("was_on", [False, True])
def test_issues_that_are_switched_off_cost_no_points(store, github, widgets, tracker, was_on):
    widgets.seed(ordinary(2))
    stored = sync(store, tracker).repository if was_on else tracker.repository()
    store.save_repository(stored)
    widgets.configure("edited", {"has_issues": False})
    github.points = 1000
    for _ in range(3):
        with pytest.raises(IssuesOff):
            sync(store, github.client().tracker(stored))
        with suppress(IssuesOff):
            reconcile(store, github.client().tracker(stored))
    # A mirrored tracker finds out from its next query.
    assert github.points == 1000 - was_on
    widgets.configure("edited", {"has_issues": True})
    assert sync(store, github.client().tracker(stored)).complete


def test_a_long_thread_is_skimmed_for_a_comment_and_later_read_whole(
    store, github, widgets, tracker, later
):
    comments = [reply(str(n), on=2) for n in range(600)]
    widgets.seed([issue(1, comments=comments)])
    sync(store, tracker)
    widgets.edit_comment(comments[200].id, "Masked by the next comment")
    widgets.comment(1, "Me too")
    before = tracker.requests
    sync(store, tracker)
    assert tracker.requests - before == 2
    assert store.thread(widgets.id, 1).comments[-1].body == "Me too"
    later(hours=7)
    sync(store, tracker)
    assert mirrored(store, widgets)
    widgets.edit_comment(comments[201].id, "The last update")
    sync(store, tracker)
    assert mirrored(store, widgets)


def test_an_import_overrules_nothing_that_was_synced(index, store, widgets, tracker, tmp_path):
    widgets.seed(old := ordinary(3))
    with (path := tmp_path / "old.jsonl").open("wb") as file:
        write_threads(old, file)
    widgets.delete(2)
    sync(store, tracker)
    widgets.delete(3)
    reconcile(store, tracker)
    widgets.edit_comment(old[0].comments[0].id, "Retracted")
    sync(store, tracker)
    result = CliRunner().invoke(main, ["import", str(path), "--repo", widgets.name])
    assert "0 new or changed" in result.stdout
    assert mirrored(store, widgets)


@pytest.mark.parametrize("begun", [False, True])
def test_a_first_sync_mends_an_import(store, widgets, tracker, begun):
    widgets.seed(old := ordinary(130))
    for number in (1, 129):
        widgets.delete(number)
        widgets.edit(number + 1, title="Newer")
    if begun:
        sync(store, tracker, budget=1)
    save_imported(store, store.repository_for_import(widgets.name), old)
    while not sync(store, tracker, budget=1).complete:
        pass
    assert mirrored(store, widgets)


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
