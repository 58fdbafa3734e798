"""Reading and writing one repository, through PyGithub and over HTTP."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from corpus.github import UNKNOWN_TYPE, GitHub, Gone, Refused, Unavailable, Unreadable
from corpus.thread import Change, Event
from tests.github import graph
from tests.github.graph import FORBIDDEN
from tests.github.wire import Reply
from tests.threads import day, issue, reply

FULL = issue(
    7,
    "训练时崩溃 `x`",
    "It crashed.\r\n😀",
    author_association="CONTRIBUTOR",
    edited_at=day(8),
    state="closed",
    state_reason="duplicate",
    closed_at=day(12),
    labels=("bug", "needs info"),
    duplicate_of=(2, 3),
    closing_change=Change(url="https://example.com/pull/9", number=9, merged_at=day(12)),
    open_pull_requests=(11,),
    upvotes=4,
    assignees=("maintainer",),
    milestone="2.0",
    issue_type="Bug",
    locked=True,
    pinned=True,
    comments=[
        reply("Try this.", on=8, id=2**33, upvotes=2, downvotes=1),
        reply("Stale.", on=9, author="stale[bot]", by_bot=True),
        reply("Me too.", on=10, author="ghost"),
    ],
    events=(
        Event(kind="transferred", at=day(8), actor="maintainer"),
        Event(kind="labeled", at=day(9), actor="stale[bot]", by_bot=True, label="stale"),
        Event(kind="unlabeled", at=day(10), actor="ghost", label="stale"),
        Event(kind="duplicated", at=day(10), actor="maintainer"),
        Event(kind="reopened", at=day(11), actor="maintainer"),
        Event(kind="closed", at=day(12), actor="maintainer"),
    ),
)


@pytest.fixture(params=["token", "app"])
def tracker(request, github, widgets):
    return github.client(app=request.param == "app").tracker(widgets.name)


def test_one_request_reads_every_field(tracker, widgets):
    widgets.seed([FULL])
    assert tracker.thread(7) == FULL
    assert tracker.repository().id == widgets.id
    assert tracker.requests == 1


def test_a_long_thread_is_read_whole(tracker, widgets):
    events = tuple(Event(kind="labeled", at=day(2), actor="a", label=str(n)) for n in range(130))
    long = issue(1, comments=[reply(str(n), on=2) for n in range(250)], events=events)
    widgets.seed([long])
    assert tracker.thread(1) == long
    assert tracker.updated(None).threads == (long,)


def test_what_is_not_an_issue_here_is_none(tracker, github, widgets):
    deleted, moved = widgets.open("Deleted"), widgets.open("Moved")
    widgets.delete(deleted)
    widgets.transfer(moved, github.repository("acme/gadgets"))
    for number in (deleted, moved, widgets.open_pull_request(), 99, 0, 2**40):
        assert tracker.thread(number) is None


def test_an_issue_that_graphql_has_yet_to_see_is_not_taken_for_deleted(tracker, github, widgets):
    number = widgets.open("New")
    there = {"databaseId": widgets.id, "nameWithOwner": widgets.name, "isPrivate": False}
    lagging = there | {"hasIssuesEnabled": True, "issue": None}
    github.fail(Reply(200, {"data": {"repository": lagging}}), path="graphql")
    with pytest.raises(Unavailable):
        tracker.thread(number)


def test_issues_switched_off_are_not_taken_for_deleted(tracker, widgets):
    widgets.configure("edited", {"has_issues": False})
    with pytest.raises(Refused, match="switched off"):
        tracker.thread(1)


@pytest.mark.parametrize("field", ["comments", "assignees", "labels", "milestone", "isPinned"])
def test_an_issue_is_never_returned_without_what_may_spare_it(tracker, widgets, field):
    widgets.seed([issue(1)])
    widgets.overrides[1][field] = FORBIDDEN
    with pytest.raises(Unreadable, match="allow Issues"):
        tracker.thread(1)


def test_a_withheld_type_is_not_taken_for_none(tracker, widgets):
    widgets.seed([issue(1)])
    widgets.overrides[1]["issueType"] = FORBIDDEN
    assert tracker.thread(1).issue_type == UNKNOWN_TYPE
    assert tracker.updated(None).threads[0].issue_type == UNKNOWN_TYPE


@pytest.mark.parametrize(
    ("deleted", "added", "requests"),
    [(None, 1, 1), (None, 99, 1), (440, 1, 1), (None, 100, 7), (3, 1, 6), (3, 0, 6)],
)
def test_only_the_latest_comments_are_read_if_the_rest_are_in_place(
    github, widgets, deleted, added, requests
):
    stored = issue(1, comments=[reply(str(n), on=2) for n in range(450)])
    kept = [comment for place, comment in enumerate(stored.comments) if place != deleted]
    new = [reply("New", on=3) for _ in range(added)]
    widgets.seed([replace(stored, title="Renamed", comments=(*kept, *new))])
    tracker = github.client().tracker(widgets.name)
    assert tracker.thread(1, stored) == widgets.thread(1)
    assert tracker.requests == requests
    widgets.delete(1)
    assert tracker.thread(1, stored) is None


def test_an_unreadable_pull_request_counts_as_open(tracker, widgets):
    widgets.seed([issue(1)])
    widgets.overrides[1]["closedByPullRequestsReferences"] = graph.connection([FORBIDDEN])
    assert tracker.thread(1).open_pull_requests == (0,)


def test_links_to_other_repositories_and_undone_marks_are_left_out(tracker, github, widgets):
    secret = github.repository("acme/secret", private=True)
    widgets.seed([issue(5, state="closed", state_reason="completed", closed_at=day(6))])
    at = {"createdAt": "2025-01-07T00:00:00Z"}
    timeline = [
        {"__typename": "MarkedAsDuplicateEvent", "canonical": graph.reference(secret, 1), **at},
        {"__typename": "MarkedAsDuplicateEvent", "canonical": graph.reference(widgets, 2), **at},
        {"__typename": "UnmarkedAsDuplicateEvent", "canonical": graph.reference(widgets, 2), **at},
        {"__typename": "MarkedAsDuplicateEvent", "canonical": graph.pull_request(widgets, 3), **at},
        {"__typename": "ClosedEvent", "closer": graph.pull_request(secret, 4, day(6)), **at},
    ]
    widgets.overrides[5] = {
        "timelineItems": graph.connection(timeline),
        "duplicateOf": graph.reference(secret, 1),
    }
    thread = tracker.thread(5)
    assert (thread.duplicate_of, thread.closing_change) == ((), None)


def test_a_merged_linked_pull_request_is_the_fix_of_an_issue_closed_by_hand(tracker, widgets):
    widgets.seed([issue(1, state="closed", state_reason="completed", closed_at=day(3))])
    linked = graph.connection([graph.pull_request(widgets, 2, day(2))])
    widgets.overrides[1]["closedByPullRequestsReferences"] = linked
    assert tracker.thread(1).closing_change.number == 2


def test_a_hidden_comment_is_kept_and_marked(tracker, widgets):
    ours = reply("<!-- wengu:advice -->", on=2)
    hidden = [graph.comment(c) | {"minimizedReason": "spam"} for c in (reply("Buy!", on=2), ours)]
    widgets.seed([issue(1)])
    widgets.overrides[1]["comments"] = graph.connection(hidden)
    assert [comment.hidden for comment in tracker.thread(1).comments] == ["spam", "spam"]


def test_an_older_enterprise_server_is_read_without_the_newer_fields(github, widgets):
    github.missing_fields = {"issueType", "duplicateOf"}
    widgets.seed([FULL])
    client = GitHub.from_environment(
        github.environment() | {"GITHUB_API_URL": f"{github.url}/api/v3/"}
    )
    assert client.server_url == github.url
    tracker = client.tracker(widgets.name)
    assert tracker.thread(7) == replace(FULL, issue_type=None, duplicate_of=(2,))
    tracker.add_label(7, "seen")
    assert "seen" in tracker.thread(7).labels
    assert tracker.requests == 4


def test_a_server_that_rejects_the_argument_for_duplicates_is_read_without_it(
    tracker, github, widgets
):
    github.missing_fields = {"enableDuplicate"}
    widgets.seed([FULL])
    assert tracker.thread(7) == tracker.thread(7) == FULL
    assert tracker.requests == 3


def test_writes(tracker, widgets):
    number = widgets.open("Crash")
    kept, dropped = tracker.post_comment(number, "一"), tracker.post_comment(number, "二")
    tracker.edit_comment(kept, "三")
    tracker.react(kept)
    for label in ("stale", "area/c++ 库?"):
        tracker.add_label(number, label)
    for _ in range(2):
        tracker.delete_comment(dropped)
        tracker.remove_label(number, "area/c++ 库?")
    tracker.close(number, "not_planned")
    thread = tracker.thread(number)
    assert [(c.id, c.author, c.body) for c in thread.comments] == [(kept, tracker.login, "三")]
    assert widgets.reactions[kept] == {"eyes"}
    assert (thread.labels, thread.state, thread.state_reason) == (
        ("stale",),
        "closed",
        "not_planned",
    )
    tracker.reopen(number)
    assert tracker.thread(number).state == "open"
    with pytest.raises(Gone):
        tracker.edit_comment(dropped, "四")


def test_a_write_follows_a_rename(tracker, widgets):
    number = widgets.open("Crash")
    tracker.thread(number)
    widgets.rename("sprockets")
    tracker.post_comment(number, "Hello")
    assert len(widgets.bot_comments(number)) == 1


def test_a_write_does_not_follow_a_transferred_issue(tracker, github, widgets):
    gadgets, number = github.repository("acme/gadgets"), widgets.open("Crash")
    there = widgets.transfer(number, gadgets)
    location = f"{github.url}/repositories/{gadgets.id}/issues/{there}"
    github.fail(Reply(301, {}, {"Location": location}), "PATCH")
    with pytest.raises(Gone):
        tracker.close(number, "completed")
    with pytest.raises(Gone):
        tracker.post_comment(number, "Hello")
    assert (gadgets.thread(there).state, gadgets.thread(there).comments) == ("open", ())


def test_a_stored_repository_is_not_confused_with_one_that_took_its_name(tracker, github, widgets):
    widgets.open("Ours")
    stored = tracker.repository()
    widgets.rename("sprockets")
    widgets.make_private()
    usurper = github.repository("acme/widgets")
    usurper.open("Theirs")
    client = github.client(app=stored.installation_id is not None)
    assert client.tracker(stored).thread(1).title == "Ours"
    assert client.tracker(stored).repository() == replace(stored, name=widgets.name, private=True)
    client.tracker(stored).post_comment(1, "Hello")
    assert (len(widgets.bot_comments(1)), usurper.bot_comments(1)) == (1, [])


def test_a_former_name_finds_the_repository(github, widgets):
    widgets.rename("sprockets")
    for app in (False, True):
        assert github.client(app=app).tracker("acme/widgets").repository().name == "acme/sprockets"


def test_settings_are_read_as_people_save_them(tracker, widgets):
    assert tracker.settings_text() is None
    widgets.write_settings("\ufefflanguage: zh # 中文\r\n")
    assert tracker.settings_text() == "language: zh # 中文\r\n"
    widgets.write_settings("# 中文".encode("gbk"))
    with pytest.raises(Refused, match="UTF-8"):
        tracker.settings_text()


def test_settings_that_cannot_be_read_are_not_absent(github):
    secret = github.repository("acme/secret", private=True)
    github.permissions = {"issues": "write", "metadata": "read"}
    client = github.client(app=True)
    stored = client.tracker(secret.name).repository()
    with pytest.raises(Refused, match="cannot be read"):
        client.tracker(stored).settings_text()
    secret.remove()
    with pytest.raises(Gone):
        client.tracker(stored).settings_text()


def test_roles(tracker, widgets):
    widgets.roles = {"ann": "triage", "bo": "maintain", "cy": "release manager"}
    roles = [tracker.permission(login) for login in ("maintainer", "ann", "bo", "cy", "di[bot]")]
    assert roles == ["admin", "triage", "maintain", "write", "read"]


def test_a_triage_token_cannot_tell_roles(github, widgets):
    widgets.roles["wengu-user"] = "triage"
    assert github.client().tracker(widgets.name).permission("maintainer") is None


def test_threads_can_share_a_client(github, widgets):
    widgets.seed(issue(number) for number in range(1, 41))
    client = github.client(app=True)
    stored = client.tracker(widgets.name).repository()
    with ThreadPoolExecutor(8) as pool:
        read = pool.map(lambda n: client.tracker(stored).thread(n).number, range(1, 41))
        assert list(read) == list(range(1, 41))
    assert len(github.installation_tokens) == 1
