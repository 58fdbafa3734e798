"""Send requests to one repository, even after it is renamed or another takes its old name."""

import time
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Any

from msgspec.structs import replace

from corpus.github import query_errors
from corpus.github.api import Api
from corpus.github.errors import Gone, IssuesOff, Moved, Overloaded, Refused, Unreadable
from corpus.github.limits import low_until, remaining, server_time
from corpus.github.nodes import Node
from corpus.thread import Repository

# How long to use a repository's name before checking again that it has the same id.
TRUST_SECONDS = 60


class Remote:
    """A repository on GitHub. `requests` counts what has been sent to it."""

    def __init__(self, api: Api, known: Repository) -> None:
        self.requests = 0
        self.server_time = datetime.now(UTC)
        self.low_until: datetime | None = None
        self.points_left: int | None = None
        self.bulk = False
        self._api, self._known = api, known
        self._has_issues = True
        self._trusted_until = 0.0

    @property
    def id(self) -> int:
        return self.repository().id if self._known.imported else self._known.id

    def repository(self, *, afresh: bool = False) -> Repository:
        """Return the current repository, asking GitHub unless it was checked just now."""
        if afresh or time.monotonic() >= self._trusted_until:
            self._look_up()
        return self._known

    def has_issues(self) -> bool:
        self.repository()
        return self._has_issues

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

    def graphql(
        self, query: Callable[[frozenset[str]], str], *, gaps: bool = False, **variables: object
    ) -> Node:
        """Run `query(missing_fields)` and return the `repository` object of the response.

        With `gaps`, an issue that is withheld is null instead of raising Unreadable.
        """
        # GitHub would charge for the query, so once issues are known to be off, ask REST first.
        if not self._has_issues and not self.has_issues():
            raise IssuesOff(self._known.name)
        found = self._query(query, variables, gaps)
        if not found or not self._is_ours(found["databaseId"]):
            self._look_up()
            found = self._query(query, variables, gaps)
        if not found or not self._is_ours(found["databaseId"]):
            raise self._unknown()
        self._learn(found["databaseId"], found["nameWithOwner"], private=found["isPrivate"])
        self._has_issues = found["hasIssuesEnabled"]
        if not self._has_issues:
            raise IssuesOff(self._known.name)
        return found

    def _query(
        self, query: Callable[[frozenset[str]], str], variables: Mapping[str, object], gaps: bool
    ) -> Node | None:
        owner, name = self._known.name.split("/")
        missing = self._api.missing_fields
        self.requests += 1
        try:
            given = {"owner": owner, "name": name, **variables}
            answer = self._api.graphql(query(missing), given, bulk=self.bulk)
        except Moved as moved:
            raise Refused(str(moved), moved.status) from moved
        self.server_time = server_time(answer.headers, datetime.now(UTC))
        self.low_until = low_until(answer.headers, datetime.now(UTC))
        self.points_left = remaining(answer.headers)
        errors = answer.data.get("errors") or []
        if lacking := query_errors.undefined(errors) - missing:
            self._api.missing_fields = missing | lacking
            return self._query(query, variables, gaps)
        for error in errors:
            failure = query_errors.failure(error, self._known.name)
            if failure and not (gaps and isinstance(failure, Unreadable)):
                raise failure
        if not answer.data.get("data"):
            raise Overloaded("GitHub answered a query with nothing; try again later.")
        query_errors.mark_withheld_types(answer.data["data"], errors)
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
        self._has_issues = found.get("has_issues", True)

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
