"""Connections and transactions that behave alike on SQLite and PostgreSQL."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module
from pathlib import Path
from typing import Any

import msgspec
import sqlalchemy as sa

from corpus.errors import WenguError
from corpus.tables import SCHEMA_VERSION

MIGRATIONS = Path(__file__).with_name("migrations")
MIGRATION_LOCK = 0x77656E6775
LOCK_WAIT_SECONDS = 60


class Database:
    """A database at the current schema. Opening it migrates it."""

    def __init__(self, url: str) -> None:
        self.engine = _engine(url)
        self._sqlite = self.engine.dialect.name == "sqlite"
        # SQLite's own wait for the write lock polls; threads that queue here are woken at once.
        self.writer = threading.Lock() if self._sqlite else nullcontext()
        if self._version() != SCHEMA_VERSION:
            self._migrate()

    def reading(self) -> sa.Connection:
        return self.engine.connect()

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """Open a transaction. Keep it short: on SQLite it holds up every other writer."""
        with self.writer, self.engine.begin() as connection:
            if self._sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def insert(self, table: sa.Table) -> Any:
        """Return this database's INSERT, which has the `on_conflict_*` clauses."""
        return import_module(f"sqlalchemy.dialects.{self.engine.dialect.name}").insert(table)

    def upsert(
        self, connection: sa.Connection, table: sa.Table, rows: list[dict[str, Any]]
    ) -> None:
        """Insert rows; where the primary key is taken, overwrite the columns given."""
        if not rows:
            return
        insert = self.insert(table)
        changes = {name: insert.excluded[name] for name in rows[0] if not table.c[name].primary_key}
        connection.execute(insert.on_conflict_do_update(table.primary_key, set_=changes), rows)

    def empty_log(self) -> None:
        """Clear erased text from SQLite's write-ahead log, unless a long read blocks that."""
        if not self._sqlite:
            return
        with self.reading() as connection:
            pragma = connection.exec_driver_sql
            pragma("PRAGMA wal_checkpoint(PASSIVE)")  # Copies the log without blocking writers.
            pragma("PRAGMA busy_timeout=200")
            try:
                pragma("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                pragma(f"PRAGMA busy_timeout={LOCK_WAIT_SECONDS * 1000}")

    def _version(self) -> str | None:
        with self.reading() as connection:
            if not sa.inspect(connection).has_table("alembic_version"):
                return None
            return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()

    def _migrate(self) -> None:
        """Upgrade in one transaction, so that a killed process leaves the old schema intact."""
        from alembic import command, util
        from alembic.config import Config

        config = Config()
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        with self.writing() as connection:
            if not self._sqlite:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(MIGRATION_LOCK)))
            config.attributes["connection"] = connection
            try:
                command.upgrade(config, "head")
            except util.CommandError as error:
                raise WenguError(
                    f"The database was written by a newer Wengu ({error}); upgrade Wengu."
                ) from error


def json_text(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _engine(url: str) -> sa.Engine:
    scheme, _, rest = url.partition("://")
    # Parameters hold people's text, which must not reach logs through error messages.
    if scheme in ("postgres", "postgresql", "postgresql+psycopg"):
        url = f"postgresql+psycopg://{rest}"
        return sa.create_engine(url, pool_pre_ping=True, hide_parameters=True)
    if scheme != "sqlite":
        raise WenguError("DATABASE_URL must start with postgresql:// or sqlite://.")
    engine = sa.create_engine(
        url,
        connect_args={"timeout": LOCK_WAIT_SECONDS, "isolation_level": None},
        hide_parameters=True,
        max_overflow=-1,
    )
    sa.event.listen(engine, "connect", _prepare_sqlite)
    return engine


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    # secure_delete overwrites the text of deleted issues instead of leaving it in free pages.
    for pragma in ("journal_mode=WAL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
