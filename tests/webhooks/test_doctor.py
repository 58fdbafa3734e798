"""`wengu doctor` finds each fault, and says how to mend it."""

from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner

from corpus.sync import Cursor, sync
from tests.github import graph
from tests.threads import START, issue
from webhooks.queue.table import Queue
from wengu.cli import main


@pytest.fixture
def healthy(github_app, widgets, index):
    widgets.seed([issue(1, "Crash")])
    sync(index.store, github_app.client().tracker(widgets.name))
    index.catch_up(widgets.id)
    github_app.webhook_url = "https://wengu.example.com/webhooks/github"
    github_app.attempts.append((github_app.queue("ping", None), START, 200))
    Queue(index.store).report_worker("one", datetime.now(UTC) + timedelta(hours=1))
    return github_app


def complaints():
    result = CliRunner().invoke(main, ["doctor"], catch_exceptions=False)
    lines = [line for line in result.stdout.splitlines() if not line.startswith("ok")]
    assert result.exit_code == any(line.startswith("fault") for line in lines)
    return "\n".join(lines)


def test_a_healthy_installation(healthy):
    assert complaints() == ""
    assert healthy.writes == []


def test_every_fault_of_a_bare_machine_is_listed(monkeypatch, tmp_path):
    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{tmp_path}/missing/wengu.db")
    monkeypatch.setenv("WENGU_DRY_RUN", "perhaps")
    said = complaints()
    for name in ("WENGU_DRY_RUN", "GITHUB_TOKEN", "GITHUB_WEBHOOK_SECRET", "DATABASE_URL"):
        assert name in said


def test_a_missing_permission(healthy):
    healthy.permissions["issues"] = "read"
    assert "lacks issues: write" in complaints()


@pytest.mark.parametrize(
    ("status", "remedy"), [(401, "GITHUB_WEBHOOK_SECRET"), (403, "ALLOWED_OWNERS"), (0, "leads to")]
)
def test_a_failed_delivery(healthy, status, remedy):
    healthy.attempts.append((healthy.queue("ping", None), START, status))
    assert remedy in complaints()


def test_deliveries_that_failed_before_the_server_could_run_are_no_fault(healthy):
    healthy.attempts.clear()
    healthy.miss([healthy.queue("ping", None), healthy.announce_installation()])
    assert complaints().startswith("warning")
    healthy.miss([healthy.queue("issues", "opened")])
    assert complaints().startswith("fault")


def test_issues_that_are_switched_off_are_no_fault(healthy):
    healthy.repository("acme/fork").configure("edited", {"has_issues": False})
    healthy.requests.clear()
    assert complaints() == ""
    assert not any("fork" in str(request.body) for request in healthy.requests)


def test_an_issue_that_github_cannot_serve(healthy, widgets, store):
    widgets.overrides[widgets.open("Hang")]["body"] = graph.BROKEN
    sync(store, healthy.client().tracker(widgets.name))
    assert complaints().startswith("warning")
    assert "cannot serve: 1 (#2)" in complaints()


def test_a_wrong_webhook_address(healthy):
    healthy.webhook_url = "https://wengu.example.com"
    assert "plus /webhooks/github" in complaints()


def test_broken_and_unreadable_settings(healthy, widgets):
    widgets.write_settings("dry-rnu: true")
    healthy.repository("acme/secret", private=True)
    del healthy.permissions["single_file"]
    said = complaints()
    assert "unknown key `dry-rnu`" in said
    assert "acme/secret cannot be read" in said


def test_an_index_that_is_behind(healthy, widgets, store):
    store.save_threads(widgets.id, [issue(2, "Hang")])
    assert "waiting to be indexed: 1" in complaints()
    store.set_note(widgets.id, "sync", Cursor(synced_at=START))
    assert "last sync was at 2025-01-01" in complaints()


def test_a_token_whose_account_lacks_write(github, widgets, store):
    sync(store, github.client().tracker(widgets.name))
    widgets.roles["wengu-user"] = "triage"
    assert "Write role" in complaints()
    widgets.roles["wengu-user"] = "write"
    assert "fault" not in complaints()
