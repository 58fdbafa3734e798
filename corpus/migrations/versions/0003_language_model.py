"""Add the log of calls to a language model, and what it decided."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "llm_calls",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("at", sa.DateTime, nullable=False, index=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("kind", "state")),
        *(sa.Column(name, sa.BigInteger) for name in ("repository_id", "number")),
        sa.Column("reason", sa.Text),
        *(sa.Column(name, sa.Integer) for name in ("prompt_tokens", "completion_tokens")),
    )
    owner = sa.ForeignKey("repositories.id", ondelete="CASCADE", onupdate="CASCADE")
    op.create_table(
        "llm_results",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("repository_id", sa.BigInteger, owner),
        *(sa.Column(name, sa.BigInteger) for name in ("number", "quoted")),
        sa.Column("value", sa.Text, nullable=False),
    )
