"""The log of writes to GitHub: what was planned, done or skipped on each issue, and why."""

from datetime import datetime
from typing import Any, Literal

import msgspec
import sqlalchemy as sa
from msgspec import Struct

from corpus.database import json_text
from corpus.store import Store
from corpus.tables import actions

ADVICE = "advice"

# `planned`: a write was about to be sent, and whether it arrived is unknown.
# `withdrawn`: Wengu deleted its comment. `removed`: somebody else did.
State = Literal["skipped", "planned", "done", "withdrawn", "removed"]


class Detail(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The evidence for an action and the votes on its comment. No issue text is stored.

    `version` is a digest of the title, body and later logs that were answered.
    """

    version: str | None = None
    suggested: tuple[int, ...] = ()
    confidence: float | None = None
    relevance: float | None = None
    # A digest of the comment as Wengu last wrote it.
    written: str | None = None
    upvotes: int = 0
    downvotes: int = 0


class Action(Struct, frozen=True, kw_only=True):
    """One act. An issue has at most one of each `kind`, which is also its comment's marker."""

    repository_id: int
    number: int
    kind: str
    state: State
    at: datetime
    reason: str | None = None
    comment_id: int | None = None
    detail: Detail = Detail()


def record(store: Store, action: Action) -> Action:
    with store.writing() as connection:
        store.upsert(connection, actions, [_row(action)])
    return action


def record_over(store: Store, action: Action, previous: Action | None) -> bool:
    """Record an action only if the log still holds `previous`, so only one worker wins a race."""
    statement = store.insert(actions).values(_row(action))
    unchanged = (
        (actions.c.state == previous.state) & (actions.c.at == previous.at)
        if previous
        else sa.false()
    )
    statement = statement.on_conflict_do_update(
        actions.primary_key, set_=_row(action), where=unchanged
    )
    with store.writing() as connection:
        return connection.scalar(statement.returning(actions.c.number)) is not None


def recorded(store: Store, repository_id: int, number: int, kind: str) -> Action | None:
    found = history(store, repository_id, number=number, kind=kind)
    return found[0] if found else None


def history(store: Store, repository_id: int, **columns: object) -> list[Action]:
    """Return a repository's acts, oldest first, narrowed by `number`, `kind` or `state`."""
    query = sa.select(actions).filter_by(repository_id=repository_id, **columns)
    with store.reading() as connection:
        rows = connection.execute(query.order_by(actions.c.at)).all()
    return [_action(**row._asdict()) for row in rows]


def posted_advice(store: Store, repository_id: int) -> list[Action]:
    """Return each advice comment that was posted, even if a maintainer then deleted it."""
    logged = history(store, repository_id, kind=ADVICE)
    return [action for action in logged if action.state in ("done", "removed")]


def _row(action: Action) -> dict[str, Any]:
    return msgspec.structs.asdict(action) | {"detail": json_text(action.detail)}


def _action(detail: str, **columns: Any) -> Action:
    return Action(detail=msgspec.json.decode(detail, type=Detail), **columns)
