from typing import BinaryIO

import click

from corpus.files import write_threads
from wengu.options import repo_option
from wengu.wiring import open_store, stored_repository


@click.command("export")
@click.argument("file", type=click.File("wb", atomic=True), default="-")
@repo_option
def command(file: BinaryIO, repo: str | None) -> None:
    """Write the stored issues as JSON Lines, oldest first, to FILE or standard output."""
    store = open_store()
    threads = store.threads(stored_repository(store, repo).id)
    write_threads(sorted(threads, key=lambda thread: thread.created_at), file)
