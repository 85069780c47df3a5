"""Create the tables of memory."""

import sqlalchemy as sa
from alembic import op

from backstay_services.memory import postings

revision = "0001"
down_revision = None


def _texts(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.String, nullable=False) for name in names]


def upgrade() -> None:
    op.create_table(
        "spaces",
        sa.Column("id", sa.Integer, primary_key=True),
        *_texts("owner", "project"),
        sa.Column("holds_turns", sa.Boolean, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.UniqueConstraint("owner", "project", "holds_turns"),
    )
    op.create_table(
        "threads",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("space", sa.Integer, nullable=False),
        *_texts("session_id", "last_time"),
        sa.Column("length", sa.Integer, nullable=False),
        sa.Column("learned", sa.Integer, nullable=False),
        sa.Index("threads_by_session", "space", "session_id", "id"),
    )
    op.create_table(
        "entries",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("space", sa.Integer, nullable=False),
        sa.Column("slot", sa.BigInteger, unique=True),
        sa.Column("fingerprint", sa.String, nullable=False, unique=True),
        sa.Column("superseded", sa.Boolean, nullable=False),
        *_texts("author", "scope", "project", "kind", "source", "time", "session_id", "role", "name", "topic"),
        sa.Column("tags", sa.JSON, nullable=False),
        sa.Column("hashes", sa.JSON, nullable=False),
        *_texts("content"),
        sa.Index("entries_by_kind", "space", "superseded", "kind", "id"),
        # An id must never come to mean another entry.
        sqlite_autoincrement=True,
    )
    op.create_table(
        "links",
        sa.Column("entry", sa.Integer, sa.ForeignKey("entries.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("target", sa.Integer, sa.ForeignKey("entries.id", ondelete="CASCADE"), primary_key=True, index=True),
        sa.Column("relation", sa.String, primary_key=True),
    )
    op.create_table("forgotten", sa.Column("fingerprint", sa.String, primary_key=True))
    op.create_table(
        "chores",
        sa.Column("job", sa.String, primary_key=True),
        sa.Column("space", sa.Integer, primary_key=True),
        sa.Column("subject", sa.String, primary_key=True),
        sa.Column("due", sa.Double, nullable=False, index=True),
        sa.Column("failures", sa.Integer, nullable=False),
    )
    postings.create(op.get_bind())
