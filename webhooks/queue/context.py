"""What a job is, and what it has to work with."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from msgspec import Struct

from bot.assistant import Assistant
from bot.llm.model import LanguageModel
from corpus.github import App, GitHub, Tracker
from corpus.thread import Repository
from index.search import SearchIndex
from webhooks.config import Config, owner_of
from webhooks.queue.table import Queue


class Context:
    """The parts that a worker's threads share."""

    def __init__(
        self, index: SearchIndex, github: GitHub, config: Config, llm: LanguageModel | None = None
    ) -> None:
        self.index, self.store = index, index.store
        self.github = github
        self.config = config
        self._account = ""
        self.queue = Queue(self.store, config.lease)
        self.assistant = Assistant(
            index, github.server_url, dry_run=config.dry_run, settle=config.lease, llm=llm
        )

    def serves(self, repository_name: str) -> bool:
        """Tell whether the operator allows a repository's owner.

        Anyone may install a public App, so unless told otherwise it serves only its own owner.
        With a token, any owner is allowed by default: only webhooks that know the secret get in.
        """
        if self.config.owners or not self.github.app:
            return not self.config.rules_out(repository_name)
        return owner_of(repository_name) == self._own_account(self.github.app)

    def tracker(self, repository_id: int) -> Tracker | None:
        """Open a stored repository, unless it has gone or is no longer served."""
        repository = self.store.repository(repository_id)
        if repository and repository.installed_at and self.serves(repository.name):
            return self.github.tracker(repository)
        return None

    def installed_on(self, app: App) -> list[Repository]:
        """Ask GitHub which repositories of the allowed owners the App covers."""
        return [
            repository
            for installation in app.installations()
            if not installation.suspended_at and self.serves(f"{installation.owner}/")
            for repository in app.repositories(installation.id)
        ]

    def _own_account(self, app: App) -> str:
        """Return the App's owner or, as an enterprise has no repositories, its first installer."""
        if not self._account:
            self._account = (app.registration().get("owner") or {}).get("login", "")
        if not self._account and (installations := app.installations()):
            self._account = min(installations, key=lambda one: one.id).owner
        return self._account.lower()


class JobKind(Struct, frozen=True):
    """`run(context, payload)` must be safe to repeat, and may raise `corpus.errors.RetryLater`.

    `payload` is the type that the stored JSON is decoded to. `slow` jobs have threads of their
    own. With `every`, the job runs that often for each installed repository, once however many
    workers there are, and is given the repository's id; `at_start`, also when a worker starts.
    One whose `payload` is None runs for the server as a whole instead.
    """

    name: str
    run: Callable[[Context, Any], object]
    payload: Any = int
    slow: bool = False
    every: timedelta | None = None
    at_start: bool = False
