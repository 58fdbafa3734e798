"""Credentials, failures and limits."""

import socket
from datetime import UTC, datetime, timedelta

import pytest

from corpus.errors import WenguError
from corpus.github import GitHub, Gone, RateLimited, Refused, Unavailable, Unclear, connection
from corpus.github.errors import Overloaded
from corpus.github.limits import Limits
from tests.github import emulator
from tests.github.wire import Reply, problem
from tests.threads import START


@pytest.fixture
def tracker(github, widgets):
    opened = github.client().tracker(widgets.name)
    opened.thread(widgets.open("Crash"))
    return opened


@pytest.mark.parametrize(
    ("variables", "said"),
    [
        ({}, "set GITHUB_TOKEN"),
        ({"GITHUB_TOKEN": "to\nken"}, "copy it again"),
        ({"GITHUB_TOKEN": "t", "GITHUB_APP_ID": "7"}, "set both"),
        ({"GITHUB_APP_ID": "7", "GITHUB_APP_PRIVATE_KEY": "key.pem"}, "not a private key"),
        ({"GITHUB_TOKEN": "t", "GITHUB_API_URL": "example.com"}, "GITHUB_API_URL"),
        ({"GITHUB_TOKEN": "t", "GITHUB_API_URL": "http://127.0.0.1:99999"}, "GITHUB_API_URL"),
    ],
)
def test_a_bad_environment_is_named(variables, said):
    with pytest.raises(WenguError, match=said):
        GitHub.from_environment(variables)


@pytest.mark.parametrize(
    ("api", "server"),
    [
        ("", "https://github.com"),
        ("https://api.acme.ghe.com", "https://acme.ghe.com"),
        ("https://git.example.com/api/v3/", "https://git.example.com"),
    ],
)
def test_the_web_address_follows_from_the_api(api, server):
    assert (
        GitHub.from_environment({"GITHUB_TOKEN": "t", "GITHUB_API_URL": api}).server_url == server
    )


@pytest.mark.parametrize("name", ["widgets", "a/b/c", "acme/..", "acme/wid gets", "acme/x?y", ""])
def test_a_malformed_name_sends_nothing(github, name):
    with pytest.raises(WenguError, match="OWNER/REPO"):
        github.client(app=True).tracker(name)
    assert github.requests == []


def test_logins(github):
    actions = GitHub(github.url, emulator.ACTIONS_TOKEN)
    logins = [github.client().login, github.client(app=True).login, actions.login]
    assert logins == ["wengu-user", "wengu[bot]", "github-actions[bot]"]


def test_wrong_credentials_are_named(github, widgets):
    with pytest.raises(Refused, match="check GITHUB_TOKEN"):
        GitHub(github.url, "wrong").tracker(widgets.name).thread(1)
    wrong_key = github.environment(app=True) | {
        "GITHUB_APP_PRIVATE_KEY": emulator.new_private_key()
    }
    with pytest.raises(Refused, match="GITHUB_APP_PRIVATE_KEY"):
        GitHub.from_environment(wrong_key).tracker(widgets.name)


def test_an_unknown_repository_is_not_a_deleted_issue(github):
    with pytest.raises(Gone, match="no repository acme/nothing"):
        github.client().tracker("acme/nothing").thread(1)
    with pytest.raises(Gone, match="not installed on acme/nothing"):
        github.client(app=True).tracker("acme/nothing")


def test_an_unreachable_server_is_named():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        client = GitHub(f"http://127.0.0.1:{closed.getsockname()[1]}", "token")
        with pytest.raises(Unavailable, match="GITHUB_API_URL") as failure:
            client.tracker("acme/widgets").thread(1)
    assert not isinstance(failure.value, Overloaded)


@pytest.mark.parametrize("fault", [500, 502, "timeout", Reply(201, b"<html>")])
def test_a_failed_write_is_unclear_and_is_not_sent_again(tracker, github, widgets, fault):
    github.fail(fault, "POST", "/comments", after_write=True)
    with pytest.raises(Unclear):
        tracker.post_comment(1, "Hello")
    assert len(github.writes) == len(widgets.bot_comments(1)) == 1


def test_a_write_that_outlasts_the_timeout_is_unclear(github, widgets, monkeypatch):
    monkeypatch.setattr(connection, "TIMEOUT_SECONDS", 1)
    tracker = github.client().tracker(widgets.name)
    github.fail("timeout", "POST", "/comments", after_write=True, seconds=5)
    with pytest.raises(Unclear, match="ReadTimeout"):
        tracker.post_comment(widgets.open("Crash"), "Hello")
    assert len(github.writes) == 1


