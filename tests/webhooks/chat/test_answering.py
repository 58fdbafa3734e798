"""What every service shares: who sees what, and the way from request to reply."""

import json
import sys
from datetime import UTC, datetime, timedelta

import pytest
import requests

from corpus.errors import WenguError
from corpus.sync import sync
from tests.webhooks.chat.clients import (
    FEISHU,
    REPORT,
    SLACK_SECRET,
    TENANT_TOKEN,
    feishu,
    feishu_message,
    slack,
)
from tests.webhooks.processes import wait_for
from tests.webhooks.stories import HISTORY
from webhooks import chat as package
from webhooks.chat import service


@pytest.fixture
def said(chat, outside):
    def said(text=REPORT, channel="C1"):
        chat.client.post("/webhooks/slack", **slack(outside, text, channel=channel))
        chat.work()
        return json.dumps(outside.replies[-1], ensure_ascii=False)

    return said


def test_both_services_through_the_real_server(outside, mirrored, host):
    web = host.start("web").wait_until("/healthz")
    sent = {"slack": slack(outside), "feishu": feishu(feishu_message(f"/similar {REPORT}"))}
    for name, request in [*sent.items()] * 2:
        assert requests.post(f"{web.url}/webhooks/{name}", **request, timeout=30).status_code == 200
    wait_for(lambda: len(outside.replies) == 2)
    assert web.stop() == 0
    assert ["acme/widgets/issues/1" in json.dumps(reply) for reply in outside.replies] == [
        True,
        True,
    ]
    secrets = ("/commands/", SLACK_SECRET, TENANT_TOKEN, "ColdCacheFault", *FEISHU.values())
    assert [secret for secret in secrets if secret in web.log.read_text()] == []


def test_services_are_off_until_configured(bot):
    assert [bot.client.post(f"/webhooks/{name}").status_code for name in ("slack", "feishu")] == [
        404,
        404,
    ]


def test_a_private_repository_shows_only_in_its_channels(said, github, store, monkeypatch):
    for name in ("acme/vault", "acme/safe"):
        github.repository(name, private=True).seed(HISTORY)
        sync(store, github.client().tracker(name))
    monkeypatch.setenv("SLACK_PRIVATE_CHANNELS", "C7=Acme/Vault, C8=acme/*")
    monkeypatch.setenv("FEISHU_PRIVATE_CHANNELS", "C1=acme/*")

    def named(channel):
        reply = said(channel=channel)
        return [name for name in ("widgets", "vault", "safe") if f"acme/{name}#1" in reply]

    assert named("C1") == ["widgets"]
    assert named("C7") == ["widgets", "vault"]
    assert named("C8") == ["widgets", "vault", "safe"]
    assert said("acme/vault#1") == said("acme/nothing#1")


def test_a_wrong_channel_list_stops_the_start(chat, monkeypatch):
    monkeypatch.setenv("SLACK_PRIVATE_CHANNELS", "C7")
    with pytest.raises(WenguError, match="CHANNEL_ID=OWNER/REPO"):
        chat.restart()


@pytest.mark.parametrize("change", ["make_private", "remove"])
def test_a_repository_that_left_the_public_unannounced_is_not_shown(said, mirrored, change):
    getattr(mirrored, change)()
    assert said("acme/widgets#999") == said("acme/nothing#999")
    assert "acme/widgets" not in said()


def test_an_issue_that_was_deleted_unannounced_is_not_shown(said, mirrored):
    mirrored.delete(1)
    assert "widgets#1" not in said()


def test_the_repositorys_settings_apply_and_a_broken_file_does_not_stop_the_answer(
    chat, said, mirrored
):
    mirrored.write_settings("langauge: zh")
    assert "Similar threads" in said()
    mirrored.write_settings("language: zh")
    assert "相似的问题" in said()


def test_a_dry_run_sends_nothing(chat, outside, monkeypatch):
    monkeypatch.setenv("WENGU_DRY_RUN", "true")
    chat.restart()
    chat.client.post("/webhooks/slack", **slack(outside))
    chat.work()
    assert not outside.calls and not chat.queue.unfinished()


def test_a_question_that_waited_too_long_is_dropped(chat, outside):
    long_ago = datetime.now(UTC) - timedelta(hours=1)
    question = service.Question(
        service="slack", channel="C1", text="1", reply_to=outside.url + "/a", at=long_ago
    )
    service.ask(chat.queue, question)
    chat.work()
    assert not outside.calls and not chat.queue.unfinished()


PIGEON = """
from datetime import UTC, datetime
from flask import Blueprint, request
from webhooks.chat.service import Question, Service, ask

delivered = []

def routes(queue, environment):
    blueprint = Blueprint("pigeon", __name__)

    @blueprint.post("/pigeon")
    def receive():
        ask(queue, Question(service="pigeon", channel="", text=request.json, reply_to="1", at=datetime.now(UTC)))
        return ""

    return blueprint

SERVICE = Service(name="pigeon", routes=routes, send=lambda question, parts, _: delivered.extend(parts))
"""


def test_another_service_needs_one_file(chat, tmp_path, monkeypatch, request):
    (tmp_path / "pigeon.py").write_text(PIGEON)
    monkeypatch.setattr(package, "__path__", [*package.__path__, str(tmp_path)])
    service.services.cache_clear()
    request.addfinalizer(service.services.cache_clear)
    chat.restart()
    chat.client.post("/webhooks/pigeon", json=REPORT)
    chat.work()
    assert sys.modules.pop("webhooks.chat.pigeon").delivered[0].items[0].name == "acme/widgets#1"
