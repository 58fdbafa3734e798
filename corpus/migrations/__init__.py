"""Alembic's scripts. `corpus.database` runs them when a store is opened."""

from typing import Any

import sqlalchemy as sa
from alembic import op


def create_owned_table(name: str, *columns: sa.Column[Any] | sa.Index) -> None:
    """Create a table whose rows are keyed by a repository, and deleted with it."""
    owner = sa.ForeignKey("repositories.id", ondelete="CASCADE", onupdate="CASCADE")
    op.create_table(
        name, sa.Column("repository_id", sa.BigInteger, owner, primary_key=True), *columns
    )
