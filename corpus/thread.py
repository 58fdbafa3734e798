"""An issue with its comments: the one shape that is stored, imported and exported."""

import re
from collections.abc import Iterable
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


class Attachment(Struct, frozen=True):
    """What was read from a file that the reporter attached. `text` is empty if that was nothing."""

    url: str
    kind: Literal["picture", "log"]
    text: str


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
    attachments: tuple[Attachment, ...] = ()

    @property
    def reporters_texts(self) -> list[str]:
        own = (
            c for c in self.comments if c.author == self.author and not (c.automatic or c.hidden)
        )
        return [self.body, *(comment.body for comment in own)]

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


def with_attachments(thread: Thread, read: Iterable[Attachment]) -> Thread:
    """Return a thread with those of some attachments that its reporter's texts still link."""
    by_url, texts = {one.url: one for one in read}, thread.reporters_texts
    linked = (one for url, one in by_url.items() if any(url in text for text in texts))
    return replace(thread, attachments=tuple(linked))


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
    known = replace(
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
    return with_attachments(known, thread.attachments)
