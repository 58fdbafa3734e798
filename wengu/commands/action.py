"""`wengu action`: what action.yml runs."""

import os
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import click

from bot.assistant import Assistant
from bot.inactivity import sweep
from bot.llm.calls import Caller
from bot.llm.trial import last_trial, load_cases
from bot.triage.layout import markdown
from bot.triage.lists import triage
from corpus.github import GitHub, Tracker
from webhooks.action_calls import earlier_runs, is_trivial_edit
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
from wengu.wiring import open_index, open_llm, open_store


@click.command("action")
def command() -> None:
    """Handle the event in GITHUB_EVENT_PATH. On a schedule, sync and sweep."""
    start_logging(os.environ)
    run, config = read_run(os.environ), read_config(os.environ)
    github, index = GitHub.from_environment(), open_index(open_store())
    index.store.prepare = blanked
    tracker, llm = github.tracker(run.repository_name), open_llm(index)
    assistant = Assistant(
        index,
        github.server_url,
        dry_run=config.dry_run,
        durable=False,
        settle=config.lease,
        llm=llm,
    )
    if run.event in SCHEDULED_EVENTS and (ref := os.environ.get("GITHUB_REF")):
        drop_old_stores(tracker, ref)  # First, since the store is saved after a failure too.
    if llm:
        llm.caller = replace(llm.caller, unlogged=cache(partial(_unlogged, llm.caller, tracker)))
    if change := run.change:
        trivial = bool(llm) and change.occasion == "edited" and is_trivial_edit(os.environ)
        with_retries(
            lambda: answer(assistant, tracker, change, labelled=run.labelled, trivial=trivial)
        )
    elif run.event not in SCHEDULED_EVENTS:
        click.echo("Nothing to do: this is not an issue.")
    elif with_retries(lambda: scheduled_sync(assistant, tracker)):
        if llm:  # The result is saved with the store, which spares each event run a trial.
            llm.try_out()
        with_retries(lambda: show(*sweep.run(assistant, tracker, tracker.repository())))
        if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            _summarise(assistant, tracker, Path(summary))


def _summarise(assistant: Assistant, tracker: Tracker, summary: Path) -> None:
    """Write the triage lists. It runs daily, so the language model's calls are left for issues."""
    repository = tracker.repository()
    settings = assistant.settings(tracker, repository)
    lists = triage(assistant.index, repository, settings, now=tracker.now())
    with summary.open("a", encoding="utf-8") as file:
        file.write(markdown(lists, assistant.server_url, settings.reply_language("en"), 20))


def _unlogged(caller: Caller, tracker: Tracker) -> int:
    """Estimate today's calls by other runs. With no saved trial, each of them made its own."""
    trial = 0 if last_trial(caller.store, caller.endpoint) else len(load_cases().cases)
    return earlier_runs(caller.store, tracker, os.environ) * (1 + trial)
