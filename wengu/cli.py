"""The `wengu` command. Subcommands load on demand, so that light ones start at once."""

import gc
import os
import sys
from importlib import import_module
from types import ModuleType
from typing import Any

import click

from corpus.errors import WenguError
from wengu.admin.saved_app import saved_variables
from wengu.wiring import saved_app_path

COMMANDS = {
    "demo": "Run the whole job on a small built-in tracker.",
    "sync": "Mirror a GitHub tracker and index it. Never posts.",
    "import": "Read issues from a file and index them.",
    "export": "Write the stored issues as JSON Lines.",
    "rebuild": "Rebuild the index while the old one keeps serving.",
    "similar": "Search for a text, an issue number or a URL.",
    "inspect": "Show how each thread in a file is read.",
    "replay": "Answer a tracker's issues from what was known then.",
    "triage": "List duplicates, answered issues, what waits and what is rising.",
    "serve": "Receive webhooks and answer them.",
    "worker": "Run an extra worker.",
    "action": "Handle one GitHub Actions event.",
    "sweep": "Warn and close inactive issues.",
    "models": "Download and prepare the models ahead of their first use.",
    "setup": "Create the GitHub App.",
    "doctor": "Check an installation and say what to mend.",
    "why": "Say why an issue did or did not get a comment.",
    "jobs": "List and retry failed jobs.",
    "stats": "Count comments, votes and confirmed suggestions.",
}


def _imported(name: str) -> ModuleType:
    """Import without garbage collection, and keep it from ever scanning what was imported.

    A full collection would otherwise slow each start, and pause a server for tens of milliseconds.
    """
    if name not in sys.modules:
        gc.disable()
        try:
            import_module(name)
        finally:
            gc.freeze()
            gc.enable()
    return sys.modules[name]


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = "import_" if cmd_name == "import" else cmd_name
        command: click.Command = _imported(f"wengu.commands.{module}").command
        command.help = command.help or COMMANDS[cmd_name]
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (WenguError, OSError) as error:
            raise click.ClickException(str(error)) from error
        except Exception as error:
            # Looked up rather than imported: most of the cost of starting is SQLAlchemy's.
            errors = sys.modules.get("sqlalchemy.exc")
            if errors and isinstance(error, errors.DatabaseError):
                cause = str(error.orig).splitlines()[0]
                raise click.ClickException(
                    f"The database failed ({cause}); check DATABASE_URL, WENGU_HOME and the disk."
                ) from error
            raise


@click.group(cls=Commands)
@click.version_option(package_name="wengu")
def main() -> None:
    """Wengu (温故) finds the earlier thread, the cause and the fix for a new issue."""
    os.environ.update(saved_variables(saved_app_path(), os.environ))
