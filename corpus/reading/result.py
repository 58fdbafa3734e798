"""What reading a thread yields."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from corpus.thread import Comment

Outcome = Literal["solved", "duplicate", "declined", "abandoned", "open"]
Turn = Literal["maintainers", "reporter", "nobody"]
Kind = Literal["cause", "fix"]
Role = Literal["maintainer", "reporter", "other"]
Request = Literal["text", "trace", "version", "reproduction"]


class Answer(Struct, frozen=True, kw_only=True):
    """A cause or a fix. `text` is the author's Markdown, cut down but not yet escaped."""

    comment_id: int
    kind: Kind
    text: str
    author: str
    role: Role
    written_at: datetime
    confirmed: bool = False
    # A maintainer said that it is right.
    endorsed: bool = False
    # A maintainer made it the thread's answer. It may then be from another thread's `number`.
    official: bool = False
    number: int | None = None


class Reading(Struct, frozen=True, kw_only=True):
    """How a thread ended, its answers (best first), and whose turn it is.

    `refers_to` holds the issues offered as the answer ("see #12"), `requests` what helpers asked
    the reporter for, and `awaited` the comment that the reporter has yet to answer.
    """

    outcome: Outcome
    answers: tuple[Answer, ...] = ()
    waiting_on: Turn = "maintainers"
    duplicate_of: tuple[int, ...] = ()
    refers_to: tuple[int, ...] = ()
    requests: frozenset[Request] = frozenset()
    awaited: Comment | None = None
