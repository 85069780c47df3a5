"""Durable data: one SQLite file per owner, brought up to date by that owner's Alembic migrations."""

import fcntl
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from backstay.common.environment import home
from backstay.common.errors import BackstayError, Code


def open_database(owner: str, migrations: Path) -> sa.Engine:
    """`migrations` holds Alembic revisions, as `0001_name.py`. Data of a newer format is refused, untouched."""
    path = home() / "data" / f"{owner}.db"
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    engine = sa.create_engine(sa.URL.create("sqlite", database=str(path)), connect_args={"timeout": 30})

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        # The driver would otherwise commit before each change of schema, and leave half a migration behind.
        connection.isolation_level = None
        connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")

    @sa.event.listens_for(engine, "begin")
    def begin(connection: sa.Connection) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN")

    with path.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with writing(engine) as connection:
            _migrate(owner, connection, migrations)
    return engine


def writing(engine: sa.Engine) -> AbstractContextManager[sa.Connection]:
    """A transaction that takes the write lock at once, so that it waits for other writers instead of failing."""
    return engine.execution_options(writes=True).begin()


def _migrate(owner: str, connection: sa.Connection, migrations: Path) -> None:
    versions, newest = f"{owner}_version", max(path.name.partition("_")[0] for path in migrations.glob("[0-9]*.py"))
    stored = sa.select(sa.table(versions, sa.column("version_num")))
    if sa.inspect(connection).has_table(versions) and connection.scalar(stored) == newest:
        return
    # Slow to import, and seldom needed.
    from alembic.config import Config
    from alembic.runtime.environment import EnvironmentContext
    from alembic.script import ScriptDirectory

    scripts = ScriptDirectory(migrations, version_locations=[migrations])
    known = {script.revision for script in scripts.walk_revisions()}

    def steps(current: Any, _: object) -> Any:
        if not known.issuperset(current):
            advice = "Upgrade Backstay; the data is untouched."
            raise BackstayError(Code.FAILED_PRECONDITION, f"The {owner} data is from a newer release. {advice}")
        return scripts._upgrade_revs("head", current)

    with EnvironmentContext(Config(), scripts, fn=steps) as environment:
        environment.configure(connection, version_table=versions)
        environment.run_migrations()
