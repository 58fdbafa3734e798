import click

from corpus.errors import WenguError
from corpus.files import read_threads
from corpus.sync import save_imported
from corpus.thread import is_repository_name
from wengu.terminal import progress
from wengu.wiring import lower_priority, open_index, open_store


@click.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@click.option("--repo", required=True, metavar="OWNER/REPO", help="Where the issues belong.")
def command(file: str, repo: str) -> None:
    """Read issues from JSON Lines or `gh issue list --json` output, and index them."""
    if not is_repository_name(repo):
        raise click.BadParameter("write it as OWNER/REPO.", param_hint="--repo")
    lower_priority()
    store = open_store()
    known = store.repository_named(repo)
    threads = read_threads(file, lambda number: store.thread(known.id, number) if known else None)
    if not threads:
        raise WenguError(f"{file} holds no issues; export them again.")
    repository = store.repository_for_import(repo)
    changed = save_imported(store, repository, threads)
    with progress("Indexing") as advance:
        open_index(store).catch_up(repository.id, advance)
    click.echo(f"Imported {len(threads)} issues into {repository.name}; {changed} new or changed.")
    if not repository.imported:
        click.echo("What was read from GitHub is kept, since the file may be older.")
