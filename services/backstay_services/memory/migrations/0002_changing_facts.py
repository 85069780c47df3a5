"""Let entries expire and have cues, keep their vectors, and index names such as C#."""

import sqlalchemy as sa
from alembic import op

from backstay_services.memory import postings
from backstay_services.memory.terms import signed_names

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("entries", sa.Column("expires", sa.String, nullable=False, server_default=""))
    op.add_column("entries", sa.Column("cues", sa.JSON, nullable=False, server_default="[]"))
    op.create_table(
        "vectors",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("entry", sa.Integer, sa.ForeignKey("entries.id", ondelete="CASCADE"), nullable=False, unique=True),
        sa.Column("space", sa.Integer, nullable=False),
        sa.Column("slot", sa.BigInteger, nullable=False),
        sa.Column("model", sa.String, nullable=False),
        sa.Column("vector", sa.LargeBinary, nullable=False),
        sa.Index("vectors_by_space", "space", "model", "id"),
        sqlite_autoincrement=True,
    )
    _index_signed_names(op.get_bind())


def _index_signed_names(connection: sa.Connection) -> None:
    """They are further terms of entries that are indexed already, so the rest of the index stands."""
    indexed = "NOT superseded AND kind NOT IN ('scenario', 'persona')"
    query = sa.text(f"SELECT space, slot, content, topic, tags FROM entries WHERE {indexed}").columns(tags=sa.JSON)
    documents = [
        (row.space, row.slot, names)
        for row in connection.execute(query, execution_options={"yield_per": 1000})
        if (names := signed_names(" ".join([row.content, row.topic, *row.tags])))
    ]
    postings.add(connection, documents)
