import os
from collections.abc import Iterable
from datetime import UTC, datetime

import click

from bot.assistant import Assistant
from bot.inactivity.decision import Decision, waiting_on_maintainers
from bot.inactivity.plan import stored_plan
from bot.inactivity.sweep import run, summary
from bot.settings.schema import Settings
from corpus.github import GitHub
from corpus.github.client import has_credentials
from webhooks.config import read_config
from wengu.options import repo_option, settings_option
from wengu.terminal import printable
from wengu.wiring import mirror, open_index, open_llm, open_store, stored_repository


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
        inactive = (settings or Settings()).inactive
        decisions = stored_plan(store, repository, inactive, datetime.now(UTC), None).within_cap()
        lack = "it was imported, not synced" if repository.imported else "GITHUB_TOKEN is not set"
        show(decisions, f"{repository.name} was not read afresh, as {lack}", everything=dry_run)
        return
    github, muted = GitHub.from_environment(), dry_run or read_config(os.environ).dry_run
    index = open_index(store)
    assistant = Assistant(index, github.server_url, dry_run=muted, llm=open_llm(index))
    tracker = github.tracker(repository)
    show(*run(assistant, tracker, mirror(store, tracker).repository, settings), everything=dry_run)


def show(decisions: Iterable[Decision], why_not: str | None, *, everything: bool = False) -> None:
    seen = []
    for decision in decisions:
        seen.append(decision)
        if decision.act or everything:
            verb = ("would " if why_not else "") + decision.act if decision.act else "leave"
            click.echo(f"{verb:<12} {_name(decision)} ({decision.reason})")
    if waiting := waiting_on_maintainers(seen):
        click.echo("\nWaiting on the maintainers, longest first:")
    now = datetime.now(UTC)
    for decision in waiting:
        click.echo(f"{(now - decision.waiting_since).days:>7,} days {_name(decision)}")
    click.echo(f"\n{summary(seen)}")
    if why_not:
        click.echo(f"Nothing was changed: {why_not}.")


def _name(decision: Decision) -> str:
    return f"#{decision.number} {printable(' '.join(decision.title.split()))}"
