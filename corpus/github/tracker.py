"""The reads and writes of one repository's issues."""

from base64 import b64decode
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Literal, get_args
from urllib.parse import quote

from msgspec import Struct

from corpus.github import queries
from corpus.github.api import Api
from corpus.github.errors import Gone, RateLimited, Refused, Unavailable
from corpus.github.nodes import Node, to_thread
from corpus.github.remote import Remote
from corpus.thread import Repository, Thread

SETTINGS_PATH = ".github/wengu.yml"
# GraphQL's integers have 32 bits.
NUMBERS = range(1, 2**31)

Permission = Literal["admin", "maintain", "write", "triage", "read", "none"]


class Page(Struct, frozen=True, kw_only=True):
    """Threads in order of update. `total` counts all that match, and `after` leads to more."""

    threads: tuple[Thread, ...]
    total: int
    last_update: datetime | None
    after: str | None
    server_time: datetime


class Tracker:
    """One repository's issues. Any call may raise RateLimited, Unavailable, Refused or Gone."""

    def __init__(self, api: Api, repository: Repository, login: Callable[[], str]) -> None:
        self._remote = Remote(api, repository)
        self._login = login

    @property
    def login(self) -> str:
        """The author of what Wengu writes, as `Comment.author` gives it."""
        return self._login()

    @property
    def requests(self) -> int:
        """How many requests this tracker has sent."""
        return self._remote.requests

    @property
    def repository_id(self) -> int:
        """This costs a request only if the tracker was opened by name."""
        return self._remote.id

    def now(self) -> datetime:
        """Return the time by GitHub's clock, as of the last read. The host's may be wrong."""
        return self._remote.server_time

    def repository(self) -> Repository:
        """Return the current id, name and visibility. Just after a read, this costs no request."""
        return self._remote.repository()

    def thread(self, number: int) -> Thread | None:
        """Read an issue whole. None means deleted, transferred, never there, or a pull request."""
        if number not in NUMBERS:
            return None
        issue = self._remote.graphql(queries.one_issue, number=number)["issue"]
        if self._is_issue(issue, number) and (thread := self._whole(issue)):
            return thread
        # GraphQL can lag behind a new issue. Confirm with REST, as None makes the caller erase it.
        with suppress(Gone):
            if "pull_request" not in self._remote.rest("GET", f"/issues/{number}"):
                raise Unavailable(f"GitHub cannot show issue {number} yet; try again later.")
        return None

    def updated(self, since: datetime | None, *, after: str | None = None, size: int = 50) -> Page:
        """Read a page of the threads updated at or after a time, least recent first."""
        start = since and since.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        found = self._remote.graphql(queries.updated_issues, since=start, after=after, size=size)
        server_time, listed = self._remote.server_time, found["issues"]
        issues = [issue for issue in listed["nodes"] if issue]
        return Page(
            threads=tuple(filter(None, map(self._whole, issues))),
            total=listed["totalCount"],
            last_update=datetime.fromisoformat(issues[-1]["updatedAt"]) if issues else None,
            after=listed["pageInfo"]["endCursor"] if listed["pageInfo"]["hasNextPage"] else None,
            server_time=server_time,
        )

    def keep_reserve(self) -> None:
        """Raise RateLimited if more bulk reading would leave too little for answering issues."""
        if until := self._remote.low_until:
            raise RateLimited(until)

    def absent(self, numbers: Sequence[int]) -> list[int]:
        """Return those of up to a hundred issues that seem to be gone, in one request."""
        found = self._remote.graphql(lambda _: queries.presence(n for n in numbers if n in NUMBERS))
        return [n for n in numbers if not self._is_issue(found.get(f"n{n}"), n)]

    def settings_text(self) -> str | None:
        """Return the settings file on the default branch. None means that there surely is none."""
        before, name = self.requests, self.repository().name
        just_seen = self.requests > before
        try:
            file = self._remote.rest("GET", f"/contents/{SETTINGS_PATH}")
        except Gone:
            # A repository that is no longer visible gives the same 404; this call raises if so.
            self._remote.repository(afresh=not just_seen)
            return None
        except Refused as refusal:
            if refusal.status != 403:
                raise
            raise Refused(
                f"{SETTINGS_PATH} in {name} cannot be read; give Wengu read access to Contents, "
                "or to that single file."
            ) from refusal
        if isinstance(file, dict) and file.get("encoding") == "base64":
            with suppress(UnicodeDecodeError):
                return b64decode(file["content"]).decode("utf-8-sig")
        raise Refused(
            f"{SETTINGS_PATH} in {name} must be a UTF-8 file under 1 MB; save it so.", 422
        )

    def permission(self, login: str) -> Permission:
        """Return someone's real role, which `author_association` hides for private members."""
        try:
            found = self._remote.rest("GET", f"/collaborators/{quote(login, safe='')}/permission")
        except Gone:
            return "none"
        # A custom role has a name of its own, and the permission of the role that it extends.
        named = found.get("role_name") in get_args(Permission)
        role: Permission = found["role_name" if named else "permission"]
        return role

    def post_comment(self, number: int, body: str) -> int:
        """Comment and return the comment's id. After Unclear, look for it before trying again."""
        return int(self._remote.rest("POST", f"/issues/{number}/comments", {"body": body})["id"])

    def edit_comment(self, comment_id: int, body: str) -> None:
        """Rewrite a comment, or raise Gone if someone has deleted it."""
        self._remote.rest("PATCH", f"/issues/comments/{comment_id}", {"body": body})

    def delete_comment(self, comment_id: int) -> None:
        with suppress(Gone):
            self._remote.rest("DELETE", f"/issues/comments/{comment_id}")

    def react(self, comment_id: int, content: str = "eyes") -> None:
        self._remote.rest("POST", f"/issues/comments/{comment_id}/reactions", {"content": content})

    def add_label(self, number: int, label: str) -> None:
        self._remote.rest("POST", f"/issues/{number}/labels", {"labels": [label]})

    def remove_label(self, number: int, label: str) -> None:
        with suppress(Gone):
            self._remote.rest("DELETE", f"/issues/{number}/labels/{quote(label, safe='')}")

    def close(self, number: int, reason: Literal["completed", "not_planned"]) -> None:
        self._remote.rest("PATCH", f"/issues/{number}", {"state": "closed", "state_reason": reason})

    def reopen(self, number: int) -> None:
        self._remote.rest("PATCH", f"/issues/{number}", {"state": "open"})

    def _is_issue(self, issue: Node | None, number: int) -> bool:
        """Tell whether this is the issue asked for, and not what it became after a transfer."""
        here = {"databaseId": self.repository_id}
        return bool(issue and issue["number"] == number and issue["repository"] == here)

    def _whole(self, issue: Node) -> Thread | None:
        """Fetch the rest of each long list. None means that the issue went away meanwhile."""
        for name in queries.LONG_LISTS:
            listed = issue[name]
            while listed and listed["pageInfo"]["hasNextPage"]:
                listed = self._rest_of(issue["number"], name, listed["pageInfo"]["endCursor"])
                if listed is None:
                    return None
                issue[name]["nodes"] += listed["nodes"]
        return to_thread(issue)

    def _rest_of(self, number: int, name: str, after: str) -> Node | None:
        found = self._remote.graphql(lambda _: queries.rest_of(name), number=number, after=after)
        return found["issue"][name] if found["issue"] else None
