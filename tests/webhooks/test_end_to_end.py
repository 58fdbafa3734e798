"""The Procfile's `web` process against the emulated GitHub."""

import os
import signal
import socket

import pytest
import requests

from tests.github.emulator import APP_LOGIN, TOKEN, TOKEN_LOGIN
from tests.github.events import WEBHOOK_SECRET
from tests.webhooks.processes import wait_for
from tests.webhooks.stories import CACHE_BODY, CACHE_TITLE, HISTORY
from webhooks.app import MAX_BODY_BYTES
from webhooks.queue.table import Queue


@pytest.mark.parametrize("credentials", ["github", "github_app"])
def test_a_new_issue_gets_exactly_one_right_comment(credentials, request, widgets, host, store):
    github = request.getfixturevalue(credentials)
    widgets.seed(HISTORY)
    web = host.start("web").wait_until("/readyz")

    number = widgets.open("Cannot export a map", CACHE_BODY)
    [opened] = github.take_events()
    assert github.deliver(web.hook, [opened]) == [202]
    wait_for(lambda: widgets.bot_comments(number))
    assert github.deliver(web.hook, [opened, *github.take_events()]) == [202, 202]
    widgets.label(number, "bug")
    [labeled] = github.take_events()
    labeled.form_encoded = True
    assert github.deliver(web.hook, [labeled]) == [202]
    queue = Queue(store)
    wait_for(lambda: not queue.unfinished())

    [comment] = widgets.bot_comments(number)
    assert comment.author == (APP_LOGIN if github.as_app else TOKEN_LOGIN)
    assert "acme/widgets/issues/1" in comment.body
    assert "widgets prime --all" in comment.body
    assert len(github.writes) == 1

    metrics = requests.get(f"{web.url}/metrics").text
    assert 'wengu_actions{kind="advice",state="done"} 1.0' in metrics
    assert "acme" not in metrics
    children = web.children()
    assert web.stop() == 0
    assert not any(child.is_running() for child in children)
    assert any(line.get("delivery") == labeled.guid and "job" in line for line in web.lines())
    assert not any(
        secret in web.log.read_text() for secret in (TOKEN, WEBHOOK_SECRET, "PRIVATE KEY")
    )


def test_an_issue_opened_during_downtime_is_answered_at_the_next_start(bot, github, widgets, host):
    widgets.comment(3, "Good idea.")
    bot.hear()
    github.clock.advance(seconds=2)
    number = widgets.open(CACHE_TITLE, CACHE_BODY)
    github.miss()

    host.start("worker")

    assert "/issues/1" in wait_for(lambda: widgets.bot_comments(number))[0].body
    assert len(github.writes) == 1


def test_with_no_worker_the_server_takes_deliveries_but_is_not_ready(github, widgets, host, store):
    web = host.start("web", WENGU_NO_WORKER="true").wait_until("/healthz")
    widgets.open("Hello")
    assert (github.deliver(web.hook), web.status("/readyz")) == ([202], 503)
    assert len(Queue(store).unfinished()) == 1

    with socket.create_connection(("127.0.0.1", web.port), timeout=30) as connection:
        head = f"POST /webhooks/github HTTP/1.1\r\nHost: x\r\nContent-Length: {MAX_BODY_BYTES + 1}\r\n\r\n"
        connection.sendall(head.encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_worker_that_ends_is_restarted_and_the_server_is_not_ready_meanwhile(github, host):
    web = host.start("web", GITHUB_TOKEN="revoked-token").wait_until("/healthz")
    wait_for(lambda: web.log.read_text().count("check GITHUB_TOKEN") >= 2)
    assert web.status("/readyz") == 503


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"GITHUB_WEBHOOK_SECRET": " "}, "GITHUB_WEBHOOK_SECRET"),
        ({"GITHUB_TOKEN": ""}, "GITHUB_TOKEN"),
        ({"WENGU_DRY_RUN": "maybe"}, "WENGU_DRY_RUN"),
    ],
)
def test_the_server_refuses_to_start_with_one_sentence(github, host, variables, cause):
    web = host.start("web", **variables)
    assert web.popen.wait(60) == 1
    [line] = web.log.read_text().splitlines()
    assert cause in line


def test_the_worker_runs_at_low_priority_and_stops_when_the_server_is_killed(github, host):
    web = host.start("web").wait_until("/readyz")
    [worker] = [child for child in web.children() if "--supervised" in child.cmdline()]
    assert worker.nice() > 0
    assert os.getpgid(worker.pid) == worker.pid

    os.killpg(web.popen.pid, signal.SIGKILL)

    wait_for(lambda: not worker.is_running() or worker.status() == "zombie")
