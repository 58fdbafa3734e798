"""`wengu sweep`: warn and close inactive issues, or say what that would do."""

import os
from collections.abc import Iterable
from datetime import UTC, datetime

import click

from bot.assistant import Assistant
from bot.inactivity import Decision, waiting_on_maintainers
from bot.inactivity.plan import plan
from bot.inactivity.sweep import summary, sweep, why_only_report
from bot.settings.schema import Settings
from corpus.github import GitHub
from corpus.github.client import has_credentials
from corpus.store import Store
from corpus.thread import Repository
from webhooks.config import read_config
from wengu.commands.sync import mirror
from wengu.options import repo_option, settings_option
from wengu.terminal import printable
from wengu.wiring import open_index, open_store, stored_repository


@click.command("sweep")
@repo_option
@click.option("--dry-run", is_flag=True, help="Change nothing, and print every decision.")
@settings_option
def command(repo: str | None, dry_run: bool, settings: Settings | None) -> None:
    """Warn and close inactive issues, and list those that wait on the maintainers.

    Only reports until .github/wengu.yml has the line `inactive: {close: true}`, and always
    with --settings.
    """
    store = open_store()
    repository = stored_repository(store, repo)
    if repository.imported or not has_credentials():
        _report(store, repository, settings or Settings(), login=None, everything=dry_run)
        lack = "it was imported, not synced" if repository.imported else "GITHUB_TOKEN is not set"
        click.echo(f"Nothing was changed, and {repository.name} was not read afresh: {lack}.")
        return
    github, muted = GitHub.from_environment(), dry_run or read_config(os.environ).dry_run
    assistant = Assistant(open_index(store), github.server_url, dry_run=muted or bool(settings))
    tracker = github.tracker(repository)
    repository = mirror(store, tracker).repository
    settings = settings or assistant.settings(tracker, repository)
    if reason := why_only_report(assistant, settings):
        _report(store, repository, settings, login=tracker.login, everything=dry_run)
        click.echo(f"Nothing was changed: {reason}.")
    else:
        _show(sweep(assistant, tracker, repository), everything=False, mood="")


def _report(
    store: Store, repository: Repository, settings: Settings, *, login: str | None, everything: bool
) -> None:
    planned = plan(store, repository, settings.inactive, datetime.now(UTC), login=login)
    _show(planned.within_cap(), everything=everything, mood="would ")


def _show(decisions: Iterable[Decision], *, everything: bool, mood: str) -> None:
    seen = []
    for decision in decisions:
        seen.append(decision)
        if decision.act or everything:
            verb = mood + decision.act if decision.act else "leave"
            click.echo(f"{verb:<12} {_name(decision)} ({decision.reason})")
    if waiting := waiting_on_maintainers(seen):
        click.echo("\nWaiting on the maintainers, longest first:")
    now = datetime.now(UTC)
    for decision in waiting:
        click.echo(f"{(now - decision.waiting_since).days:>7,} days {_name(decision)}")
    click.echo(f"\n{summary(seen)}")


def _name(decision: Decision) -> str:
    return f"#{decision.number} {printable(' '.join(decision.title.split()))}"
