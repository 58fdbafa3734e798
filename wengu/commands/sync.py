from datetime import UTC, datetime

import click

from bot.assistant import Assistant
from corpus.errors import WenguError
from corpus.github import GitHub, Tracker
from corpus.pages.mirror import EVERY
from corpus.store import Store
from corpus.sync import unreadable
from wengu.wiring import lower_priority, mirror_and_index, open_index, open_store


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
    _follow_docs(store, tracker)
    stored = len(store.numbers(synced.repository.id))
    click.echo(f"{synced.repository.name}: {stored:,} issues, {synced.changed:,} new or changed.")
    if failed := unreadable(store, synced.repository.id):
        click.echo(f"Issues that GitHub cannot serve: {len(failed):,}; later syncs try them again.")


def _follow_docs(store: Store, tracker: Tracker) -> None:
    """Read the docs as often as a server does. Trouble with them does not fail the sync."""
    now, last = datetime.now(UTC), store.note(tracker.repository_id, "docs-read", datetime)
    if last and now - last < EVERY:
        return
    try:
        Assistant(open_index(store), tracker.server_url).follow_docs(tracker)
    except WenguError as error:
        click.echo(f"The docs were not read: {error}", err=True)
    else:
        store.set_note(tracker.repository_id, "docs-read", now)
