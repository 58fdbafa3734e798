import os

import click

from wengu.admin.doctor import examine
from wengu.terminal import printable
from wengu.wiring import open_index, open_store

COLOURS = {"ok": "green", "warning": "yellow", "fault": "red"}


@click.command("doctor")
@click.pass_context
def command(context: click.Context) -> None:
    """Check an installation and say what to mend. The exit status is 1 if there is a fault."""
    faulty = False
    for result in examine(os.environ, open_store, open_index):
        level = click.style(result.level.ljust(7), fg=COLOURS[result.level])
        click.echo(f"{level} {result.subject}: {printable(result.text)}")
        faulty |= result.level == "fault"
    context.exit(int(faulty))
