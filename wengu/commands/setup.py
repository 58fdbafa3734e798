import sys

import click

from corpus.github import SETTINGS_PATH
from corpus.github.client import api_url
from wengu.admin.setup import AppRequest, register, webhook_url
from wengu.wiring import home, saved_app_path


@click.command("setup")
@click.argument("url")
@click.option("--org", metavar="NAME", help="Create the App for this organisation, not for you.")
@click.option("--name", help="The App's name, which must be unique on GitHub.")
@click.option("--allow", metavar="OWNER", multiple=True, help="Also serve this owner; repeatable.")
@click.option(
    "--private", is_flag=True, help="Also ask to read Contents, for private repositories."
)
@click.option("--host", default="127.0.0.1", show_default=True, help="Where the page listens.")
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True)
def command(
    url: str,
    org: str | None,
    name: str | None,
    allow: tuple[str, ...],
    private: bool,
    host: str,
    port: int,
) -> None:
    """Create the GitHub App and save its secrets.

    URL is the address at which GitHub will reach `wengu serve`.
    """
    wanted = AppRequest(
        api_url=api_url(),
        webhook_url=webhook_url(url),
        name=name or (f"Wengu for {org}" if org else "Wengu"),
        organization=org,
        guests=allow,
        read_contents=private,
    )
    home()
    app = register(wanted, saved_app_path(), (host, port), _show)
    click.echo(f"The secrets are saved in {saved_app_path()}, where later commands find them.")
    click.echo(f"Run `wengu serve`, and install the App at {app.html_url}/installations/new")
    click.echo("Deliveries fail until the server runs; it finds the repositories all the same.")
    if not private:
        click.echo(f"For a private repository, first let the App read the file {SETTINGS_PATH}.")


def _show(page: str) -> None:
    click.echo(f"Open {page}")
    if sys.stdout.isatty():
        click.launch(page)
