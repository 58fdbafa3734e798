import click
import msgspec

from bot.llm.calls import Usage
from bot.stats import Stats, stats
from wengu.options import repo_option
from wengu.wiring import open_store, stored_repository


@click.command("stats")
@repo_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(repo: str | None, as_json: bool) -> None:
    """Count the comments posted, their votes, and the suggestions confirmed as duplicates."""
    store = open_store()
    counts = stats(store, stored_repository(store, repo))
    click.echo(msgspec.json.encode(counts) if as_json else _account(counts))


def _account(counts: Stats) -> str:
    model = f"\n  Language model     {counts.llm}" if counts.llm != Usage() else ""
    if not counts.comments:
        return f"Wengu has posted no comment in {counts.repository} yet.{model}"
    return (
        f"{counts.repository}\n"
        f"  Comments posted    {counts.comments:,}\n"
        f"  Votes              👍 {counts.upvotes:,}  👎 {counts.downvotes:,}\n"
        f"  Threads suggested  {counts.suggested:,}\n"
        f"  Later confirmed    {counts.confirmed:,} (marked as duplicates; many repeats never are)"
        f"{model}"
    )
