"""The credentials: a token, or an App."""

import os
import re
from collections.abc import Mapping
from functools import cached_property

from msgspec.structs import replace

from corpus.errors import WenguError
from corpus.github.api import PUBLIC_API, Api, server_url
from corpus.github.app import App
from corpus.github.errors import Refused
from corpus.github.tracker import Tracker
from corpus.thread import Repository, is_repository_name

CREDENTIALS = ("GITHUB_APP_ID", "GITHUB_APP_PRIVATE_KEY", "GITHUB_TOKEN")

_URL = re.compile(r"https?://(\[[\da-f:]+\]|[\w.-]+)(:(?P<port>\d{1,5}))?(/[\w./-]*)?", re.ASCII)


class GitHub:
    """A server and the credentials for it. Threads may share it."""

    def __init__(self, api_url: str, credential: str | App) -> None:
        self.server_url = server_url(api_url)
        self.app = credential if isinstance(credential, App) else None
        self._api = Api(api_url, lambda: str(credential), variables="GITHUB_TOKEN")

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> "GitHub":
        """Use the App if one is set, and otherwise the token. No request is sent."""
        url = api_url(environment)
        app_id, key, token = (environment.get(name, "").strip() for name in CREDENTIALS)
        if app_id and key:
            return cls(url, App(url, app_id, key))
        if app_id or key:
            raise WenguError(
                "An App needs both GITHUB_APP_ID and GITHUB_APP_PRIVATE_KEY; set both."
            )
        if not token:
            raise WenguError(
                "There are no GitHub credentials; set GITHUB_TOKEN or run `wengu setup`."
            )
        if not re.fullmatch(r"[!-~]+", token):
            raise WenguError("GITHUB_TOKEN has characters that no token has; copy it again.")
        return cls(url, token)

    @cached_property
    def login(self) -> str:
        """The author of what Wengu writes, as `Comment.author` gives it."""
        if self.app:
            return self.app.login
        # Unlike GET /user, this query also works with the token of GitHub Actions.
        data = self._api.graphql("query { viewer { login } }", {}).data.get("data")
        if not data:
            raise Refused("GitHub does not say whose token this is; check GITHUB_TOKEN.")
        return str(data["viewer"]["login"])

    def tracker(self, repository: Repository | str) -> Tracker:
        """Open a repository. A stored one is followed by its id, whatever it is called by now."""
        if isinstance(repository, str):
            repository = Repository(id=-1, name=repository)
        if not is_repository_name(repository.name):
            raise WenguError(f"{repository.name!r} is not a repository; write it as OWNER/REPO.")
        if not self.app:
            return Tracker(self._api, repository, lambda: self.login)
        installation = repository.installation_id or self.app.installation_for(repository.name).id
        installed = replace(repository, installation_id=installation)
        return Tracker(self.app.api(installation), installed, lambda: self.login)


def has_credentials(environment: Mapping[str, str] = os.environ) -> bool:
    return any(environment.get(name, "").strip() for name in CREDENTIALS)


def api_url(environment: Mapping[str, str] = os.environ) -> str:
    url = environment.get("GITHUB_API_URL", "").strip().rstrip("/") or PUBLIC_API
    found = _URL.fullmatch(url)
    if not found or int(found["port"] or 0) > 65535:
        raise WenguError("GITHUB_API_URL is not an address; write it as https://HOST/api/v3.")
    return url
