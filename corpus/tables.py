"""The schema. Any change here needs a migration in `migrations/versions`."""

import time
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

# The newest migration, named here so that an up-to-date store opens without importing Alembic.
SCHEMA_VERSION = "0004"


class Moment(sa.TypeDecorator[datetime]):
    """A time that is UTC in the database and aware in Python, whatever the server's zone."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def _owner() -> sa.ForeignKey:
    return sa.ForeignKey("repositories.id", ondelete="CASCADE", onupdate="CASCADE")


def _owned_table(name: str, *columns: sa.Column[Any] | sa.Index) -> sa.Table:
    key = sa.Column("repository_id", sa.BigInteger, _owner(), primary_key=True)
    return sa.Table(name, metadata, key, *columns)


metadata = sa.MetaData()

repositories = sa.Table(
    "repositories",
    metadata,
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("private", sa.Boolean, nullable=False),
    sa.Column("installation_id", sa.BigInteger),
    sa.Column("installed_at", Moment),
    sa.Column("saved_at", Moment, nullable=False),
    # Rises with each write to the repository's threads; readers follow it to keep up. It starts
    # from the clock, as a reader may have followed the same repository before it was erased.
    sa.Column("revision", sa.BigInteger, nullable=False, default=lambda: time.time_ns() // 1000),
)

threads = _owned_table(
    "threads",
    sa.Column("number", sa.BigInteger, primary_key=True),
    sa.Column("revision", sa.BigInteger, nullable=False),
    sa.Column("read_at", Moment, nullable=False),
    # "open", "closed", or "deleted" for a row that stays only to tell readers that it has gone.
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("document", sa.Text),
    sa.Index("threads_by_revision", "repository_id", "revision", "number", "state"),
)

# The index's rows; see `corpus.documents`. They can be deleted at the cost of encoding again.
documents = _owned_table(
    "documents",
    *(sa.Column(name, sa.Text, primary_key=True) for name in ("kind", "key", "part")),
    sa.Column("revision", sa.BigInteger, nullable=False),
    sa.Column("recipe", sa.Text, nullable=False),
    sa.Column("entry", sa.LargeBinary, nullable=False),
)

# Cached results for each thread; see `corpus.derived`. They too can be deleted and rebuilt.
derived = _owned_table(
    "derived",
    sa.Column("number", sa.BigInteger, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    *(sa.Column(name, sa.Text, nullable=False) for name in ("input_hash", "value")),
)

# A repository's README, FAQ and docs. `vectors` are the index's, and can be made again.
pages = _owned_table(
    "pages",
    sa.Column("path", sa.Text, primary_key=True),
    *(sa.Column(name, sa.Text, nullable=False) for name in ("version", "text")),
    sa.Column("vectors", sa.LargeBinary),
)

# Small JSON values that belong to a repository, such as the sync cursor.
notes = _owned_table(
    "notes",
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", sa.Text, nullable=False),
)

# What was done, or not done, on each issue; see `bot.action_log`.
actions = _owned_table(
    "actions",
    sa.Column("number", sa.BigInteger, primary_key=True),
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("at", Moment, nullable=False),
    sa.Column("reason", sa.Text),
    sa.Column("comment_id", sa.BigInteger),
    sa.Column("detail", sa.Text, nullable=False),
)

# Each call to the language model, or the reason for none; see `bot.llm.calls`. The rows outlive
# their repository, so that installing it again does not lift the daily cap.
llm_calls = sa.Table(
    "llm_calls",
    metadata,
    sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
    sa.Column("at", Moment, nullable=False, index=True),
    *(sa.Column(name, sa.Text, nullable=False) for name in ("kind", "state")),
    *(sa.Column(name, sa.BigInteger) for name in ("repository_id", "number")),
    sa.Column("reason", sa.Text),
    *(sa.Column(name, sa.Integer) for name in ("prompt_tokens", "completion_tokens")),
)

# What the language model decided; see `bot.llm.kept`.
llm_results = sa.Table(
    "llm_results",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("at", Moment, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("repository_id", sa.BigInteger, _owner()),
    *(sa.Column(name, sa.BigInteger) for name in ("number", "quoted")),
    sa.Column("value", sa.Text, nullable=False),
)

# The queue; see `webhooks.queue.table`.
jobs = sa.Table(
    "jobs",
    metadata,
    sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
    sa.Column("key", sa.Text, nullable=False, unique=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("payload", sa.Text, nullable=False),
    sa.Column("repository_id", sa.BigInteger),
    sa.Column("subject", sa.Text),
    sa.Column("delivery", sa.Text),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("queued_at", Moment, nullable=False),
    # When a waiting job may start, or a running job's lease ends.
    sa.Column("due_at", Moment, nullable=False),
    sa.Column("lease", sa.Text),
    sa.Column("failures", sa.Integer, nullable=False),
    sa.Column("deaths", sa.Integer, nullable=False),
    sa.Column("error", sa.Text),
    sa.Index("jobs_by_time", "state", "due_at"),
    sa.Index(
        "one_running_job_a_subject",
        "subject",
        unique=True,
        sqlite_where=sa.text("state = 'running'"),
        postgresql_where=sa.text("state = 'running'"),
    ),
)

# The workers that are able to answer, so that a web process can tell whether it is ready.
workers = sa.Table(
    "workers",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("alive_until", Moment, nullable=False),
)
