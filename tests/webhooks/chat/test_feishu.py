import hashlib
import json
import time

import pytest

from corpus.errors import WenguError
from tests.webhooks.chat.clients import FEISHU, REPORT, feishu, feishu_message, objects
from tests.webhooks.stories import CACHE_TITLE

PATH = "/webhooks/feishu"
CHALLENGE = {
    "type": "url_verification",
    "challenge": 'a"b',
    "token": FEISHU["FEISHU_VERIFICATION_TOKEN"],
}


@pytest.mark.filterwarnings("ignore")
def test_both_directions_agree_with_the_official_sdk(chat, outside):
    import lark_oapi as lark
    from lark_oapi.api.im.v1 import ReplyMessageRequest, ReplyMessageRequestBody

    event = feishu(feishu_message(f"@_user_1 /similar {REPORT}"))
    heard = []
    receiver = lark.EventDispatcherHandler.builder(
        FEISHU["FEISHU_ENCRYPT_KEY"], FEISHU["FEISHU_VERIFICATION_TOKEN"]
    )
    raw = lark.RawRequest()
    raw.uri, raw.body, raw.headers = PATH, event["data"], event["headers"]
    assert (
        receiver.register_p2_im_message_receive_v1(heard.append).build().do(raw).status_code == 200
    )

    assert chat.client.post(PATH, **event).status_code == 200
    assert not outside.calls
    chat.work()
    ours, [reply] = outside.calls.copy(), outside.replies

    sender = (
        lark.Client.builder()
        .app_id(FEISHU["FEISHU_APP_ID"])
        .app_secret(FEISHU["FEISHU_APP_SECRET"])
    )
    body = (
        ReplyMessageRequestBody.builder()
        .content(reply["content"])
        .msg_type("interactive")
        .uuid(reply["uuid"])
    )
    same = (
        ReplyMessageRequest.builder()
        .message_id(heard[0].event.message.message_id)
        .request_body(body.build())
    )
    assert sender.domain(outside.url).build().im.v1.message.reply(same.build()).success()
    assert outside.calls == ours * 2
    assert len(reply["uuid"]) <= 50


def test_the_card_shows_peoples_words_as_plain_text(chat, outside):
    lines = [
        [
            {"tag": "at", "user_id": "@_user_1"},
            {"tag": "text", "text": " /similar is:solved 导出地图的时候失败了"},
        ]
    ]
    lines.append([{"tag": "code_block", "text": REPORT}])
    chat.client.post(PATH, **feishu(feishu_message({"title": "", "content": lines})))
    chat.work()

    content = outside.replies[0]["content"]
    for words in ("已解决 · 报错相同", "/acme/widgets/issues/1", "prime --all", "<!channel>"):
        assert words in content
    assert "<at" not in content and "hunter22" not in content
    marked = [one["content"] for one in objects(json.loads(content)) if one.get("tag") == "lark_md"]
    assert marked[0] == "**相似的问题**" and not any("Export" in text for text in marked)


def test_the_challenge_is_returned_only_to_the_app(chat):
    assert chat.client.post(PATH, **feishu(CHALLENGE)).json == {"challenge": 'a"b'}
    assert chat.client.post(PATH, **feishu(CHALLENGE | {"token": "é"})).status_code == 401


def test_without_an_encrypt_key_the_token_alone_decides(chat, outside, monkeypatch):
    monkeypatch.delenv("FEISHU_ENCRYPT_KEY")
    chat.restart()
    assert chat.client.post(PATH, **feishu(CHALLENGE, key="")).json == {"challenge": 'a"b'}
    assert (
        chat.client.post(
            PATH, **feishu(feishu_message("/similar 1", token="x"), key="")
        ).status_code
        == 401
    )
    chat.client.post(PATH, **feishu(feishu_message("/similar 1"), key=""))
    assert len(chat.queue.unfinished()) == 1


def test_a_message_is_answered_once_under_any_event_id(chat, outside):
    message = feishu_message("/similar")
    for event_id in ("first", "first", "second"):
        message["header"]["event_id"] = event_id
        assert chat.client.post(PATH, **feishu(message)).status_code == 200
        chat.work()
    [reply] = outside.replies
    assert "用法" in reply["content"]


