"""Feishu and Lark: `/similar` in a message, answered with a card."""

import base64
import hashlib
import hmac
import logging
import re
import time
from base64 import b64encode
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Annotated
from urllib.parse import quote

import msgspec
from cryptography.hazmat.primitives import ciphers, padding
from flask import Blueprint, abort, request
from msgspec import Meta, Struct

from bot.render.markdown import JOINER
from bot.render.plain import Item, Part
from corpus.errors import WenguError
from corpus.text.prose import Language
from corpus.thread import SIMILAR_COMMAND
from webhooks.chat.service import PATIENCE, Environment, Question, Service, ask, post_json
from webhooks.queue.table import Queue

FEISHU_URL = "https://open.feishu.cn"
REQUIRED = ("FEISHU_APP_ID", "FEISHU_APP_SECRET", "FEISHU_VERIFICATION_TOKEN")
# The code of a message that Feishu's content audit refused, as for a phone number.
AUDIT_FAILED = 230028
WITHHELD = (
    "部分内容未通过飞书的内容审核，已省略。Feishu's content audit refused the rest of this reply."
)

log = logging.getLogger(__name__)


class _Audited(WenguError):
    """Feishu will never take this content, so sending it again is of no use."""


class _Header(Struct):
    event_type: str = ""
    token: str = ""


class _Sender(Struct):
    sender_type: str = ""


class _Message(Struct):
    message_id: str
    chat_id: str
    create_time: Annotated[str, Meta(pattern=r"^[0-9]{1,13}$")]
    content: str


class _Received(Struct):
    sender: _Sender
    message: _Message


class _Envelope(Struct):
    """An event, or the challenge with which Feishu verifies the webhook's URL."""

    encrypt: str = ""
    type: str = ""
    challenge: str = ""
    token: str = ""
    header: _Header | None = None
    event: msgspec.Raw = msgspec.Raw(b"null")


class _Content(Struct):
    """A plain message has `text`; a rich one has lines of pieces."""

    text: str = ""
    content: list[list["_Piece"]] = []


class _Piece(Struct):
    text: str = ""


class _Answer(Struct):
    code: int
    msg: str = ""
    tenant_access_token: str = ""


def routes(queue: Queue, environment: Environment) -> Blueprint | None:
    key = environment.get("FEISHU_ENCRYPT_KEY", "").strip()
    unset = [name for name in REQUIRED if not environment.get(name, "").strip()]
    if len(unset) == len(REQUIRED) and not key:
        return None
    if unset:
        raise WenguError(f"To answer in Feishu, also set {' and '.join(unset)}.")
    token = environment["FEISHU_VERIFICATION_TOKEN"].strip()
    blueprint = Blueprint("feishu", __name__)

    @blueprint.post("/feishu")
    def receive() -> dict[str, str]:
        # Every failure gets the same answer, so that none tells anything about the key.
        if not (envelope := _verified(request.get_data(), key, token)):
            log.warning(
                "Refused a request; check FEISHU_VERIFICATION_TOKEN and FEISHU_ENCRYPT_KEY."
            )
            abort(401, "The request is not from this Feishu app.")
        if envelope.type == "url_verification":
            return {"challenge": envelope.challenge}
        # The queue drops a replay only while it remembers the id, so old messages are ignored.
        if (question := _question(envelope)) and abs(datetime.now(UTC) - question.at) < PATIENCE:
            ask(queue, question)
        return {}

    return blueprint


def _verified(body: bytes, key: str, token: str) -> _Envelope | None:
    try:
        envelope = msgspec.json.decode(body, type=_Envelope)
        if key:
            envelope = msgspec.json.decode(_decrypt(envelope.encrypt, key), type=_Envelope)
            # Feishu signs every request except the challenge.
            if envelope.type != "url_verification" and not _signed(body, key):
                return None
    except (ValueError, RecursionError, msgspec.DecodeError):
        return None
    given = envelope.header.token if envelope.header else envelope.token
    return envelope if hmac.compare_digest(given.encode(), token.encode()) else None


def _decrypt(encrypted: str, key: str) -> bytes:
    data = base64.b64decode(encrypted)
    algorithm = ciphers.algorithms.AES(hashlib.sha256(key.encode()).digest())
    decryptor = ciphers.Cipher(algorithm, ciphers.modes.CBC(data[:16])).decryptor()
    unpadder = padding.PKCS7(128).unpadder()
    return unpadder.update(decryptor.update(data[16:]) + decryptor.finalize()) + unpadder.finalize()


def _signed(body: bytes, key: str) -> bool:
    # The stamp is opaque, as in Feishu's SDK: neither its unit nor its value on a retry is
    # promised. Replays are bounded by the message's own time, which is signed too.
    stamp, nonce, signature = (
        request.headers.get(f"X-Lark-{name}", "")
        for name in ("Request-Timestamp", "Request-Nonce", "Signature")
    )
    expected = hashlib.sha256(f"{stamp}{nonce}{key}".encode() + body).hexdigest()
    return hmac.compare_digest(expected.encode(), signature.encode())


