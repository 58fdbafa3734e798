import click

from corpus.github import GitHub
from wengu.terminal import progress
from wengu.wiring import lower_priority, mirror, open_index, open_store, stored_repository


@click.command("rebuild")
@click.option("--repo", metavar="OWNER/REPO", help="Only this repository, not all of them.")
@click.option("--from-tracker", is_flag=True, help="Read every issue from GitHub again first.")
def command(repo: str | None, from_tracker: bool) -> None:
    """Rebuild the index while the old one keeps serving."""
    lower_priority()
    store = open_store()
    index = open_index(store)
    everything = [] if repo else store.repositories()
    for repository in everything or [stored_repository(store, repo)]:
        if from_tracker:
            tracker = GitHub.from_environment().tracker(repository)
            repository = mirror(store, tracker, afresh=True).repository
        with progress("Indexing") as advance:
            index.rebuild(repository.id, advance)
        click.echo(f"{repository.name}: {len(store.numbers(repository.id)):,} issues indexed.")