def test_forged_requests_get_one_and_the_same_refusal(chat):
    message = feishu_message("/similar 1")
    good = feishu(message)
    refused = [
        feishu(message, key="another"),
        feishu(message, key=""),
        feishu(feishu_message("/similar 1", token="another")),
        good | {"headers": {}},
        good | {"headers": good["headers"] | {"X-Lark-Signature": "é"}},
        good | {"headers": good["headers"] | {"X-Lark-Request-Timestamp": "9" * 400}},
        *(
            good | {"data": body}
            for body in (b"", b"[]", b"\xff", b'{"encrypt":"AAAA"}', b'{"encrypt":1}')
        ),
    ]
    answers = {(r.status_code, r.text) for r in (chat.client.post(PATH, **one) for one in refused)}
    assert [status for status, _ in answers] == [401]
    assert not chat.queue.unfinished()


@pytest.mark.parametrize("stamp", ["{seconds}", "{seconds}000", "2025-01-01 08:00:00 +0800 CST"])
def test_a_timestamp_may_have_any_form(chat, stamp):
    event = feishu(feishu_message("/similar 1"))
    stamp = stamp.format(seconds=int(time.time()))
    signed = stamp + event["headers"]["X-Lark-Request-Nonce"] + FEISHU["FEISHU_ENCRYPT_KEY"]
    event["headers"] |= {
        "X-Lark-Request-Timestamp": stamp,
        "X-Lark-Signature": hashlib.sha256(signed.encode() + event["data"]).hexdigest(),
    }
    assert chat.client.post(PATH, **event).status_code == 200
    assert len(chat.queue.unfinished()) == 1


@pytest.mark.parametrize(("age", "jobs"), [(15, 1), (400, 1), (3900, 0), (25_500, 0)])
def test_every_retry_is_acknowledged_but_a_late_one_is_not_answered(chat, age, jobs):
    event = feishu(feishu_message("/similar 1", age=age), age=age)
    assert [chat.client.post(PATH, **event).status_code for _ in range(2)] == [200, 200]
    assert len(chat.queue.unfinished()) == jobs


@pytest.mark.parametrize("refusals", [1, 2])
def test_after_the_content_audit_less_is_sent(chat, outside, caplog, refusals):
    outside.failures += [{"code": 230028, "msg": "The messages do NOT pass the audit."}] * refusals
    chat.client.post(PATH, **feishu(feishu_message(f"/similar {REPORT}")))
    chat.work()
    assert len(outside.replies) == refusals + 1
    content = outside.replies[-1]["content"]
    assert "/acme/widgets/issues/1" in content and "内容审核" in content
    assert "prime --all" not in content
    assert (CACHE_TITLE in content) == (refusals == 1)
    assert "content audit" in caplog.text and "secret" not in caplog.text
    assert not chat.queue.unfinished()


def test_other_messages_are_acknowledged_and_ignored(chat):
    ignored = [
        feishu_message("is there a /similar command?"),
        feishu_message("/similar 1", sender="app"),
        feishu_message("/similar 1", age=9 * 86400),
        feishu_message({"image_key": "img_1"}),
        feishu_message("/similar 1") | {"event": {"chat_id": "oc_1"}},
    ]
    assert {chat.client.post(PATH, **feishu(one)).status_code for one in ignored} == {200}
    assert not chat.queue.unfinished()


def test_a_refused_reply_is_sent_again_under_the_same_uuid(chat, outside, caplog):
    outside.failures += [{"code": 230020, "msg": "too fast"}, ("<html>", 502)]
    chat.client.post(PATH, **feishu(feishu_message("/similar 1")))
    chat.work()
    assert len(outside.replies) == 3
    assert len({reply["uuid"] for reply in outside.replies}) == 1
    assert "230020: too fast" in caplog.text


def test_half_a_configuration_stops_the_start(chat, monkeypatch):
    monkeypatch.delenv("FEISHU_VERIFICATION_TOKEN")
    with pytest.raises(WenguError, match="also set FEISHU_VERIFICATION_TOKEN"):
        chat.restart()
