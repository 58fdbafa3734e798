"""`wengu why`: what the bot did on an issue, or why it did nothing."""

from datetime import UTC, datetime

import click

from bot.action_log import Action, history
from bot.first_reply import is_new
from bot.llm.calls import Call, logged_calls
from corpus.store import Store
from corpus.thread import Repository
from webhooks.jobs.payloads import issue_subject
from webhooks.queue.table import Queue
from wengu.commands.jobs import describe
from wengu.options import repo_option
from wengu.wiring import open_store, stored_repository

OUTCOMES = {
    "skipped": "skipped",
    "planned": "sent to GitHub, which has not confirmed it",
    "done": "done",
    "withdrawn": "withdrawn",
    "removed": "deleted on GitHub, and not posted again",
}


@click.command()
@click.argument("number", type=click.IntRange(1, 2**63 - 1))
@repo_option
def command(number: int, repo: str | None) -> None:
    store = open_store()
    repository = stored_repository(store, repo)
    jobs = Queue(store).unfinished(subject=issue_subject(repository.id, number))
    lines = [_account(action) for action in history(store, repository.id, number=number)]
    calls = logged_calls(store, repository_id=repository.id, number=number)
    lines = sorted([*map(_call, calls), *lines], key=lambda line: line.partition("UTC")[0])
    lines += [describe(job, repository.name) for job in jobs]
    click.echo("\n".join(lines) or _never_considered(store, repository, number))


def _account(action: Action) -> str:
    line = f"{action.at:%Y-%m-%d %H:%M:%S} UTC  {action.kind}  {OUTCOMES[action.state]}"
    if action.comment_id:
        line += f" (comment {action.comment_id})"
    if action.state == "done" and action.detail.suggested:
        line += ", suggesting " + ", ".join(f"#{number}" for number in action.detail.suggested)
    return f"{line}: {action.reason}" if action.reason else line


def _call(call: Call) -> str:
    line = f"{call.at:%Y-%m-%d %H:%M:%S} UTC  language model ({call.kind})  {call.state}"
    instead = "; the built-in judge answered" * (call.kind == "judge")
    return f"{line}: {call.reason}{instead}" if call.reason else line


def _never_considered(store: Store, repository: Repository, number: int) -> str:
    thread = store.thread(repository.id, number)
    if not repository.installed_at:
        return f"No delivery from {repository.name} has been handled; run `wengu doctor`."
    if not thread:
        return f"#{number} is not in the store: it is a pull request, gone, or yet to be delivered."
    now = datetime.now(UTC)
    if not is_new(thread, "changed", None, installed_at=repository.installed_at, now=now):
        return f"#{number} was opened before Wengu was installed."
    return f"No delivery about #{number} has come; the next catch-up will look at it."
