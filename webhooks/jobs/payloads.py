"""The tasks and payloads of GitHub jobs. They hold ids, never issue or comment text."""

from datetime import datetime
from typing import TYPE_CHECKING

from msgspec import Struct

from corpus.thread import Repository
from webhooks.queue.table import Task

if TYPE_CHECKING:  # The web process must not load the index.
    from bot.first_reply import Occasion

ISSUE, REPOSITORY, CATCH_UP, VOTES = "issue", "repository", "catch-up", "votes"
INSTALLATION, DISCOVER = "installation", "discover"


class RepositoryRef(Struct, frozen=True, kw_only=True):
    """A repository as a delivery named it. Deliveries come late, so this may be out of date."""

    id: int
    name: str
    private: bool
    installation_id: int | None
    at: datetime
    archived: bool | None = None


class IssueEvent(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """An issue changed. `opened_at` is set for a new issue, and `comment_id` for a new comment."""

    repository: RepositoryRef
    number: int
    opened_at: datetime | None = None
    moved_here: bool = False
    comment_id: int | None = None
    edited: bool = False

    @property
    def occasion(self) -> "Occasion":
        if self.opened_at or self.moved_here:
            return "opened" if self.opened_at else "transferred"
        return "edited" if self.edited else "changed"


def ref_of(repository: Repository, now: datetime) -> RepositoryRef:
    return RepositoryRef(
        id=repository.id,
        name=repository.name,
        private=repository.private,
        installation_id=repository.installation_id,
        at=now,
    )


def issue_subject(repository_id: int, number: int) -> str:
    return f"{repository_id}#{number}"


def issue_task(change: IssueEvent, delivery: str) -> Task:
    subject = issue_subject(change.repository.id, change.number)
    # A new issue or comment has a fixed key, so a webhook and a catch-up queue only one job for it.
    comment = change.comment_id and f"comment {change.comment_id}"
    occasion = "opened" if change.opened_at else comment or delivery
    return Task(
        kind=ISSUE,
        key=f"{subject} {occasion}",
        payload=change,
        repository_id=change.repository.id,
        subject=subject,
        delivery=delivery,
    )


def repository_task(seen: RepositoryRef, delivery: str) -> Task:
    return Task(
        kind=REPOSITORY,
        key=f"{seen.id} {delivery}",
        payload=seen,
        repository_id=seen.id,
        subject=str(seen.id),
        delivery=delivery,
    )


def periodic_task(kind: str, repository_id: int | None) -> Task:
    """Return the one job of a periodic kind that a repository, or the server, has."""
    key = f"{repository_id} {kind}"
    return Task(kind=kind, key=key, payload=repository_id, repository_id=repository_id)
