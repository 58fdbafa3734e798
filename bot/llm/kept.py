"""Keep what the model decided, so that the same question is paid for once."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import TypeVar

import msgspec
import sqlalchemy as sa

from bot.llm.calls import Subject
from corpus.database import json_text
from corpus.store import Store
from corpus.tables import llm_results

T = TypeVar("T")

# A judge's result may hold a translation, which must not long outlive the comment that it is of.
JUDGED_FOR = timedelta(days=7)


def recall(store: Store, key: str, kind: type[T]) -> T | None:
    with store.reading() as connection:
        value = connection.scalar(sa.select(llm_results.c.value).filter_by(key=key))
    with suppress(msgspec.DecodeError):  # Another version of Wengu wrote it.
        return msgspec.json.decode(value, type=kind) if value else None
    return None


def keep(
    store: Store, key: str, subject: Subject, value: object, *, quoted: int | None = None
) -> None:
    """Store a result. It is erased with its issue, and with the `quoted` one."""
    row = msgspec.structs.asdict(subject) | {"key": key, "quoted": quoted, "at": datetime.now(UTC)}
    with store.writing() as connection:
        store.upsert(connection, llm_results, [row | {"value": json_text(value)}])
    forget_old(store)


def forget_old(store: Store) -> None:
    old = llm_results.c.at < datetime.now(UTC) - JUDGED_FOR
    with store.writing() as connection:
        connection.execute(sa.delete(llm_results).filter_by(kind="judge").where(old))
