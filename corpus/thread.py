"""An issue with its comments: the one shape that is stored, imported and exported."""

import re
from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

# The hidden marker in every comment that Wengu writes starts with this.
MARKER_PREFIX = "<!-- wengu:"
# A regular expression for OWNER/REPO. The name goes into paths, so it is never `.` or `..`.
REPOSITORY_NAME = r"(?a:[\w-]{1,100}/(?!\.\.?(?![\w.-]))[\w.-]{1,100})"
SIMILAR_COMMAND = re.compile(r"/similar(?![\w/.-])", re.IGNORECASE | re.ASCII)


def is_bot(login: str) -> bool:
    """Tell a bot by its login. Older ones run on ordinary accounts, which GitHub does not mark."""
    return login.lower().endswith(("[bot]", "-bot", "_bot", "-robot"))


class Repository(Struct, frozen=True, kw_only=True):
    """An issue tracker. `id` is GitHub's, or a negative placeholder until that is known."""

    id: int
    name: str
    private: bool = True
    installation_id: int | None = None
    installed_at: datetime | None = None

    @property
    def imported(self) -> bool:
        """Tell whether it came from a file and has never been read from GitHub."""
        return self.id < 0


class Comment(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One reply. Bots' logins end in `[bot]`, as in GitHub's REST API."""

    id: int
    author: str
    author_association: str
    created_at: datetime
    body: str
    by_bot: bool = False
    upvotes: int = 0
    downvotes: int = 0
    edited_at: datetime | None = None
    editor: str | None = None
    # Why a moderator hid it, such as "outdated" or "spam".
    hidden: str | None = None

    @property
    def automatic(self) -> bool:
        """Tell whether a bot wrote this. Wengu counts even when it posts with a person's token."""
        return self.by_bot or is_bot(self.author) or self.body.startswith(MARKER_PREFIX)


class Change(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The pull request (with a number) or commit that closed an issue."""

    url: str
    number: int | None = None
    merged_at: datetime | None = None


class Event(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Something done to an issue other than commenting.

    `duplicated` means that another issue was marked as a duplicate of this one.
    """

    kind: Literal[
        "labeled", "unlabeled", "closed", "reopened", "transferred", "duplicated", "comment_deleted"
    ]
    at: datetime
    actor: str
    by_bot: bool = False
    label: str | None = None
    # Who had written a comment that was deleted.
    comment_author: str | None = None

    @property
    def automatic(self) -> bool:
        return self.by_bot or is_bot(self.actor)


class Thread(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """An issue. Times are UTC; comments and events are oldest first.

    In `open_pull_requests`, 0 stands for one that is in another repository or cannot be read.
    """

    number: int
    title: str
    body: str
    author: str
    created_at: datetime
    closed_at: datetime | None
    state: Literal["open", "closed"]
    state_reason: str | None
    labels: tuple[str, ...]
    duplicate_of: tuple[int, ...]
    comments: tuple[Comment, ...]
    author_association: str = "NONE"
    by_bot: bool = False
    edited_at: datetime | None = None
    closing_change: Change | None = None
    open_pull_requests: tuple[int, ...] = ()
    upvotes: int = 0
    assignees: tuple[str, ...] = ()
    milestone: str | None = None
    issue_type: str | None = None
    locked: bool = False
    lock_reason: str | None = None
    pinned: bool = False
    events: tuple[Event, ...] = ()

    @property
    def automatic(self) -> bool:
        return self.by_bot or is_bot(self.author)


def hiding_reason(minimized: bool | None, reason: str | None) -> str | None:
    """Return `Comment.hidden` from GitHub's two fields, of which either may be missing."""
    return (reason or "").lower().replace("_", "-") or ("hidden" if minimized else None)


def is_repository_name(text: str) -> bool:
    return bool(re.fullmatch(REPOSITORY_NAME, text))


def new_thread(
    *, title: str, body: str, created_at: datetime, number: int = 0, author: str = ""
) -> Thread:
    """Return an issue as it stands when opened. Number 0 is free text that is in no tracker."""
    return Thread(
        number=number,
        title=title,
        body=body,
        author=author,
        created_at=created_at,
        closed_at=None,
        state="open",
        state_reason=None,
        labels=(),
        duplicate_of=(),
        comments=(),
    )


def as_of(thread: Thread, moment: datetime) -> Thread:
    """Return what was known of a thread just before a moment.

    Undated facts, such as labels and duplicate links, become known at the close. Votes are
    always dropped, since they are undated and keep coming after the close.
    """
    if thread.closed_at and thread.closed_at < moment:
        known = thread
    else:
        known = new_thread(
            number=thread.number,
            title=thread.title,
            body=thread.body,
            author=thread.author,
            created_at=thread.created_at,
        )
    return replace(
        known,
        author_association=thread.author_association,
        by_bot=thread.by_bot,
        upvotes=0,
        comments=tuple(
            replace(comment, upvotes=0, downvotes=0)
            for comment in thread.comments
            if comment.created_at < moment
        ),
        events=tuple(event for event in thread.events if event.at < moment),
    )
