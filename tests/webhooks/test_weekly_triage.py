"""The triage lists in chat, and in the Action's job summary."""

import json

import pytest

from tests.github.wire import Reply, serve
from tests.webhooks.stories import CACHE_BODY, CACHE_TITLE, HISTORY


@pytest.fixture
def hook(github, monkeypatch):
    received = []
    server = serve(
        lambda request: received.append(request) or Reply(200, {"code": 0}), github.clock
    )
    for name in ("slack", "feishu"):
        monkeypatch.setenv(
            f"{name.upper()}_TRIAGE_WEBHOOK", f"http://127.0.0.1:{server.server_port}/{name}"
        )
    yield received
    server.shutdown()


def test_each_service_gets_one_message_a_week_in_its_language(
    bot, github, widgets, hook, monkeypatch
):
    monkeypatch.setenv("FEISHU_TRIAGE_SECRET", "made-up")
    widgets.open("<!channel> <at id=all></at> hello")
    bot.hear()
    github.requests.clear()
    bot.run_periodic(days=1)
    bot.run_periodic(days=3)
    feishu, slack = sorted(hook, key=lambda request: request.path)
    assert "等待维护者" in json.dumps(feishu.body["card"], ensure_ascii=False)
    assert feishu.body["sign"]
    assert "Waiting on the maintainers" in json.dumps(slack.body)
    assert "<!channel>" not in json.dumps(slack.body)
    assert "<at " not in json.dumps(feishu.body)
    assert github.writes == []


@pytest.mark.parametrize(
    ("listed", "paths"), [("C1=acme/vault", []), ("triage=acme/vault", ["/slack"])]
)
def test_a_private_repository_is_sent_only_where_listed(
    bot, github, hook, monkeypatch, listed, paths
):
    monkeypatch.setenv("SLACK_PRIVATE_CHANNELS", listed)
    vault = github.repository("acme/vault", private=True)
    vault.seed(HISTORY)
    vault.open("A secret plan")
    bot.hear()
    bot.run_periodic(days=1)
    assert [request.path for request in hook] == paths


def test_the_action_writes_them_to_the_job_summary(runs, widgets, monkeypatch, tmp_path):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    widgets.open(CACHE_TITLE, CACHE_BODY)
    runs.schedule()
    assert "widgets prime --all" in (tmp_path / "summary.md").read_text()
