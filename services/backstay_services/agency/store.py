"""The database, and one transaction on it. No truth is kept in memory, so any number of replicas may share it."""

import contextlib
import dataclasses
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from backstay.common.errors import BackstayError, Code

from ..runtime import calls
from ..runtime.database import open_database, writing
from ..runtime.quota import Usage
from .settings import AgencySettings
from .tables import artifacts, events, tasks
from .task import Origin, Task, actor, number_of
from .wakeups import News, Wakeups

_DETAIL_CHARS = 500
# Building a statement takes longer than running it, so those that every call uses are built once.
_THIS: sa.BindParameter[int] = sa.bindparam("this")
_READ = sa.select(tasks).where(tasks.c.number == _THIS)
_CHANGE = tasks.update().where(tasks.c.number == _THIS)
_COUNT_EVENTS = sa.select(sa.func.count()).select_from(events).where(events.c.task == _THIS)
_RECORD = events.insert()


class Ledger:
    """A transaction, on behalf of the current caller and at one moment."""

    def __init__(self, connection: sa.Connection, settings: AgencySettings, origin: Origin) -> None:
        self.execute, self.scalar = connection.execute, connection.scalar
        self.settings = settings
        self.origin = origin
        self.user = calls.current().user
        self.now = time.time()
        # For waiting calls, once this is committed.
        self.news = News()
        self.added_bytes = 0
        self.once_committed: list[Callable[[], None]] = []

    def column(self, query: sa.Select[Any]) -> list[Any]:
        return list(self.execute(query).scalars())

    def pairs(self, query: sa.Select[Any, Any], **values: object) -> dict[Any, Any]:
        return {row[0]: row[1] for row in self.execute(query, values)}

    def count(self, *conditions: sa.ColumnElement[bool]) -> int:
        return int(self.scalar(sa.select(sa.func.count()).select_from(tasks).where(*conditions)) or 0)

    def find(
        self, *conditions: sa.ColumnElement[bool], order: tuple[Any, ...] = (), limit: int = 0, offset: int = 0
    ) -> list[Task]:
        query = sa.select(tasks).where(*conditions).order_by(*order, tasks.c.number)
        query = query.limit(limit or None).offset(offset or None)
        return [Task(*row) for row in self.execute(query)]

    def task(self, task_id: str) -> Task:
        if row := self.execute(_READ, {"this": number_of(task_id)}).first():
            return Task(*row)
        raise BackstayError(Code.NOT_FOUND, f"There is no task {task_id!r}. agency_board lists those that there are.")

    def in_project(self, table: sa.TableClause = tasks) -> sa.ColumnElement[bool]:
        return table.c.project.in_(self.origin.projects)

    def change(self, task: Task, **changes: Any) -> Task:
        changes["updated_at"] = self.now
        self.execute(_CHANGE, changes | {"this": task.number})
        self.news.tasks.append(task.id)
        return dataclasses.replace(task, **changes)

    def record(self, task: Task, kind: str, detail: str = "", by: str = "") -> None:
        position = self.scalar(_COUNT_EVENTS, {"this": task.number})
        event = {"kind": kind, "actor": by or actor(self.user, self.origin.agent), "detail": detail[:_DETAIL_CHARS]}
        self.execute(_RECORD, event | {"task": task.number, "position": position, "at": self.now})

    def bytes_of_user(self) -> int:
        texts = sa.func.sum(sa.func.length(tasks.c.title) + sa.func.length(tasks.c.description))
        files = sa.select(sa.func.sum(artifacts.c.size)).where(artifacts.c.owner == self.user)
        return sum(
            int(self.scalar(query) or 0) for query in (sa.select(texts).where(tasks.c.sender == self.user), files)
        )


class Store:
    def __init__(self, settings: AgencySettings) -> None:
        self._settings = settings
        self._engine = open_database("agency", Path(__file__).with_name("migrations"))
        self._usage = Usage("tasks and artifacts", "Wait for old artifacts to expire")
        self.wakeups = Wakeups(settings)

    @contextlib.contextmanager
    def reading(self, origin: Origin) -> Iterator[Ledger]:
        with self._engine.connect() as connection:
            yield Ledger(connection, self._settings, origin)

    @contextlib.contextmanager
    def writing(self, origin: Origin) -> Iterator[Ledger]:
        with writing(self._engine) as connection:
            yield (ledger := Ledger(connection, self._settings, origin))
            self._usage.require(ledger.added_bytes, ledger.bytes_of_user)
        self.wakeups.announce(ledger.news)
        for step in ledger.once_committed:
            step()
