"""Send requests to one repository, even after it is renamed or another takes its old name."""

import time
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Any

from msgspec.structs import replace

from corpus.github.api import Api
from corpus.github.errors import Gone, Moved, Overloaded, Refused
from corpus.github.limits import low_until, server_time
from corpus.github.nodes import Node
from corpus.github.queries import NEWER_FIELDS
from corpus.thread import Repository

# How long to use a repository's name before checking again that it has the same id.
TRUST_SECONDS = 60
_PULL_REQUEST_LINKS = ("closer", "closedByPullRequestsReferences")
# Fields that can lead to what the credentials may not read, such as a private pull request.
LINKS = frozenset((*_PULL_REQUEST_LINKS, "canonical", "duplicate", "duplicateOf", "issueType"))


class Remote:
    """A repository on GitHub. `requests` counts what has been sent to it."""

    def __init__(self, api: Api, known: Repository) -> None:
        self.requests = 0
        self.server_time = datetime.now(UTC)
        self.low_until: datetime | None = None
        self._api, self._known = api, known
        self._trusted_until = 0.0

    @property
    def id(self) -> int:
        return self.repository().id if self._known.imported else self._known.id

    def repository(self, *, afresh: bool = False) -> Repository:
        """Return the current repository, asking GitHub unless it was checked just now."""
        if afresh or time.monotonic() >= self._trusted_until:
            self._look_up()
        return self._known

    def rest(self, verb: str, path: str, body: object = None) -> Any:
        """Send a request for a path under the repository's own."""
        repository = self.repository()
        try:
            return self._send(verb, f"/repos/{repository.name}{path}", body)
        except Moved as moved:
            # A redirect means that nothing was written, so the request can be sent again.
            if moved.location.endswith(by_id := f"/repositories/{repository.id}{path}"):
                return self._send(verb, by_id, body)
            self._look_up()
            if self._known.name == repository.name:
                raise Gone(
                    f"The issue has left {repository.name}; look for it on GitHub."
                ) from moved
            return self._send(verb, f"/repos/{self._known.name}{path}", body)

    def graphql(self, query: Callable[[frozenset[str]], str], **variables: object) -> Node:
        """Run `query(missing_fields)` and return the `repository` object of the response."""
        found = self._query(query, variables)
        if not found or not self._is_ours(found["databaseId"]):
            self._look_up()
            found = self._query(query, variables)
        if not found or not self._is_ours(found["databaseId"]):
            raise self._unknown()
        self._learn(found["databaseId"], found["nameWithOwner"], private=found["isPrivate"])
        if not found["hasIssuesEnabled"]:
            raise Refused(f"{self._known.name} has its issues switched off; switch them on.", 410)
        return found

    def _query(
        self, query: Callable[[frozenset[str]], str], variables: Mapping[str, object]
    ) -> Node | None:
        owner, name = self._known.name.split("/")
        missing = self._api.missing_fields
        self.requests += 1
        try:
            answer = self._api.graphql(query(missing), {"owner": owner, "name": name, **variables})
        except Moved as moved:
            raise Refused(str(moved), moved.status) from moved
        self.server_time = server_time(answer.headers, datetime.now(UTC))
        self.low_until = low_until(answer.headers, datetime.now(UTC))
        errors = answer.data.get("errors") or ()
        undefined = {error.get("extensions", {}).get("fieldName") for error in errors}
        if lacking := (undefined & NEWER_FIELDS.keys()) - missing:
            self._api.missing_fields = missing | lacking
            return self._query(query, variables)
        for error in errors:
            _raise_unless_partial(error, self._known.name)
        if not answer.data.get("data"):
            raise Overloaded("GitHub answered a query with nothing; try again later.")
        found: Node | None = answer.data["data"]["repository"]
        return found

    def _look_up(self) -> None:
        try:
            found = self._send("GET", f"/repos/{self._known.name}")
        except Moved as renamed:
            found = self._find(renamed.location)
        except Gone:
            found = None
        if not self._known.imported and not (found and self._is_ours(found["id"])):
            found = self._find(f"/repositories/{self._known.id}")
        if not found:
            raise self._unknown()
        current = describe(found)
        self._learn(current.id, current.name, private=current.private)

    def _find(self, path: str) -> Any:
        try:
            return self._send("GET", path)
        except Moved as moved:
            raise Refused(str(moved), moved.status) from moved
        except Gone:
            return None

    def _send(self, verb: str, path: str, body: object = None) -> Any:
        self.requests += 1
        return self._api.rest(verb, path, body).data

    def _is_ours(self, repository_id: int) -> bool:
        return self._known.imported or self._known.id == repository_id

    def _learn(self, repository_id: int, name: str, *, private: bool) -> None:
        self._known = replace(self._known, id=repository_id, name=name, private=private)
        self._trusted_until = time.monotonic() + TRUST_SECONDS

    def _unknown(self) -> Gone:
        return Gone(
            f"GitHub shows no repository {self._known.name}; "
            "check the name, and that the credentials may read it."
        )


def describe(item: Mapping[str, Any], installation_id: int | None = None) -> Repository:
    """Read a repository as REST gives it."""
    name, private = item["full_name"], item["private"]
    return Repository(id=item["id"], name=name, private=private, installation_id=installation_id)


def _raise_unless_partial(error: Node, repository_name: str) -> None:
    """Raise for a GraphQL error, except a missing repository or issue or an unreadable link."""
    kind, path = error.get("type"), error.get("path") or ()
    if kind == "NOT_FOUND" and 0 < len(path) <= 2:
        return
    if kind in ("NOT_FOUND", "FORBIDDEN") and LINKS.intersection(path):
        return
    reason = " ".join(error.get("message", "").split()).rstrip(".")
    if kind in ("FORBIDDEN", "INSUFFICIENT_SCOPES"):
        raise Refused(f"The issues of {repository_name} cannot be read ({reason}); allow Issues.")
    raise Overloaded(f"GitHub could not finish a query ({reason}); try again later.")
