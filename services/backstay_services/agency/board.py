"""The board: tasks by column, a page at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from backstay.common.agency import COLUMNS
from backstay.common.catalog import Json

from . import views
from .store import Ledger
from .tables import events, tasks
from .task import Task, headline

_MOST_PROJECTS = 200


class Page(NamedTuple):
    # Empty for all.
    column: str
    limit: int
    offset: int


def show(ledger: Ledger, page: Page, *, all_projects: bool, details: bool) -> Json:
    scope = [] if all_projects else [ledger.in_project()]
    placed = sa.select(views.COLUMN.label("place")).select_from(tasks).where(*scope).subquery()
    counts = ledger.pairs(sa.select(placed.c.place, sa.func.count()).group_by(placed.c.place))
    shown = []
    for column in (column for column in COLUMNS if column in counts and page.column in ("", column)):
        order = tasks.c.updated_at.desc() if column in ("done", "failed", "cancelled") else tasks.c.priority
        shown += ledger.find(*scope, views.in_state(column), order=(order,), limit=page.limit, offset=page.offset)
    rows = views.rows(ledger, shown)
    if not details:
        return {"counts": counts, "tasks": rows}
    latest = _latest_events(ledger, shown)
    for row, task in zip(rows, shown, strict=True):
        row |= {"project": task.project, "verdict": task.verdict or None, "latest": latest.get(task.number)}
    projects = sa.select(tasks.c.project).group_by(tasks.c.project).order_by(sa.func.max(tasks.c.updated_at).desc())
    return {"counts": counts, "tasks": rows, "projects": ledger.column(projects.limit(_MOST_PROJECTS))}


def _latest_events(ledger: Ledger, shown: Sequence[Task]) -> dict[int, Json]:
    others = events.alias()
    last = sa.select(sa.func.max(others.c.position)).where(others.c.task == events.c.task).scalar_subquery()
    query = sa.select(events).where(events.c.task.in_([task.number for task in shown]), events.c.position == last)
    return {row.task: views.event(row) | {"detail": headline(row.detail) or None} for row in ledger.execute(query)}
