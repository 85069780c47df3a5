"""The queue of work for the model. A chore is added in the transaction that makes it necessary."""

import time
from collections.abc import Collection
from dataclasses import dataclass

import sqlalchemy as sa

from .tables import chores

# The subject is a thread's id, a topic, or nothing.
FACTS, SCENARIO, PERSONA = "facts", "scenario", "persona"
# The same as FACTS, for a conversation that Hermes's model has not seen, and so must not be sent unasked.
FACTS_ELSEWHERE = "facts elsewhere"
# The sources of turns that Hermes's model may be sent: Hermes, `tdai_capture`, and an import that names no source.
SOURCES_FOR_HERMES_MODEL = ("hermes", "capture", "import")
JOBS = (FACTS, FACTS_ELSEWHERE, SCENARIO, PERSONA)


@dataclass(frozen=True)
class Chore:
    job: str
    space: int
    subject: str
    # Seconds since the epoch.
    due: float
    failures: int


def add(connection: sa.Connection, job: str, space: int, subject: str, wait: float = 0) -> None:
    """One that is there gets the new due time. After a failure it keeps its own, nudged so that `finish` keeps it."""
    key, due = {"job": job, "space": space, "subject": subject}, time.time() + wait
    moved = sa.case((chores.c.failures > 0, chores.c.due + 0.001), else_=due)
    if not connection.execute(chores.update().filter_by(**key).values(due=moved)).rowcount:
        connection.execute(chores.insert().values(**key, due=due, failures=0))


def first(connection: sa.Connection, jobs: Collection[str]) -> Chore | None:
    query = sa.select(chores).where(chores.c.job.in_(jobs)).order_by(chores.c.due)
    row = connection.execute(query.limit(1)).mappings().first()
    return Chore(**row) if row else None


def finish(connection: sa.Connection, chore: Chore) -> None:
    """One that was added again meanwhile has another due time, and stays."""
    key = {"job": chore.job, "space": chore.space, "subject": chore.subject}
    connection.execute(chores.delete().filter_by(**key, due=chore.due))
    connection.execute(chores.update().filter_by(**key).values(failures=0))


def postpone(connection: sa.Connection, chore: Chore, seconds: float) -> None:
    query = chores.update().filter_by(job=chore.job, space=chore.space, subject=chore.subject)
    connection.execute(query.values(due=time.time() + seconds, failures=chore.failures + 1))


def count(connection: sa.Connection, jobs: Collection[str], spaces: list[int] | None = None) -> int:
    query = sa.select(sa.func.count()).where(chores.c.job.in_(jobs))
    return connection.execute(query if spaces is None else query.where(chores.c.space.in_(spaces))).scalar_one()
