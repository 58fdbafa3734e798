"""Key the index by document, keeping its vectors, and add a table for derived results."""

import sqlalchemy as sa
from alembic import op

from corpus.migrations import create_owned_table

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    create_owned_table(
        "documents",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("kind", "key", "part")),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("recipe", sa.Text, nullable=False),
        sa.Column("entry", sa.LargeBinary, nullable=False),
    )
    create_owned_table(
        "derived",
        sa.Column("number", sa.BigInteger, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("input_hash", "value")),
    )
    op.execute(
        "INSERT INTO documents SELECT repository_id, 'issue', CAST(number AS TEXT), 'opening', "
        "revision, recipe, entry FROM entries"
    )
    op.drop_table("entries")
    op.execute("UPDATE notes SET name = 'boilerplate' WHERE name = 'template'")
    op.execute("UPDATE notes SET name = 'threshold' WHERE name = 'bar'")
