"""Add the pages of a repository's docs."""

import sqlalchemy as sa

from corpus.migrations import create_owned_table

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    create_owned_table(
        "pages",
        sa.Column("path", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("version", "text")),
        sa.Column("vectors", sa.LargeBinary),
    )
