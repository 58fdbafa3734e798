import click

from corpus.github import GitHub
from corpus.sync import unreadable
from wengu.wiring import lower_priority, mirror_and_index, open_store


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
    if failed := unreadable(store, synced.repository.id):
        click.echo(f"Issues that GitHub cannot serve: {len(failed):,}; later syncs try them again.")