@pytest.mark.parametrize(
    "fault", ["cut", "timeout", Reply(200, b"<html>"), Reply(200, b"null"), Reply(200)]
)
def test_a_query_whose_answer_breaks_off_may_have_been_too_heavy(tracker, github, fault):
    github.fail(fault, path="graphql")
    with pytest.raises(Overloaded):
        tracker.thread(1)


def test_a_query_that_outlasts_the_timeout_may_have_been_too_heavy(github, widgets, monkeypatch):
    monkeypatch.setattr(connection, "TIMEOUT_SECONDS", 0.2)
    github.fail("timeout", path="graphql", seconds=2)
    with pytest.raises(Overloaded, match="ReadTimeout"):
        github.client().tracker(widgets.name).thread(1)


def test_a_307_is_followed_once(tracker, github, widgets):
    github.fail(307, "POST", "/comments")
    tracker.post_comment(1, "Hello")
    assert len(widgets.bot_comments(1)) == 1


def test_refusals_give_the_reason(tracker, widgets):
    with pytest.raises(Refused, match="65536"):
        tracker.post_comment(1, "x" * 70_000)
    widgets.edit(1, locked=True)
    with pytest.raises(Refused, match="locked"):
        tracker.post_comment(1, "Hello")


@pytest.mark.parametrize(
    ("fault", "seconds"),
    [(403, 90), (429, 90), ("spent", 90), (problem(403, "A secondary rate limit"), 60)],
)
def test_a_limit_is_raised_and_then_obeyed_without_asking(tracker, github, fault, seconds):
    github.clock.set(START)
    github.fail(fault, seconds=seconds)
    before = datetime.now(UTC)
    for _ in range(2):
        with pytest.raises(RateLimited) as limit:
            tracker.post_comment(1, "Hello")
        assert before <= limit.value.until - timedelta(seconds=seconds) <= datetime.now(UTC)
    assert len(github.writes) == 1


def test_a_secondary_limit_in_a_graphql_answer_stops_rest_too(tracker, github):
    github.fail(Reply(200, {"errors": [{"message": "You have exceeded a secondary rate limit."}]}))
    with pytest.raises(RateLimited):
        tracker.thread(1)
    with pytest.raises(RateLimited):
        tracker.post_comment(1, "Hello")
    assert github.writes == []


def test_a_spent_graphql_limit_leaves_rest_usable(tracker, github, widgets):
    github.fail("spent", path="graphql", seconds=600)
    with pytest.raises(RateLimited):
        tracker.thread(1)
    tracker.post_comment(1, "Hello")
    assert len(widgets.bot_comments(1)) == 1


def test_content_limits_are_kept_before_github_complains():
    limits, now, sent = Limits(hosted=True), START, []
    while len(sent) < 600:
        try:
            limits.admit("core", creates=True, now=now)
            sent.append(now)
        except RateLimited as limit:
            limits.admit("core", creates=False, now=now)
            now = limit.until
    assert (sent[79], sent[80]) == (START, START + timedelta(minutes=1))
    assert sent[499] < sent[500] == START + timedelta(hours=1)


def test_a_revoked_installation_token_is_replaced(github, widgets):
    tracker = github.client(app=True).tracker(widgets.name)
    tracker.thread(widgets.open("Crash"))
    github.installation_tokens.clear()
    tracker.post_comment(1, "Hello")
    assert len(widgets.bot_comments(1)) == 1


def test_a_404_for_settings_is_not_absence_once_access_is_lost(tracker, widgets):
    widgets.remove()
    with pytest.raises(Gone):
        tracker.settings_text()


def test_installations_and_their_repositories(github, widgets):
    github.repository("other/tools")
    app = github.client(app=True).app
    found = {one.owner: [r.name for r in app.repositories(one.id)] for one in app.installations()}
    assert found == {"acme": ["acme/widgets"], "other": ["other/tools"]}


def test_a_list_is_followed_across_pages(github):
    github.miss([github.queue("ping", None) for _ in range(150)])
    listed = github.client(app=True).app._api.listing("/app/hook/deliveries")
    assert [item["id"] for item in listed] == list(range(150, 0, -1))
