"""PyGithub with its retries, pauses and silent redirects switched off."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

import requests
from github import Auth, Github
from github.Requester import HTTPRequestsConnectionClass, HTTPSRequestsConnectionClass

from corpus.github.errors import Moved

API_VERSION = "2022-11-28"
# GitHub itself gives up on a request after ten seconds.
TIMEOUT_SECONDS = 15


class Connection:
    """A client for one thread: a shared one can hand a thread another's response."""

    def __init__(self, url: str, token: Callable[[], str] | None) -> None:
        self._requester = Github(
            base_url=url,
            auth=_Bearer(token) if token else None,
            user_agent="wengu",
            api_version=API_VERSION,
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
        ).requester
        self.graphql_url = self._requester.graphql_url
        parts = urlsplit(url)
        secure = parts.scheme == "https"
        kind = HTTPSRequestsConnectionClass if secure else HTTPRequestsConnectionClass
        self._http = kind(parts.hostname or "", parts.port, timeout=TIMEOUT_SECONDS)
        self._http.session.hooks["response"].append(_stop_at_redirect)

    def send(self, verb: str, path: str, body: object) -> tuple[int, dict[str, Any], str]:
        """Send one request. A full URL's host is ignored, so the token goes to no other host."""
        return self._requester.requestJson(verb, path, input=body, cnx=self._http)


class _Bearer(Auth.Auth):
    def __init__(self, token: Callable[[], str]) -> None:
        self._current = token

    @property
    def token_type(self) -> str:
        return "Bearer"

    @property
    def token(self) -> str:
        return self._current()


def _stop_at_redirect(response: requests.Response, **_: object) -> None:
    # PyGithub would follow a 301 into another repository, and take a 307 for a success.
    if response.is_redirect:
        response.close()
        raise Moved(response.headers["location"])
