"""What each task waits for. The graph never has a cycle."""

from collections.abc import Iterable

import sqlalchemy as sa

from backstay.common.errors import BackstayError, Code

from .store import Ledger
from .tables import dependencies, tasks
from .task import Task, id_of, number_of

_needed = tasks.alias("needed")
_unmet = sa.select(dependencies).where(dependencies.c.needs == _needed.c.number, _needed.c.status != "closed")
_UNMET = _unmet.where(dependencies.c.task.in_(sa.bindparam("among"))).order_by(dependencies.c.needs)
IS_WAITING = _unmet.where(dependencies.c.task == tasks.c.number).exists()


def is_ready(now: float | sa.BindParameter[float]) -> sa.ColumnElement[bool]:
    return sa.and_(tasks.c.status == "open", tasks.c.not_before <= now, ~IS_WAITING)


def unmet(ledger: Ledger, among: Iterable[Task]) -> dict[int, str]:
    """For each of the tasks that waits, the ids of those that it waits for."""
    found: dict[int, list[str]] = {}
    for task, needs in ledger.execute(_UNMET, {"among": [task.number for task in among]}):
        found.setdefault(task, []).append(id_of(needs))
    return {task: ", ".join(ids) for task, ids in found.items()}


def needed_by(task: Task) -> sa.ColumnElement[bool]:
    return tasks.c.number.in_(sa.select(dependencies.c.needs).where(dependencies.c.task == task.number))


def needing(task: Task) -> sa.ColumnElement[bool]:
    return tasks.c.number.in_(sa.select(dependencies.c.task).where(dependencies.c.needs == task.number))


def add(ledger: Ledger, task: Task, ids: Iterable[str]) -> None:
    for task_id in ids:
        needs = ledger.task(task_id).number
        if path := _chain_of_dependents(ledger, task.number, needs):
            cycle = " -> ".join(map(id_of, [task.number, *path]))
            message = f"That would make a cycle, in which each task waits for the next: {cycle}. Drop one of these."
            raise BackstayError(Code.INVALID_ARGUMENT, message)
        remove(ledger, task, [task_id])
        ledger.execute(dependencies.insert(), {"task": task.number, "needs": needs})


def remove(ledger: Ledger, task: Task, ids: Iterable[str]) -> None:
    for needs in map(number_of, ids):
        ledger.execute(dependencies.delete().where(dependencies.c.task == task.number, dependencies.c.needs == needs))


def _chain_of_dependents(ledger: Ledger, start: int, goal: int) -> list[int]:
    """From `goal` back to `start`, if it waits for that. Searching this way costs a new task one query."""
    waits_for, frontier = {start: 0}, [start]
    while frontier and goal not in waits_for:
        rows = ledger.execute(sa.select(dependencies).where(dependencies.c.needs.in_(frontier)))
        reached = {task: needs for task, needs in rows if task not in waits_for}
        waits_for |= reached
        frontier = list(reached)
    chain = [goal] if goal in waits_for else []
    while chain and chain[-1] != start:
        chain.append(waits_for[chain[-1]])
    return chain
