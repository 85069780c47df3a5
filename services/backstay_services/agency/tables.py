"""The tables of the agency; the migrations define them."""

import dataclasses

import sqlalchemy as sa

from .task import Task


def _table(name: str, plain: str = "", *, flags: str = "", json: str = "", binary: str = "") -> sa.TableClause:
    kinds = {flags: sa.Boolean, json: sa.JSON, binary: sa.LargeBinary}
    typed = {column: kind for names, kind in kinds.items() for column in names.split()}
    columns = dict.fromkeys([*plain.split(), *typed])
    return sa.table(f"agency_{name}", *(sa.column(column, typed.get(column)) for column in columns))


tasks = _table(
    "tasks",
    " ".join(field.name for field in dataclasses.fields(Task)),
    flags="relayed coding closes_itself",
    json="projects metadata lapsed estimates",
)
dependencies = _table("dependencies", "task needs")
events = _table("events", "task position at kind actor detail")
artifacts = _table("artifacts", "task name size owner at", binary="content")
agents = _table("agents", "id owner name present_until", flags="disabled", json="card")
# The mailboxes. A task for a skill is offered to every agent that has it, and the first to claim it does it.
offers = _table("offers", "task agent", flags="declined")
corrections = _table("corrections", "task_type wrong correct note author at")
specs = _table("specs", "project slug name overview epic last_id", json="requirements scenarios")
changes = _table("changes", "project slug name", flags="archived", json="deltas")
# Issues on GitHub.
links = _table("links", "task repo number", json="agreed")
