"""What a chat service provides, and the parts that all of them share."""

import hashlib
import pkgutil
from collections.abc import Callable, Mapping
from datetime import UTC, datetime, timedelta
from fnmatch import fnmatchcase
from functools import cache
from importlib import import_module

import msgspec
import requests
from flask import Blueprint
from msgspec import Struct

from bot.render.plain import Part
from corpus.errors import WenguError
from corpus.text.prose import Language
from corpus.thread import Repository
from webhooks import chat
from webhooks.queue.table import Queue, Task

JOB = "chat"
# Slack's reply address lasts half an hour, and nobody waits longer.
PATIENCE = timedelta(minutes=25)
TIMEOUT_SECONDS = 10

Environment = Mapping[str, str]


class Question(Struct, frozen=True, kw_only=True):
    """`text` follows the command. `reply_to` is unique to the question, and may be a secret."""

    service: str
    channel: str
    text: str
    reply_to: str
    at: datetime

    @property
    def id(self) -> str:
        return hashlib.sha256(f"{self.service} {self.reply_to}".encode()).hexdigest()[:40]


class Service(Struct, frozen=True, kw_only=True):
    """A chat service.

    `routes` returns None until it is configured; its views pass questions to `ask`. `send` may
    be called again after it raises. `language` is used when the question's own is unclear.
    """

    name: str
    routes: Callable[[Queue, Environment], Blueprint | None]
    send: Callable[[Question, list[Part], Environment], None]
    language: Callable[[Environment], Language | None] = lambda _environment: None
    # Posts a message to an incoming webhook's address.
    notify: Callable[[str, list[Part], Environment], None] | None = None

    def shows(self, repository: Repository, channel: str, environment: Environment) -> bool:
        """Tell whether a repository may be searched from a channel."""
        return not repository.private or any(
            listed == channel and fnmatchcase(repository.name.lower(), pattern.lower())
            for listed, pattern in self.private_channels(environment)
        )

    def private_channels(self, environment: Environment) -> list[list[str]]:
        variable = f"{self.name.upper()}_PRIVATE_CHANNELS"
        items = environment.get(variable, "").replace(",", " ").split()
        pairs = [item.split("=") for item in items]
        if any(len(pair) != 2 or not pair[0] or "/" not in pair[1] for pair in pairs):
            raise WenguError(f"Write {variable} as CHANNEL_ID=OWNER/REPO pairs, parted by commas.")
        return pairs


@cache
def services() -> dict[str, Service]:
    names = (module.name for module in pkgutil.iter_modules(chat.__path__))
    found = (getattr(import_module(f"{chat.__name__}.{name}"), "SERVICE", None) for name in names)
    return {service.name: service for service in found if service}


def routes(queue: Queue, environment: Environment) -> Blueprint:
    """Return the routes of every service that is configured."""
    joined = Blueprint("chat", __name__)
    for service in services().values():
        if blueprint := service.routes(queue, environment):
            service.private_channels(environment)  # Fail at start-up if it is malformed.
            joined.register_blueprint(blueprint)
    return joined


def ask(queue: Queue, question: Question) -> None:
    """Queue a question. A retry or a replay of an earlier one is dropped."""
    task = Task(kind=JOB, key=f"{JOB} {question.id}", payload=question, delivery=question.id[:12])
    queue.add([task], datetime.now(UTC))


def post_json(service: str, url: str, body: object, token: str = "") -> requests.Response:
    """Post without retrying. An error leaves out the URL, which may be a secret."""
    headers = {"Content-Type": "application/json; charset=utf-8"}
    if token:
        headers["Authorization"] = f"Bearer {token}"
    try:
        return requests.post(
            url,
            data=msgspec.json.encode(body),
            headers=headers,
            timeout=TIMEOUT_SECONDS,
            allow_redirects=False,
        )
    except requests.RequestException as error:
        cause = type(error).__name__
        raise WenguError(f"{service} could not be reached ({cause}); check the network.") from None
