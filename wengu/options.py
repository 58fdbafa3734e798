"""Options that several commands share."""

import click

from bot.settings.schema import Settings, parse_settings
from corpus.files import read_text


def _settings(
    _context: click.Context, _option: click.Parameter, path: str | None
) -> Settings | None:
    return parse_settings(read_text(path)) if path else None


settings_option = click.option(
    "--settings",
    type=click.Path(exists=True, dir_okay=False),
    callback=_settings,
    help="Try out this wengu.yml.",
)
repo_option = click.option("--repo", metavar="OWNER/REPO", help="Needed when several are stored.")
