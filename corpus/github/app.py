"""What only a GitHub App can do: act for its installations, and tell how it is set up."""

import threading
import time
from collections.abc import Callable
from datetime import datetime
from functools import cached_property
from itertools import islice
from typing import Any

import msgspec
from msgspec import Struct

from corpus.errors import WenguError
from corpus.github.api import Api
from corpus.github.errors import Gone, Moved
from corpus.github.remote import describe
from corpus.thread import Repository

VARIABLES = "GITHUB_APP_ID and GITHUB_APP_PRIVATE_KEY"
# An installation's token lasts an hour.
TOKEN_SECONDS = 55 * 60


class Installation(Struct, frozen=True, kw_only=True):
    id: int
    owner: str
    permissions: dict[str, str] = {}
    suspended_at: datetime | None = None


class Delivery(Struct, frozen=True):
    event: str
    status_code: int


class App:
    """A GitHub App. Threads may share it."""

    def __init__(self, api_url: str, app_id: str, private_key: str) -> None:
        self._api = Api(api_url, _signer(app_id, private_key), variables=VARIABLES)
        self._installations: dict[int, Api] = {}

    @cached_property
    def login(self) -> str:
        return f"{self.registration()['slug']}[bot]"

    def registration(self) -> dict[str, Any]:
        """Return the App as GitHub describes it, with its `permissions` and `events`."""
        return dict(self._api.rest("GET", "/app").data)

    def webhook_url(self) -> str:
        return str(self._api.rest("GET", "/app/hook/config").data.get("url") or "")

    def installations(self) -> list[Installation]:
        return [_installation(item) for item in self._api.listing("/app/installations")]

    def installation_for(self, repository_name: str) -> Installation:
        """Return the installation that covers a repository, or raise Gone."""
        try:
            try:
                found = self._api.rest("GET", f"/repos/{repository_name}/installation")
            except Moved as renamed:
                found = self._api.rest("GET", renamed.location)
        except Gone as error:
            raise Gone(
                f"The App is not installed on {repository_name}; check the name, or install it."
            ) from error
        return _installation(found.data)

    def repositories(self, installation_id: int) -> list[Repository]:
        listed = self.api(installation_id).listing("/installation/repositories", "repositories")
        return [describe(item, installation_id) for item in listed]

    def deliveries(self) -> list[Delivery]:
        """Return the latest webhooks that GitHub still remembers, newest first."""
        latest = islice(self._api.listing("/app/hook/deliveries"), 100)
        return [msgspec.convert(item, Delivery) for item in latest]

    def api(self, installation_id: int) -> Api:
        """Return an installation's credential, which has rate limits of its own."""
        if installation_id not in self._installations:
            token = _InstallationToken(self._api, installation_id)
            api = Api(self._api.url, token.current, renew=token.forget, variables=VARIABLES)
            self._installations.setdefault(installation_id, api)
        return self._installations[installation_id]


class _InstallationToken:
    """A thread-safe installation token. PyGithub's own is not thread-safe."""

    def __init__(self, app: Api, installation_id: int) -> None:
        self._app, self._path = app, f"/app/installations/{installation_id}/access_tokens"
        self._lock = threading.Lock()
        self._token, self._good_until = "", 0.0

    def current(self) -> str:
        with self._lock:
            if time.time() >= self._good_until:
                self._token = self._app.rest("POST", self._path).data["token"]
                self._good_until = time.time() + TOKEN_SECONDS
            return self._token

    def forget(self) -> None:
        self._good_until = 0.0


def _signer(app_id: str, private_key: str) -> Callable[[], str]:
    from github import Auth
    from jwt import PyJWTError

    # Some hosts allow only one-line variables, so the key's line breaks may be written as \n.
    auth = Auth.AppAuth(app_id, private_key.replace("\\n", "\n"))
    try:
        auth.create_jwt()
    except (PyJWTError, ValueError, TypeError, AttributeError) as error:
        raise WenguError(
            "GITHUB_APP_PRIVATE_KEY is not a private key; set it to the text of the .pem file."
        ) from error
    return auth.create_jwt


def _installation(item: dict[str, Any]) -> Installation:
    account = item.get("account") or {}
    return msgspec.convert(item | {"owner": account.get("login", "")}, Installation)
