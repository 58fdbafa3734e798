"""Requests under one credential, with each kind of failure turned into its error."""

import threading
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit

import msgspec

from corpus.github.errors import GitHubError, Gone, Overloaded, Refused, Unavailable, Unclear
from corpus.github.limits import Limits, is_limit
from corpus.github.pace import Pace

if TYPE_CHECKING:
    from corpus.github.connection import Connection

PUBLIC_API = "https://api.github.com"


class Response(NamedTuple):
    data: Any
    headers: Mapping[str, str]


class Api:
    """An API client for one credential. Each thread gets a PyGithub client of its own.

    `token` gives the current token, and `renew` drops one that GitHub no longer takes.
    """

    def __init__(
        self,
        url: str,
        token: Callable[[], str] | None,
        *,
        variables: str,
        renew: Callable[[], None] | None = None,
    ) -> None:
        self.url = url
        # GraphQL fields and arguments that this server turned out not to have.
        self.missing_fields: frozenset[str] = frozenset()
        self._token, self._renew, self._variables = token, renew, variables
        self._limits = Limits(hosted=is_hosted(url))
        self._pace = Pace(hosted=is_hosted(url))
        self._local = threading.local()

    def token(self) -> str | None:
        return self._token() if self._token else None

    def rest(self, verb: str, path: str, body: object = None) -> Response:
        return self._request(verb, path, body, resource="core")

    def listing(self, path: str, key: str | None = None) -> Iterator[Any]:
        """Yield the items of a REST list, or of the list under `key`, by its `Link` headers."""
        from requests.utils import parse_header_links

        following: str | None = f"{path}?per_page=100"
        while following:
            data, headers = self.rest("GET", following)
            yield from data[key] if key else data
            links = parse_header_links(headers.get("link", ""))
            following = next((link["url"] for link in links if link.get("rel") == "next"), None)

    def graphql(
        self, query: str, variables: Mapping[str, object], *, bulk: bool = False
    ) -> Response:
        """Run a query. Errors that concern only some of its fields are left to the caller."""
        body = {"query": query, "variables": variables}
        url = self._connection().graphql_url
        if bulk:
            self._pace.before_bulk_read()
        started = monotonic()
        try:
            response = self._request("POST", url, body, resource="graphql")
        finally:
            self._pace.count_query(started)
        if not isinstance(response.data, dict):
            raise Overloaded("GitHub answered a query with nothing; try again later.")
        for error in response.data.get("errors") or ():
            # GitHub reports a secondary rate limit only in the error's message.
            said = f"{error.get('type')} {error.get('message')}".lower().replace("_", " ")
            if "rate limit" in said:
                raise self._limits.reached("graphql", response.headers, datetime.now(UTC))
        return response

    def _request(self, verb: str, path: str, body: object, *, resource: str) -> Response:
        try:
            return self._send(verb, path, body, resource)
        except Refused as refusal:
            if refusal.status != 401 or not self._renew:
                raise
            self._renew()
            return self._send(verb, path, body, resource)

    def _send(self, verb: str, path: str, body: object, resource: str) -> Response:
        import requests

        writes = verb != "GET" and resource == "core" and not path.endswith("/access_tokens")
        self._limits.admit(resource, creates=writes and verb == "POST", now=datetime.now(UTC))
        if writes:
            self._pace.before_write()
        try:
            status, headers, text = self._connection().send(verb, path, body)
        except requests.RequestException as error:
            kind = Unclear if writes else Overloaded if _broke_off(error) else Unavailable
            raise kind(
                f"GitHub did not answer at {self.url} ({type(error).__name__}); "
                "check the network and GITHUB_API_URL."
            ) from error
        if status >= 500:
            kind = Unclear if writes else Overloaded
            raise kind(f"GitHub failed with status {status}; try again later.")
        if status >= 400:
            if is_limit(status, headers, text):
                raise self._limits.reached(resource, headers, datetime.now(UTC))
            raise self._refusal(status, f"{verb} {urlsplit(path).path}", text)
        try:
            return Response(msgspec.json.decode(text) if text else {}, headers)
        except msgspec.DecodeError as error:
            kind = Unclear if writes else Overloaded if resource == "graphql" else Unavailable
            raise kind(f"{self.url} did not answer in JSON; check GITHUB_API_URL.") from error

    def _refusal(self, status: int, request: str, text: str) -> GitHubError:
        if status == 401:
            return Refused(f"GitHub does not accept the credentials; check {self._variables}.", 401)
        try:
            reason = " ".join(msgspec.json.decode(text, type=_Problem).message.split()).rstrip(".")
        except msgspec.DecodeError:
            reason = f"status {status}"
        if status in (404, 410):
            return Gone(f"GitHub has nothing for {request} ({reason}); check the name.", status)
        return Refused(f"GitHub refused {request} ({reason}); run `wengu doctor`.", status)

    def _connection(self) -> "Connection":
        from corpus.github.connection import Connection

        if not hasattr(self._local, "connection"):
            self._local.connection = Connection(self.url, self._token)
        connection: Connection = self._local.connection
        return connection


class _Problem(msgspec.Struct):
    message: str


def _broke_off(error: Exception) -> bool:
    """Tell an answer that was late or cut short, as heavy ones are, from an unreachable server."""
    from urllib3.exceptions import DecodeError, ProtocolError, ReadTimeoutError

    return any(isinstance(it, DecodeError | ProtocolError | ReadTimeoutError) for it in error.args)


def is_hosted(api_url: str) -> bool:
    """Tell GitHub's own servers from an Enterprise Server, whose owner sets the rate limits."""
    return api_url == PUBLIC_API or (urlsplit(api_url).hostname or "").endswith(".ghe.com")


def server_url(api_url: str) -> str:
    """Return the address of the web pages that go with an API."""
    if is_hosted(api_url):
        return api_url.replace("://api.", "://", 1)
    return api_url.removesuffix("/api/v3")
