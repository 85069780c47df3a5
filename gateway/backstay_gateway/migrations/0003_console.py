"""Create the tables of the console's sessions, of workspaces as last synced, and of past verdicts."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def _columns(kind: Any, names: str, *, key: bool = False) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False, primary_key=key, autoincrement=False) for name in names.split()]


def upgrade() -> None:
    op.create_table(
        "sessions",
        *_columns(sa.String, "hash", key=True),
        *_columns(sa.String, "token_hash"),
        *_columns(sa.Double, "expires"),
    )
    op.create_table(
        "workspaces",
        *_columns(sa.String, "user workspace", key=True),
        *_columns(sa.String, "label project snapshot"),
        *_columns(sa.Double, "synced"),
    )
    op.create_table(
        "verdicts",
        *_columns(sa.String, "id", key=True),
        *_columns(sa.String, "user project label tool verdict reason details"),
        *_columns(sa.Double, "at"),
        sa.Index("verdicts_by_age", "at"),
        sa.Index("verdicts_by_user", "user", "at"),
    )
    op.create_table(
        "verdict_days",
        *_columns(sa.String, "user day", key=True),
        *_columns(sa.Integer, "passed failed inconclusive breaks"),
        *_columns(sa.String, "reported"),
    )
