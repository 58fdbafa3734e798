"""What the index searches: documents, such as the opening post of each thread."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from corpus.derived import Content
from corpus.text.forms import without_empty_form
from corpus.thread import Thread
from corpus.traces import Trace


class Ref(Struct, frozen=True, gc=False):
    """Identifies a search result. `source` is the id of the repository that holds it."""

    source: int
    kind: Literal["issue"]
    key: str


class Document(Struct, frozen=True, kw_only=True):
    """One searchable `part` of a `ref`. `order` ranks those created in the same second."""

    ref: Ref
    part: str
    title: str
    text: str
    prose: str
    traces: list[Trace]
    author: str
    created_at: datetime
    order: int = 0
    closed_at: datetime | None = None
    marked_duplicate: bool = False
    discussion: str = ""


def issue_ref(repository_id: int, number: int) -> Ref:
    return Ref(repository_id, "issue", str(number))


def opening_post(repository_id: int, thread: Thread, content: Content) -> Document:
    return Document(
        ref=issue_ref(repository_id, thread.number),
        part="opening",
        title=thread.title,
        text=without_empty_form(thread.body),
        prose=content.prose,
        traces=content.traces,
        author=thread.author,
        created_at=thread.created_at,
        order=thread.number,
        closed_at=thread.closed_at,
        marked_duplicate=bool(thread.duplicate_of),
        discussion="\n".join(
            c.body[:1000] for c in thread.comments[:200] if not (c.automatic or c.hidden)
        ),
    )
