"""Limit the Action's calls to a language model, though an event run's log of them is lost."""

import logging
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec import Struct, field

from bot.llm.calls import midnight
from bot.llm.edits import fingerprint
from bot.similar.grammar import find_command
from corpus.github import GitHubError, Tracker
from corpus.store import Store
from corpus.thread import new_thread

log = logging.getLogger(__name__)


class _Before(Struct):
    text: str | None = field(name="from", default=None)


class _Issue(Struct):
    title: str = ""
    body: str | None = None


class _Changes(Struct):
    title: _Before | None = None
    body: _Before | None = None


class _Edit(Struct):
    issue: _Issue
    changes: _Changes = field(default_factory=_Changes)


def is_trivial_edit(environment: Mapping[str, str]) -> bool:
    """Tell whether the event, which is an edit of an issue, cannot change the answer to it."""
    edit = msgspec.json.decode(Path(environment["GITHUB_EVENT_PATH"]).read_bytes(), type=_Edit)
    issue, changes, now = edit.issue, edit.changes, datetime.now(UTC)
    title = changes.title.text if changes.title else issue.title
    body = changes.body.text if changes.body else issue.body
    before = new_thread(title=title or "", body=body or "", created_at=now)
    after = new_thread(title=issue.title, body=issue.body or "", created_at=now)
    known = bool(changes.title or changes.body)
    return known and fingerprint(before).is_like(fingerprint(after))


def earlier_runs(store: Store, tracker: Tracker, environment: Mapping[str, str]) -> int:
    """Return how many of today's runs before this one may have called the model."""
    since = midnight(tracker.now())
    recent = store.numbers(tracker.repository_id, holding=[f'_at":"{since:%Y-%m-%d}T'])
    issues = commands = 0
    for thread in store.threads(tracker.repository_id, recent):
        issues += sum(at >= since for at in (thread.created_at, thread.edited_at) if at)
        today = (one for one in thread.comments if one.created_at >= since and not one.automatic)
        commands += sum(find_command(one.body) is not None for one in today)
    # The tracker shows only an issue's last edit, and nothing of a deleted issue.
    if workflow := environment.get("GITHUB_WORKFLOW_REF", "").partition("@")[0].rpartition("/")[2]:
        try:
            issues = max(issues, tracker.runs_since(workflow, "issues", since))
        except GitHubError:
            log.warning("To count every edit against the cap, give the workflow `actions: read`.")
    return max(issues + commands - 1, 0)
