"""The log of calls to the model, which also enforces the daily cap. It holds no issue text."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal, TypeVar

import sqlalchemy as sa
from msgspec import Struct

from bot.llm.endpoint import Endpoint, Prompt, Unanswered, complete
from corpus.store import Store
from corpus.tables import llm_calls

T = TypeVar("T")
Kind = Literal["judge", "sweep", "trial"]

# After this many time-outs in a row the model is left alone, so that issues do not queue behind it.
MOST_TIMEOUTS = 3
PAUSE = timedelta(minutes=5)

_SENT = llm_calls.c.state.not_in(("capped", "skipped"))


class Subject(Struct, frozen=True):
    """What a call is about."""

    kind: Kind
    repository_id: int | None = None
    number: int | None = None


class Call(Struct, frozen=True):
    at: datetime
    kind: Kind
    state: str
    reason: str | None


class Usage(Struct, frozen=True):
    """`unanswered` counts the calls that failed, and those that were not made."""

    calls: int = 0
    unanswered: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0

    def __str__(self) -> str:
        return (
            f"{self.calls:,} calls, {self.prompt_tokens:,} tokens in and "
            f"{self.completion_tokens:,} out; gone without {self.unanswered:,} times"
        )


@dataclass(frozen=True)
class Caller:
    """`unlogged` gives the number of today's calls that this store has no record of."""

    endpoint: Endpoint
    store: Store
    unlogged: Callable[[], int] = lambda: 0

    def ask(self, subject: Subject, prompt: Prompt, parse: Callable[[str], T]) -> T:
        """Make one call and return its parsed reply, or raise Unanswered. Either is logged."""
        # The row goes in before the count, so that of two workers the later sees the other's.
        call_id = self._log(subject, "sent")
        try:
            self._check_limits(subject)
            text, prompt_tokens, completion_tokens = complete(self.endpoint, prompt)
            self._update(call_id, prompt_tokens=prompt_tokens, completion_tokens=completion_tokens)
            parsed = parse(text)
        except Unanswered as error:
            self._update(call_id, state=error.state, reason=str(error))
            raise
        self._update(call_id, state="answered")
        return parsed

    def skip(self, subject: Subject, reason: str) -> Unanswered:
        """Log why no call is made, and return that as an error."""
        self._log(subject, "skipped", reason)
        return Unanswered("skipped", reason)

    def _check_limits(self, subject: Subject) -> None:
        now, cap = datetime.now(UTC), self.endpoint.daily_calls
        today = sa.select(sa.func.count()).where(_SENT, llm_calls.c.at >= midnight(now))
        ended = sa.select(llm_calls.c.state).where(_SENT, llm_calls.c.state != "sent")
        ended = ended.where(llm_calls.c.at > now - PAUSE - MOST_TIMEOUTS * self._timeout)
        with self.store.reading() as connection:
            spent = connection.scalar(today) or 0
            swept = connection.scalar(today.where(llm_calls.c.kind == "sweep")) or 0
            last = connection.scalars(ended.order_by(llm_calls.c.id.desc()).limit(MOST_TIMEOUTS))
            stalled = list(last) == ["timed-out"] * MOST_TIMEOUTS
        if spent + self.unlogged() > cap:
            raise Unanswered("capped", f"today's {cap:,} calls are used up")
        if subject.kind == "sweep" and swept > (cap + 1) // 2:
            raise Unanswered("capped", "the sweep has used its half of today's calls")
        if stalled:
            raise Unanswered("skipped", f"its last {MOST_TIMEOUTS} calls timed out")

    @property
    def _timeout(self) -> timedelta:
        return timedelta(seconds=self.endpoint.timeout)

    def _log(self, subject: Subject, state: str, reason: str | None = None) -> int:
        insert = sa.insert(llm_calls).values(
            at=datetime.now(UTC),
            kind=subject.kind,
            repository_id=subject.repository_id,
            number=subject.number,
            state=state,
            reason=reason,
        )
        with self.store.writing() as connection:
            return int(connection.execute(insert.returning(llm_calls.c.id)).scalar_one())

    def _update(self, call_id: int, **values: object) -> None:
        with self.store.writing() as connection:
            connection.execute(sa.update(llm_calls).filter_by(id=call_id).values(values))


def midnight(now: datetime) -> datetime:
    return now.astimezone(UTC).replace(hour=0, minute=0, second=0, microsecond=0)


def logged_calls(store: Store, since: datetime | None = None, **columns: object) -> list[Call]:
    """Return calls, oldest first, narrowed by `repository_id`, `number` or `kind`."""
    query = sa.select(*(llm_calls.c[name] for name in Call.__struct_fields__)).filter_by(**columns)
    query = query.where(llm_calls.c.at >= since) if since else query
    with store.reading() as connection:
        return [Call(*row) for row in connection.execute(query.order_by(llm_calls.c.id))]


def usage(store: Store, repository_id: int) -> Usage:
    query = sa.select(
        sa.func.count().filter(_SENT),
        sa.func.count().filter(llm_calls.c.reason.is_not(None)),
        sa.func.sum(llm_calls.c.prompt_tokens),
        sa.func.sum(llm_calls.c.completion_tokens),
    ).where(llm_calls.c.repository_id == repository_id)
    with store.reading() as connection:
        return Usage(*(int(value or 0) for value in connection.execute(query).one()))
