"""What the web process takes and refuses."""

import json
import logging
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.github.events import WEBHOOK_SECRET, Webhook
from webhooks.app import MAX_BODY_BYTES, create_app
from webhooks.github import is_signed
from webhooks.logs import JsonFormatter, log_fields
from webhooks.queue.table import Queue

ISSUE = {
    "number": 7,
    "created_at": "2025-01-01T00:00:00Z",
    "title": "私密的标题",
    "body": "Private words",
}
OPENED = {"action": "opened", "issue": ISSUE, "repository": {"id": 1, "full_name": "acme/widgets"}}


@pytest.fixture
def queue(store):
    return Queue(store)


@pytest.fixture
def post(queue):
    client = create_app(queue, {"GITHUB_WEBHOOK_SECRET": WEBHOOK_SECRET}).test_client()

    def send(event, **headers):
        return client.post(
            "/webhooks/github", data=event.body, headers=event.headers | headers
        ).status_code

    return send


@pytest.mark.parametrize("form_encoded", [False, True])
def test_a_delivery_is_stored_once_and_without_its_text(post, queue, form_encoded):
    event = Webhook("issues", OPENED, form_encoded=form_encoded)
    assert [post(event), post(event)] == [202, 202]
    [job] = queue.unfinished()
    assert (job.subject, job.delivery) == ("1#7", event.guid)
    assert "Private words" not in job.payload


def test_deliveries_that_share_an_id_are_told_apart_by_their_content(post, queue):
    for action in ("opened", "edited"):
        post(Webhook("issues", OPENED | {"action": action}, guid="1700000000000"))
    assert len(queue.unfinished()) == 2


@pytest.mark.parametrize("signature", ["", "sha256=", "sha256=é", "sha1=abc"])
def test_a_bad_signature_is_refused(post, queue, signature):
    assert post(Webhook("issues", OPENED), **{"X-Hub-Signature-256": signature}) == 401
    assert post(Webhook("issues", OPENED, secret="another")) == 401
    assert queue.unfinished() == []


@given(st.binary(), st.text(st.characters(max_codepoint=255)))
def test_no_header_upsets_the_check(body, signature):
    assert not is_signed(body, signature, b"secret")


@pytest.mark.parametrize(
    ("name", "payload", "status"),
    [
        ("push", OPENED, 200),
        ("ping", {"zen": "Hello"}, 200),
        ("issue_comment", OPENED | {"issue": ISSUE | {"pull_request": {}}}, 200),
        ("issues", [], 400),
        ("issues", OPENED | {"issue": ISSUE | {"number": 2**70}}, 400),
        ("issues", OPENED | {"padding": "x" * MAX_BODY_BYTES}, 413),
    ],
)
def test_what_is_not_queued(post, queue, name, payload, status):
    assert (post(Webhook(name, payload)), queue.unfinished()) == (status, [])


def test_a_delivery_that_cannot_be_stored_is_not_acknowledged(post, queue):
    with queue.database.writing() as connection:
        connection.exec_driver_sql("DROP TABLE jobs")
    assert post(Webhook("issues", OPENED)) == 503


def test_a_long_write_to_the_store_holds_up_no_delivery(post, store):
    with store.writing():
        assert post(Webhook("issues", OPENED)) == 202


def test_a_log_line_is_json_with_the_delivery_and_no_secret():
    formatter = JsonFormatter(os.environ | {"FEISHU_ENCRYPT_KEY": "plain words"})
    record = logging.makeLogRecord(
        {"msg": "plain words\n\x1b[31m" + " ghp_" + "a1B2" * 9, "levelname": "INFO"}
    )
    with log_fields(delivery="abc"):
        line = formatter.format(record)
    assert line.isprintable()
    assert json.loads(line)["delivery"] == "abc"
    assert "plain words" not in line
    assert "a1B2" not in line
