"""The tables of the agency; the migrations define them."""

import dataclasses

import sqlalchemy as sa

from ..runtime.database import table
from .task import Task

tasks = table(
    "agency_tasks",
    " ".join(field.name for field in dataclasses.fields(Task)),
    **dict.fromkeys(("relayed", "coding", "closes_itself"), sa.Boolean),
    **dict.fromkeys(("projects", "metadata", "lapsed", "estimates"), sa.JSON),
)
dependencies = table("agency_dependencies", "task needs")
events = table("agency_events", "task position at kind actor detail")
artifacts = table("agency_artifacts", "task name size owner at", content=sa.LargeBinary)
agents = table("agency_agents", "id owner name present_until", disabled=sa.Boolean, card=sa.JSON)
# The mailboxes. A task for a skill is offered to every agent that has it, and the first to claim it does it.
offers = table("agency_offers", "task agent", declined=sa.Boolean)
corrections = table("agency_corrections", "task_type wrong correct note author at")
specs = table("agency_specs", "project slug name overview epic last_id", requirements=sa.JSON, scenarios=sa.JSON)
changes = table("agency_changes", "project slug name", archived=sa.Boolean, deltas=sa.JSON)
# Issues on GitHub.
links = table("agency_links", "task repo number", agreed=sa.JSON)
