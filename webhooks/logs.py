"""Logs as one JSON object a line, which carry the delivery id and never a secret."""

import json
import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime

from corpus.text.secrets import redact

SECRET_NAME = re.compile(r"SECRET|TOKEN|PASSWORD|KEY$|_WEBHOOK$|^DATABASE_URL$")
# Shorter values would blank out ordinary words.
SHORTEST_SECRET = 6

_fields: ContextVar[Mapping[str, object]] = ContextVar("fields")


@contextmanager
def log_fields(**fields: object) -> Iterator[None]:
    """Add fields to every line that this thread logs meanwhile."""
    token = _fields.set({name: value for name, value in fields.items() if value is not None})
    try:
        yield
    finally:
        _fields.reset(token)


def without_secrets(text: str, environment: Mapping[str, str]) -> str:
    """Blank out the operator's own secrets, and whatever else looks like one."""
    for name, value in environment.items():
        if SECRET_NAME.search(name) and len(value) >= SHORTEST_SECRET:
            text = text.replace(value, f"[{name}]")
    return redact(text)


class JsonFormatter(logging.Formatter):
    def __init__(self, environment: Mapping[str, str]) -> None:
        super().__init__()
        self.secrets = {
            name: value for name, value in environment.items() if SECRET_NAME.search(name)
        }

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": without_secrets(super().format(record), self.secrets),
            **_fields.get({}),
        }
        return json.dumps(line)


def start_logging(environment: Mapping[str, str]) -> None:
    """Log Wengu's own activity, and other libraries' warnings, to standard error."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter(environment))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    for package in ("corpus", "index", "bot", "webhooks"):
        logging.getLogger(package).setLevel(logging.INFO)
