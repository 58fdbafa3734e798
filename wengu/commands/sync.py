"""`wengu sync`: mirror a tracker and index it."""

import click

from corpus.github import GitHub, Tracker
from corpus.store import Store
from corpus.sync import Synced, reconcile, start_over, sync
from wengu.terminal import progress
from wengu.wiring import lower_priority, open_index, open_store


@click.command("sync")
@click.argument("name", metavar="OWNER/REPO")
def command(name: str) -> None:
    """Mirror a GitHub tracker and index it. Never posts.

    Reads only what has changed, and goes on where an interrupted run stopped.
    """
    lower_priority()
    tracker = GitHub.from_environment().tracker(name)
    store = open_store()
    synced = mirror_and_index(store, tracker)
    stored = len(store.numbers(synced.repository.id))
    click.echo(f"{synced.repository.name}: {stored:,} issues, {synced.changed:,} new or changed.")


def mirror(store: Store, tracker: Tracker, *, afresh: bool = False) -> Synced:
    """Sync with a progress bar. `afresh` reads every issue again and drops those that are gone."""
    if afresh and store.repository(repository_id := tracker.repository().id):
        start_over(store, repository_id)
    with progress("Reading issues") as report:
        synced = sync(store, tracker, progress=report)
    if afresh:
        reconcile(store, tracker)
    return synced


def mirror_and_index(store: Store, tracker: Tracker) -> Synced:
    synced = mirror(store, tracker)
    with progress("Indexing") as report:
        open_index(store).catch_up(synced.repository.id, report)
    return synced
