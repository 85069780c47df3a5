"""Create the tables of tasks, agents and specs."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _columns(kind: Any, names: str, *, key: bool = False) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False, primary_key=key, autoincrement=False) for name in names.split()]


def upgrade() -> None:
    op.create_table(
        "agency_tasks",
        *_columns(sa.Integer, "number", key=True),
        *_columns(sa.String, "project title description type status assignee result reason verdict"),
        *_columns(sa.String, "sender sender_agent idempotency_key context_id base_commit holder_user holder_agent"),
        *_columns(sa.Integer, "priority depth fence ended_fence attempts max_attempts"),
        *_columns(sa.Double, "created_at updated_at not_before lease_seconds lease_until"),
        *_columns(sa.Boolean, "relayed coding closes_itself"),
        *_columns(sa.JSON, "projects metadata lapsed estimates"),
        sa.Index("agency_tasks_by_project", "project", "status"),
        sa.Index("agency_tasks_by_status", "status", "priority", "number"),
        sa.Index("agency_tasks_by_key", "idempotency_key"),
        sa.Index("agency_tasks_by_context", "context_id"),
    )
    op.create_table(
        "agency_dependencies",
        *_columns(sa.Integer, "task needs", key=True),
        sa.Index("agency_dependents", "needs"),
    )
    op.create_table(
        "agency_events",
        *_columns(sa.Integer, "task position", key=True),
        *_columns(sa.Double, "at"),
        *_columns(sa.String, "kind actor detail"),
        sa.Index("agency_events_by_actor", "actor", "kind"),
    )
    op.create_table(
        "agency_artifacts",
        *_columns(sa.Integer, "task", key=True),
        *_columns(sa.String, "name", key=True),
        *_columns(sa.Integer, "size"),
        *_columns(sa.String, "owner"),
        *_columns(sa.Double, "at"),
        *_columns(sa.LargeBinary, "content"),
        sa.Index("agency_artifacts_by_age", "at"),
    )
    op.create_table(
        "agency_agents",
        *_columns(sa.String, "id", key=True),
        *_columns(sa.String, "owner name"),
        *_columns(sa.JSON, "card"),
        *_columns(sa.Boolean, "disabled"),
        *_columns(sa.Double, "present_until"),
    )
    op.create_table(
        "agency_offers",
        *_columns(sa.Integer, "task", key=True),
        *_columns(sa.String, "agent", key=True),
        *_columns(sa.Boolean, "declined"),
        sa.Index("agency_mailboxes", "agent", "task"),
    )
    op.create_table(
        "agency_corrections",
        *_columns(sa.String, "task_type", key=True),
        *_columns(sa.String, "wrong correct note author"),
        *_columns(sa.Double, "at"),
    )
    op.create_table(
        "agency_specs",
        *_columns(sa.String, "project slug", key=True),
        *_columns(sa.String, "name overview"),
        *_columns(sa.JSON, "requirements scenarios"),
        *_columns(sa.Integer, "epic last_id"),
    )
    op.create_table(
        "agency_changes",
        *_columns(sa.String, "project slug", key=True),
        *_columns(sa.String, "name"),
        *_columns(sa.JSON, "deltas"),
        *_columns(sa.Boolean, "archived"),
    )
    op.create_table(
        "agency_links",
        *_columns(sa.Integer, "task", key=True),
        *_columns(sa.String, "repo"),
        *_columns(sa.Integer, "number"),
        *_columns(sa.JSON, "agreed"),
        sa.Index("agency_links_by_issue", "repo", "number"),
    )
