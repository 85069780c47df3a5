"""Create the tables of raw outputs and of their use."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "omni_outputs",
        sa.Column("user", sa.String, primary_key=True),
        sa.Column("hash", sa.String, primary_key=True),
        sa.Column("session", sa.String, nullable=False),
        sa.Column("at", sa.Double, nullable=False, index=True),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("compressed", sa.LargeBinary, nullable=False),
        sa.Index("omni_outputs_sizes", "user", "at", "size"),
    )
    op.create_table(
        "omni_events",
        sa.Column("user", sa.String, nullable=False),
        sa.Column("session", sa.String, nullable=False),
        sa.Column("at", sa.Double, nullable=False, index=True),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("bytes_in", sa.Integer, nullable=False),
        sa.Column("bytes_out", sa.Integer, nullable=False),
        sa.Column("seconds", sa.Double, nullable=False),
    )
