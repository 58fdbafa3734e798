import shutil
import sys

import click
import msgspec
from rich.cells import cell_len, set_cell_size

from bot.advice.judge import ranker_judge
from bot.render.wording import say
from bot.settings.schema import Settings
from bot.triage.layout import parts, record, title
from bot.triage.lists import triage
from bot.triage.matching import MOST_BY_MODEL
from corpus.github.api import server_url
from corpus.github.client import api_url
from corpus.text.prose import Language
from wengu.judges import model_for
from wengu.options import repo_option, settings_option
from wengu.terminal import printable, progress
from wengu.wiring import open_index, open_store, stored_repository


@click.command("triage")
@repo_option
@click.option(
    "--limit",
    type=click.IntRange(1),
    default=3,
    show_default=True,
    help="Entries to show of each list.",
)
@click.option("--language", type=click.Choice(["zh", "en"]), default="en", show_default=True)
@click.option("--json", "as_json", is_flag=True, help="Print all of each list, as one object.")
@settings_option
def command(
    repo: str | None, limit: int, language: Language, as_json: bool, settings: Settings | None
) -> None:
    """List duplicates, answered issues, what waits on you, and rising errors. Posts nothing."""
    store, settings = open_store(), settings or Settings()
    repository, index = stored_repository(store, repo), open_index(store)
    if model := model_for(index, repository, settings):
        click.echo(
            f"This makes up to {MOST_BY_MODEL} calls to {model.caller.endpoint.model}.", err=True
        )
    with progress("Matching") as report:
        lists = triage(index, repository, settings, judge=model or ranker_judge, progress=report)
    if as_json:
        click.echo(msgspec.json.encode(record(lists)))
        return
    lines, width = [], shutil.get_terminal_size((120, 24)).columns
    for part in parts(lists, server_url(api_url()), language, limit):
        lines += ["", part.heading]
        for item in part.items:
            lines += [f"  {item.name} {item.title}", f"      {item.note}"]
            lines += [f"      {text}" for _, text in item.answers]
    for line in (title(lists, language), *(lines or [say(language, "triage.nothing")])):
        line = printable(line)
        too_long = sys.stdout.isatty() and cell_len(line) > width
        click.echo(f"{set_cell_size(line, width - 1)}…" if too_long else line)
