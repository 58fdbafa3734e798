"""Key the index by document, keeping its vectors, and add a table for derived results."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _create(name: str, *columns: sa.Column[int] | sa.Column[str] | sa.Column[bytes]) -> None:
    owner = sa.ForeignKey("repositories.id", ondelete="CASCADE", onupdate="CASCADE")
    key = sa.Column("repository_id", sa.BigInteger, owner, primary_key=True)
    op.create_table(name, key, *columns)


def upgrade() -> None:
    _create(
        "documents",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("kind", "key", "part")),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("recipe", sa.Text, nullable=False),
        sa.Column("entry", sa.LargeBinary, nullable=False),
    )
    _create(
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
