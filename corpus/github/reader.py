"""The reads of one repository's issues."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from corpus.github import queries
from corpus.github.errors import Gone, RateLimited, Unavailable
from corpus.github.nodes import Node, to_comments, to_thread
from corpus.github.remote import Remote
from corpus.thread import Comment, Repository, Thread

# GraphQL's integers have 32 bits.
NUMBERS = range(1, 2**31)
# How long after a new comment its issue may be stamped as updated.
STAMP_DELAY = timedelta(seconds=5)


class Page(Struct, frozen=True, kw_only=True):
    """Issues, newest first. `total` counts all that match, and `after` leads to more.

    `updates` has the time of every issue on the page, whether or not it is among `threads`.
    The `skimmed` ones have their earlier comments from a stored copy.
    """

    updates: dict[int, datetime]
    total: int
    after: str | None
    server_time: datetime
    threads: tuple[Thread, ...] = ()
    skimmed: frozenset[int] = frozenset()


class Reader:
    """Any call may raise RateLimited, Unavailable, Refused or Gone."""

    def __init__(self, remote: Remote) -> None:
        self._remote = remote

    @property
    def requests(self) -> int:
        """How many requests this tracker has sent."""
        return self._remote.requests

    @property
    def points_left(self) -> int | None:
        """What the last query left of the hourly GraphQL limit, if the server has one."""
        return self._remote.points_left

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

    def has_issues(self) -> bool:
        """Tell whether issues are switched on. This costs no GraphQL points."""
        return self._remote.has_issues()

    def thread(self, number: int, stored: Thread | None = None) -> Thread | None:
        """Read an issue. None means deleted, transferred, never there, or a pull request.

        With `stored`, only the latest hundred comments are read if the earlier ones are sure to be
        the same in number and order. Edits, votes and hiding among those then go unseen.
        """
        if number not in NUMBERS:
            return None
        if thread := self._skim(stored):
            return thread
        issue = self._remote.graphql(queries.one_issue, number=number)["issue"]
        if self._is_issue(issue, number) and (thread := self._whole(issue)):
            return thread
        # GraphQL can lag behind a new issue. Confirm with REST, as None makes the caller erase it.
        with suppress(Gone):
            if "pull_request" not in self._remote.rest("GET", f"/issues/{number}"):
                raise Unavailable(f"GitHub cannot show issue {number} yet; try again later.")
        return None

    def updated(
        self,
        since: datetime | None,
        *,
        after: str | None = None,
        size: int = 50,
        stored: Callable[[int], Thread | None] = lambda number: None,
    ) -> Page:
        """Read a page of the threads updated at or after a time.

        A long thread that is `stored` is skimmed if its last update was a new comment.
        """
        page, issues = self._list(queries.whole_issues, since, after, size, gaps=False)
        threads, skimmed = [], set()
        for issue in issues:
            number, is_long = issue["number"], issue["comments"]["pageInfo"]["hasNextPage"]
            thread = self._skim(stored(number)) if is_long else None
            if thread and page.updates[number] <= thread.comments[-1].created_at + STAMP_DELAY:
                skimmed.add(number)
            else:
                thread = self._whole(issue)
            threads += [thread] if thread else []
        return replace(page, threads=tuple(threads), skimmed=frozenset(skimmed))

    def listed(self, since: datetime | None, *, after: str | None = None, size: int = 50) -> Page:
        """Return the same page as `updated` without its threads, which no one issue can spoil."""
        return self._list(queries.issue_numbers, since, after, size, gaps=True)[0]

    def absent(self, numbers: Sequence[int]) -> list[int]:
        """Return those of up to a hundred issues that seem to be gone, in one request."""
        query = queries.presence(n for n in numbers if n in NUMBERS)
        found = self._remote.graphql(lambda _: query, gaps=True)
        return [n for n in numbers if not self._is_issue(found.get(f"n{n}"), n)]

    def keep_reserve(self) -> None:
        """Raise RateLimited if more bulk reading would leave too little for answering issues."""
        if until := self._remote.low_until:
            raise RateLimited(until)

    @contextmanager
    def in_bulk(self) -> Iterator[None]:
        """Pause between the reads in this block, so that they bring on no secondary limit."""
        self._remote.bulk = True
        try:
            yield
        finally:
            self._remote.bulk = False

    def _list(
        self,
        query: Callable[[frozenset[str]], str],
        since: datetime | None,
        after: str | None,
        size: int,
        *,
        gaps: bool,
    ) -> tuple[Page, list[Node]]:
        start = since and since.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        found = self._remote.graphql(query, gaps=gaps, since=start, after=after, size=size)
        listed = found["issues"]
        issues = [issue for issue in listed["nodes"] if issue]
        page = Page(
            updates={it["number"]: datetime.fromisoformat(it["updatedAt"]) for it in issues},
            total=listed["totalCount"],
            after=listed["pageInfo"]["endCursor"] if listed["pageInfo"]["hasNextPage"] else None,
            server_time=self.now(),
        )
        return page, issues

    def _is_issue(self, issue: Node | None, number: int) -> bool:
        """Tell whether this is the issue asked for, and not what it became after a transfer."""
        here = {"databaseId": self.repository_id}
        return bool(issue and issue["number"] == number and issue["repository"] == here)

    def _skim(self, stored: Thread | None) -> Thread | None:
        """Read all but a long thread's earlier comments. None means that it must be read whole."""
        if not stored or len(stored.comments) <= queries.LIST_SIZE:
            return None
        query = partial(queries.one_issue, latest_comments=True)
        issue = self._remote.graphql(query, number=stored.number)["issue"]
        if not self._is_issue(issue, stored.number):
            return None
        latest, total = to_comments(issue["comments"]), issue["comments"]["totalCount"]
        comments = _joined(stored.comments, latest, total)
        thread = self._whole(issue | {"comments": None}) if comments else None
        return thread and replace(thread, comments=comments)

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


def _joined(
    stored: tuple[Comment, ...], latest: tuple[Comment, ...], total: int
) -> tuple[Comment, ...]:
    """Return all the comments, or none if the stored ones do not lead up to the latest.

    Comments are only ever added at the end. So if the first of the latest is still in the same
    place, none before it has been deleted.
    """
    place = total - len(latest)
    fits = latest and 0 <= place < len(stored) and stored[place].id == latest[0].id
    return stored[:place] + latest if fits else ()
