"""Run `wengu action` with a store of its own each time, as on a runner."""

import shutil
from itertools import count

from click.testing import CliRunner

from tests.github.emulator import ACTIONS_TOKEN
from wengu.cli import main

MAIN = "refs/heads/main"


class Runs:
    def __init__(self, github, folder):
        self.github, self.folder = github, folder
        self.numbers, self.cache = count(), None

    def run(self, name, body=b"{}"):
        home = self.folder / f"run{next(self.numbers)}"
        if self.cache:
            shutil.copytree(self.cache, home)
        (event := self.folder / "event.json").write_bytes(body)
        environment = {
            "WENGU_HOME": str(home),
            "WENGU_LEASE_SECONDS": "1",
            "GITHUB_TOKEN": ACTIONS_TOKEN,
            "GITHUB_REPOSITORY": "acme/widgets",
            "GITHUB_REF": MAIN,
            "GITHUB_EVENT_NAME": name,
            "GITHUB_EVENT_PATH": str(event),
        }
        self.github.requests.clear()
        return home, CliRunner().invoke(main, "action", env=environment, catch_exceptions=False)

    def schedule(self):
        self.cache, result = self.run("schedule")
        assert result.exit_code == 0, result.output
        return result.output

    def event(self, event=None):
        """Run on an event, by default the latest."""
        event = event or self.github.events[-1]
        _, result = self.run(event.name, event.body)
        assert result.exit_code == 0, result.output
        return event
