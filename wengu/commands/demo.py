from pathlib import Path

import click

from bot.render.comment import render
from bot.render.links import Links
from bot.replay import replay
from bot.settings.schema import Settings
from corpus.files import read_threads
from wengu.wiring import scratch_index

TRACKER = Path(__file__).parents[1] / "demo.jsonl"
NAME = "example/sketchbook"
NEW_ISSUES = 4


@click.command("demo")
def command() -> None:
    """Answer four new issues on a small made-up tracker. Nothing is stored or posted."""
    threads = read_threads(str(TRACKER))
    settings, links = Settings(), Links("https://github.com", NAME)
    click.echo(f"{NAME} is a made-up tracker with {len(threads) - NEW_ISSUES} earlier issues.")
    with scratch_index() as index:
        for advice in replay(index, NAME, threads, settings, threads[-NEW_ISSUES].number):
            issue = advice.thread
            click.secho(f"\n━━ New issue #{issue.number}: {issue.title}\n", bold=True)
            click.secho(issue.body, dim=True)
            if advice.silence:
                click.secho(f"\n── Wengu stays silent: {advice.silence}.", fg="cyan")
            else:
                click.secho("\n── Wengu comments:\n", fg="cyan")
                click.echo(render(advice, links, settings))