def _question(envelope: _Envelope) -> Question | None:
    if not envelope.header or envelope.header.event_type != "im.message.receive_v1":
        return None
    try:
        received = msgspec.json.decode(envelope.event, type=_Received)
        content = msgspec.json.decode(received.message.content, type=_Content)
    except (msgspec.DecodeError, RecursionError):
        return None
    lines = ("".join(piece.text for piece in line) for line in content.content)
    text = re.sub(r"@_user_\d+", "", content.text or "\n".join(lines)).strip()
    command = SIMILAR_COMMAND.match(text)
    if not command or received.sender.sender_type != "user":
        return None
    return Question(
        service="feishu",
        channel=received.message.chat_id,
        text=text[command.end() :],
        reply_to=received.message.message_id,
        at=datetime.fromtimestamp(int(received.message.create_time) / 1000, UTC),
    )


def send(question: Question, parts: list[Part], environment: Environment) -> None:
    api = f"{_api_url(environment)}/open-apis"
    app = {
        "app_id": environment.get("FEISHU_APP_ID", "").strip(),
        "app_secret": environment.get("FEISHU_APP_SECRET", "").strip(),
    }
    # Feishu returns the same token until it nearly expires, so it needs no cache here.
    token = _call(f"{api}/auth/v3/tenant_access_token/internal", app).tenant_access_token
    url = f"{api}/im/v1/messages/{quote(question.reply_to, safe='')}/reply"

    def reply(elements: list[dict[str, object]]) -> None:
        content = msgspec.json.encode({"elements": elements}).decode()
        # The uuid makes sending again safe.
        _call(url, {"content": content, "msg_type": "interactive", "uuid": question.id}, token)

    # The audit does not say what it disliked, so leave out the quotes, and then the titles too.
    items = [item for part in parts for item in part.items]
    withheld: dict[str, object] = {"tag": "note", "elements": [_plain(WITHHELD)]}
    try:
        reply([element for part in parts for element in _elements(part)])
    except _Audited:
        log.warning("Feishu's content audit refused a reply, so a shorter one is sent.")
        try:
            reply([*(_link(item, item.title) for item in items), withheld])
        except _Audited:
            reply([*(_link(item, item.name) for item in items), withheld])


def notify(url: str, parts: list[Part], environment: Environment) -> None:
    """Post to a group's custom bot, signed if it has a secret."""
    elements = [element for part in parts for element in _elements(part)]
    message: dict[str, object] = {"msg_type": "interactive", "card": {"elements": elements}}
    if secret := environment.get("FEISHU_TRIAGE_SECRET", "").strip():
        stamp = str(int(time.time()))
        signature = hmac.digest(f"{stamp}\n{secret}".encode(), b"", "sha256")
        message |= {"timestamp": stamp, "sign": b64encode(signature).decode()}
    _call(url, message)


def _call(url: str, body: object, token: str = "") -> _Answer:
    response = post_json("Feishu", url, body, token)
    try:
        answer = msgspec.json.decode(response.content, type=_Answer)
    except msgspec.DecodeError:
        answer = _Answer(response.status_code, "not an answer of its API")
    if answer.code == AUDIT_FAILED:
        raise _Audited(f"Feishu's content audit refused the reply ({answer.code}).")
    if answer.code:
        raise WenguError(
            f"Feishu refused the call ({answer.code}: {answer.msg[:200]}); "
            "check the app's id, secret and permissions."
        )
    return answer


def _elements(part: Part) -> Iterator[dict[str, object]]:
    """People's words go only into plain text, where no markup is read."""
    if part.heading:
        yield {"tag": "div", "text": {"tag": "lark_md", "content": f"**{part.heading}**"}}
    if part.text:
        yield {"tag": "div", "text": _plain(part.text)}
    for item in part.items:
        yield _link(item, item.title)
        yield {"tag": "note", "elements": [_plain(item.note)]}
        for label, text in item.answers:
            yield {"tag": "div", "text": _plain(f"{label} {text}".lstrip())}


def _link(item: Item, title: str) -> dict[str, object]:
    button = {"tag": "button", "type": "default", "text": _plain(item.name), "url": item.url}
    return {"tag": "div", "text": _plain(f"{item.icon} {title}"), "extra": button}


def _plain(text: str) -> dict[str, str]:
    return {"tag": "plain_text", "content": re.sub(r"(?i)<(?=\s*at\b)", f"<{JOINER}", text)}


def _api_url(environment: Environment) -> str:
    return environment.get("FEISHU_API_URL", "").strip().rstrip("/") or FEISHU_URL


def _language(environment: Environment) -> Language | None:
    return None if "larksuite" in _api_url(environment) else "zh"


SERVICE = Service(name="feishu", routes=routes, send=send, language=_language, notify=notify)
