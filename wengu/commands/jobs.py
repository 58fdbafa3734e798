"""`wengu jobs`: see what the queue holds, and give failed jobs another go."""

from datetime import UTC, datetime

import click

from webhooks.queue.table import Job, Queue
from wengu.wiring import open_store


@click.command()
@click.option("--all", "show_all", is_flag=True, help="Show waiting and running jobs too.")
@click.option(
    "--retry",
    "ids",
    type=click.IntRange(1, 2**31 - 1),
    multiple=True,
    metavar="ID",
    help="Run this failed job again.",
)
@click.option("--retry-all", is_flag=True, help="Run every failed job again.")
def command(show_all: bool, ids: tuple[int, ...], retry_all: bool) -> None:
    store = open_store()
    queue = Queue(store)
    failed = queue.unfinished(state="failed")
    if ids or retry_all:
        known = {job.id for job in failed}
        if unknown := set(ids) - known:
            raise click.ClickException(
                f"Job {min(unknown)} has not failed; `wengu jobs` lists those that have."
            )
        count = queue.retry(known if retry_all else ids, datetime.now(UTC))
        click.echo(f"{count} job(s) will run again.")
        return
    names = {repository.id: repository.name for repository in store.repositories()}
    listed = queue.unfinished() if show_all else failed
    for job in listed:
        click.echo(describe(job, names.get(job.repository_id or 0, "")))
    if not listed:
        click.echo("The queue is empty." if show_all else "No job has failed.")


def describe(job: Job, repository_name: str) -> str:
    _, sign, number = (job.subject or "").partition("#")
    line = f"job {job.id}  {job.kind}  {repository_name}{sign}{number}  {job.state}"
    if job.state == "waiting":
        line += f" until {job.due_at:%Y-%m-%d %H:%M:%S} UTC"
    return f"{line}: {job.error}" if job.error else line
