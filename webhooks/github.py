"""GitHub's deliveries: check the signature, store the ids, and acknowledge."""

import hashlib
import hmac
import logging
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Annotated

import msgspec
from flask import Blueprint, abort, request
from msgspec import Meta, Struct

from corpus.errors import WenguError
from webhooks.config import read_config
from webhooks.jobs import payloads
from webhooks.jobs.payloads import INSTALLATION, IssueEvent, RepositoryRef
from webhooks.logs import log_fields
from webhooks.queue.table import Queue, Task

ISSUE_EVENTS = ("issues", "issue_comment")
REPOSITORY_EVENTS = ("ping", "repository", "public", "installation", "installation_repositories")
LOSSES = ("deleted", "removed")

Id = Annotated[int, Meta(gt=0, le=2**63 - 1)]

log = logging.getLogger(__name__)


class _Identified(Struct, frozen=True):
    id: Id


class _Repository(Struct, frozen=True):
    id: Id
    full_name: str
    private: bool = True
    archived: bool | None = None


class _Issue(Struct, frozen=True):
    number: Id
    created_at: Annotated[datetime, Meta(tz=True)]
    pull_request: object = None


class _Changes(Struct, frozen=True):
    old_issue: object = None


class Payload(Struct, frozen=True):
    """The few fields of a delivery that are read. They include no issue or comment text."""

    action: str = ""
    installation: _Identified | None = None
    repository: _Repository | None = None
    repositories: tuple[_Repository, ...] | None = None
    repositories_added: tuple[_Repository, ...] = ()
    repositories_removed: tuple[_Repository, ...] = ()
    issue: _Issue | None = None
    comment: _Identified | None = None
    changes: _Changes | None = None


def webhook_secret(environment: Mapping[str, str]) -> bytes:
    if secret := environment.get("GITHUB_WEBHOOK_SECRET", "").strip():
        return secret.encode()
    raise WenguError(
        "Set GITHUB_WEBHOOK_SECRET to the webhook's secret; without it anyone could pose as GitHub."
    )


def routes(queue: Queue, environment: Mapping[str, str]) -> Blueprint:
    secret = webhook_secret(environment)
    config = read_config(environment)
    blueprint = Blueprint("github", __name__)

    @blueprint.post("/github")
    def receive() -> tuple[str, int]:
        body = request.get_data()  # Before the form is parsed, which would use it up.
        event = request.headers.get("X-GitHub-Event", "")
        delivery = request.headers.get("X-GitHub-Delivery", "")[:64]
        with log_fields(delivery=delivery):
            if not is_signed(body, request.headers.get("X-Hub-Signature-256", ""), secret):
                log.warning("Refused a delivery with a wrong signature.")
                abort(
                    401, "The signature is wrong; give the webhook GITHUB_WEBHOOK_SECRET's value."
                )
            if event not in ISSUE_EVENTS + REPOSITORY_EVENTS:
                return "ignored\n", 200
            payload = _payload(body)
            repository = payload.repository
            # Repository events always pass, so that a transfer to another owner erases our copy.
            if event in ISSUE_EVENTS and repository and config.rules_out(repository.full_name):
                log.warning("Refused %s: see WENGU_ALLOWED_OWNERS.", repository.full_name)
                abort(403, "This server does not serve that owner.")
            now = datetime.now(UTC)
            tasks = tasks_for(event, payload, delivery or hashlib.sha256(body).hexdigest(), now)
            queue.add(tasks, now)
            log.info("Took %s %s as %d job(s).", event, payload.action, len(tasks))
            return ("queued\n", 202) if tasks else ("ignored\n", 200)

    return blueprint


def is_signed(body: bytes, signature: str, secret: bytes) -> bool:
    expected = "sha256=" + hmac.new(secret, body, "sha256").hexdigest()
    return hmac.compare_digest(expected.encode(), signature.encode())


def tasks_for(event: str, payload: Payload, delivery: str, now: datetime) -> list[Task]:
    """Return the tasks for an event. They name what changed; the job reads it from GitHub."""

    def seen(repository: _Repository) -> RepositoryRef:
        return RepositoryRef(
            id=repository.id,
            name=repository.full_name,
            private=repository.private,
            installation_id=payload.installation.id if payload.installation else None,
            at=now,
            archived=repository.archived,
        )

    if event in REPOSITORY_EVENTS:
        named = [
            payload.repository,
            *(payload.repositories or ()),
            *payload.repositories_added,
            *payload.repositories_removed,
        ]
        tasks = [payloads.repository_task(seen(one), delivery) for one in named if one]
        if event.startswith("installation") and payload.installation and payload.action in LOSSES:
            # GitHub does not always list the repositories that were lost.
            lost = payload.installation.id
            tasks.append(Task(kind=INSTALLATION, key=delivery, payload=lost, delivery=delivery))
        return tasks
    issue = payload.issue
    if not issue or not payload.repository or issue.pull_request is not None:
        return []
    opened = (event, payload.action) == ("issues", "opened")
    moved_here = opened and bool(payload.changes and payload.changes.old_issue)
    change = IssueEvent(
        repository=seen(payload.repository),
        number=issue.number,
        opened_at=issue.created_at if opened and not moved_here else None,
        moved_here=moved_here,
        edited=(event, payload.action) == ("issues", "edited"),
        comment_id=payload.comment.id if payload.comment and payload.action == "created" else None,
    )
    return [payloads.issue_task(change, delivery)]


def _payload(body: bytes) -> Payload:
    # Form encoding is detected from the body, as the Content-Type header is not signed.
    document = request.form.get("payload", "") if body.startswith(b"payload=") else body
    try:
        return msgspec.json.decode(document, type=Payload)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        abort(400, f"This is not a GitHub event: {error}.")
