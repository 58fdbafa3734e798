"""Slack: a slash command through Bolt, answered in Block Kit to the asker alone."""

import html
import logging
import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime

from flask import Blueprint, Response, abort, request

from bot.render.plain import Part
from corpus.errors import WenguError
from webhooks.chat.service import Environment, Question, Service, ask, post_json
from webhooks.queue.table import Queue

MOST_BLOCKS = 50
LONGEST_TEXT = 3000

_LINK = re.compile(r"<(https?://[^\s<>|]+)(?:\|[^<>]*)?>")
_STAMP_AND_SIGNATURE = re.compile(r"[0-9]{1,12} v0=[0-9a-f]{64}")

log = logging.getLogger(__name__)
# Below this level Bolt logs whole requests, reply address included.
_bolt_log = logging.getLogger(f"{__name__}.bolt")
_bolt_log.setLevel(logging.ERROR)


def routes(queue: Queue, environment: Environment) -> Blueprint | None:
    if not (secret := environment.get("SLACK_SIGNING_SECRET", "").strip()):
        return None
    from slack_bolt import App
    from slack_bolt.adapter.flask import SlackRequestHandler
    from slack_bolt.authorization import AuthorizeResult

    # A command needs no token, and the listener runs in the request, so that its job is stored
    # before the acknowledgement.
    app = App(
        name="wengu",
        signing_secret=secret,
        authorize=lambda: AuthorizeResult(enterprise_id=None, team_id=None),
        token_verification_enabled=False,
        process_before_response=True,
        logger=_bolt_log,
    )

    @app.command(re.compile(".+"))  # The workspace may have given it another name.
    def similar(command: dict[str, str], ack: Callable[..., object]) -> None:
        if not command.get("response_url"):
            ack("The command came with no address to reply to.")
            return
        question = Question(
            service="slack",
            channel=command.get("channel_id", ""),
            text=_unescape(command.get("text", "")),
            reply_to=command["response_url"],
            at=datetime.now(UTC),
        )
        ask(queue, question)
        ack()

    handler = SlackRequestHandler(app)
    blueprint = Blueprint("slack", __name__)

    @blueprint.post("/slack")
    def receive() -> Response:
        # Bolt parses before it verifies, and treats a malformed header as an internal error.
        names = ("X-Slack-Request-Timestamp", "X-Slack-Signature")
        signed = _STAMP_AND_SIGNATURE.fullmatch(" ".join(request.headers.get(n, "") for n in names))
        if not signed and not request.get_data().startswith(b"ssl_check=1"):
            abort(401, "The request is not signed.")
        try:
            response = handler.handle(request)
        except (ValueError, TypeError, AttributeError, RecursionError):
            abort(400, "This is not a Slack command.")
        if response.status_code == 401:
            log.warning("Refused a request that is stale, or not signed by SLACK_SIGNING_SECRET.")
        return response

    return blueprint


def send(question: Question, parts: list[Part], _environment: Environment) -> None:
    _post(question.reply_to, parts, response_type="ephemeral")


def notify(url: str, parts: list[Part], _environment: Environment) -> None:
    _post(url, parts)


def _post(url: str, parts: list[Part], **more: str) -> None:
    message = more | {
        "text": _escape(parts[0].heading or parts[0].text),
        "blocks": [block for part in parts for block in _blocks(part)][:MOST_BLOCKS],
    }
    status = post_json("Slack", url, message).status_code
    if status == 429 or status >= 500:
        raise WenguError(f"Slack did not take the message ({status}).")
    if status != 200:
        log.warning("Slack refused the reply (%d).", status)


def _blocks(part: Part) -> Iterator[dict[str, object]]:
    """People's words go only into plain text, as mrkdwn cannot escape its own marks."""
    if part.heading:
        yield {"type": "section", "text": _marked(f"*{part.heading}*")}
    if part.text:
        yield {"type": "section", "text": _plain(part.text)}
    for item in part.items:
        link = _marked(f"<{item.url}|{item.name}>")
        yield {"type": "section", "text": _plain(f"{item.icon} {item.title}")}
        yield {"type": "context", "elements": [link, _plain(item.note)]}
        for label, text in item.answers:
            yield {"type": "section", "text": _plain(f"{label} {text}".lstrip())}


def _marked(text: str) -> dict[str, object]:
    return {"type": "mrkdwn", "text": text, "verbatim": True}


def _plain(text: str) -> dict[str, object]:
    return {"type": "plain_text", "text": _escape(text)[:LONGEST_TEXT], "emoji": False}


def _escape(text: str) -> str:
    return html.escape(text, quote=False)


def _unescape(text: str) -> str:
    return _LINK.sub(r"\1", text).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


SERVICE = Service(name="slack", routes=routes, send=send, notify=notify)
