"""`wengu action`: what action.yml runs."""

import os

import click

from bot.assistant import Assistant
from bot.inactivity import sweep
from corpus.github import GitHub
from webhooks.config import read_config
from webhooks.github_action import (
    SCHEDULED_EVENTS,
    answer,
    blanked,
    drop_old_stores,
    read_run,
    scheduled_sync,
    with_retries,
)
from webhooks.logs import start_logging
from wengu.commands.sweep import show
from wengu.wiring import open_index, open_store


@click.command("action")
def command() -> None:
    """Handle the event in GITHUB_EVENT_PATH. On a schedule, sync and sweep."""
    start_logging(os.environ)
    run, config = read_run(os.environ), read_config(os.environ)
    github, index = GitHub.from_environment(), open_index(open_store())
    index.store.prepare = blanked
    assistant = Assistant(
        index, github.server_url, dry_run=config.dry_run, durable=False, settle=config.lease
    )
    tracker = github.tracker(run.repository_name)
    if run.event in SCHEDULED_EVENTS and (ref := os.environ.get("GITHUB_REF")):
        drop_old_stores(tracker, ref)  # First, since the store is saved after a failure too.
    if change := run.change:
        with_retries(lambda: answer(assistant, tracker, change, labelled=run.labelled))
    elif run.event not in SCHEDULED_EVENTS:
        click.echo("Nothing to do: this is not an issue.")
    elif with_retries(lambda: scheduled_sync(assistant, tracker)):
        with_retries(lambda: show(*sweep.run(assistant, tracker, tracker.repository())))
