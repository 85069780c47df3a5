"""Let a token have a rate limit and a disk quota of its own."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("tokens", sa.Column("rate_limit", sa.BigInteger))
    op.add_column("tokens", sa.Column("quota", sa.BigInteger))
