"""Durable data, in a SQLite file or a PostgreSQL schema per owner, brought up to date by that owner's migrations.

Both give the same two guarantees, so owners are written once: a transaction reads one moment's data, and there is one
writer at a time, whichever replica it is in.
"""

import contextlib
import threading
import weakref
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from filelock import FileLock

from backstay.common.errors import BackstayError, Code

from . import calls
from .settings import RuntimeSettings, sqlite_file

_WAIT_SECONDS = 30
# Without these, a database that has vanished would hold a call for a quarter of an hour.
_CONNECTION_LIMITS = {"connect_timeout": 5, "keepalives_idle": 10, "tcp_user_timeout": 20_000}
_TOO_LONG_FOR_AN_INDEX = "54000"
_migrating = threading.Lock()
_turns: weakref.WeakKeyDictionary[sa.Engine, threading.Lock] = weakref.WeakKeyDictionary()


def open_database(owner: str, migrations: Path) -> sa.Engine:
    """`migrations` holds Alembic revisions, as `0001_name.py`. Data of a newer format is refused, untouched."""
    url = RuntimeSettings.load().database_url
    return open_postgresql(url, owner, migrations) if url else open_sqlite(sqlite_file(owner), owner, migrations)


def table(name: str, plain: str, **typed: type[sa.types.TypeEngine[Any]]) -> sa.TableClause:
    """For queries; migrations define the table. Only columns whose values need converting are `typed`."""
    return sa.table(name, *(sa.column(column, typed.get(column)) for column in dict.fromkeys([*plain.split(), *typed])))


def open_sqlite(path: Path, owner: str, migrations: Path) -> sa.Engine:
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    engine = sa.create_engine(sa.URL.create("sqlite", database=str(path)), connect_args={"timeout": _WAIT_SECONDS})

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        # The driver would otherwise commit before each change of schema, and leave half a migration behind.
        connection.isolation_level = None
        connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")

    @sa.event.listens_for(engine, "begin")
    def begin(connection: sa.Connection) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN")

    _explain_errors(engine, owner)
    with FileLock(path.with_suffix(".lock")), writing(engine) as connection:
        _migrate(owner, connection, migrations)
    return engine


def open_postgresql(url: str, owner: str, migrations: Path) -> sa.Engine:
    schema = f"backstay_{owner}"
    engine = sa.create_engine(
        _parse(url), isolation_level="REPEATABLE READ", pool_pre_ping=True, pool_size=4, max_overflow=12
    )

    @sa.event.listens_for(engine, "connect", insert=True)
    def configure(connection: Any, _: object) -> None:
        # The last setting frees the write lock of a replica that froze while it held it.
        connection.execute(
            f"SET search_path = {schema}; SET lock_timeout = '{2 * _WAIT_SECONDS}s';"
            f"SET idle_in_transaction_session_timeout = '{_WAIT_SECONDS}s'"
        )
        connection.commit()

    @sa.event.listens_for(engine, "begin")
    def begin(connection: sa.Connection) -> None:
        if connection.get_execution_options().get("writes"):
            # Under REPEATABLE READ, a writer would not see what was written while it waited for the lock.
            connection.exec_driver_sql(
                f"SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({_lock_number(schema)})"
            )

    _explain_errors(engine, owner)
    with writing(engine) as connection:
        if not sa.inspect(connection).has_schema(schema):
            connection.execute(sa.schema.CreateSchema(schema))
        engine.dialect.default_schema_name = schema
        _migrate(owner, connection, migrations)
    return engine


def in_turn(engine: sa.Engine) -> AbstractContextManager[None]:
    """Queue behind this process's writers. SQLite's own waiting is by sleeping, which starves some of many."""
    return calls.holding(_turns.setdefault(engine, threading.Lock()), "The database")


@contextlib.contextmanager
def writing(engine: sa.Engine) -> Iterator[sa.Connection]:
    """A transaction that takes the write lock at once, so that it waits for other writers instead of failing."""
    with in_turn(engine), engine.execution_options(writes=True).begin() as connection:
        yield connection


def is_sqlite(database: sa.Engine | sa.Connection) -> bool:
    return database.dialect.name == "sqlite"


@contextlib.contextmanager
def alone_at(engine: sa.Engine, job: str) -> Iterator[bool]:
    """Whether no other replica is doing this job. If so, none starts it until the block ends or this one dies."""
    if is_sqlite(engine):
        yield True
        return
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        alone = connection.scalar(sa.select(sa.func.pg_try_advisory_lock(_lock_number(job))))
        try:
            yield bool(alone)
        finally:
            connection.execute(sa.select(sa.func.pg_advisory_unlock_all()))


def newest_format(migrations: Path) -> str:
    return max(path.name.partition("_")[0] for path in migrations.glob("[0-9]*.py"))


def _lock_number(name: str) -> int:
    return zlib.crc32(name.encode())


def _parse(text: str) -> sa.URL:
    with contextlib.suppress(sa.exc.ArgumentError, ValueError):
        url = sa.make_url(text)
        if url.get_backend_name() in ("postgresql", "postgres"):
            query = {name: str(value) for name, value in _CONNECTION_LIMITS.items()} | dict(url.query)
            return url.set(drivername="postgresql+psycopg", query=query)
    advice = "Write it as postgresql://USER:PASSWORD@HOST/DATABASE, or leave BACKSTAY_DATABASE_URL unset for SQLite."
    raise BackstayError(Code.INVALID_ARGUMENT, f"That is not the URL of a PostgreSQL database. {advice}")


def _explain_errors(engine: sa.Engine, owner: str) -> None:
    @sa.event.listens_for(engine, "handle_error")
    def explain(context: sa.engine.ExceptionContext) -> None:
        failure, cause = context.sqlalchemy_exception, str(context.original_exception).partition("\n")[0]
        if context.is_pre_ping or not isinstance(failure, sa.exc.DBAPIError):
            return
        if isinstance(failure, sa.exc.DataError) or getattr(failure.orig, "sqlstate", "") == _TOO_LONG_FOR_AN_INDEX:
            raise BackstayError(Code.INVALID_ARGUMENT, f"The database cannot hold this value ({cause}). Change it.")
        if not isinstance(failure, sa.exc.IntegrityError):
            if "is full" in cause or "No space" in cause:
                advice = "Free some space on the stack's disk"
            elif is_sqlite(engine):
                advice = "Check the stack's disk"
            else:
                advice = "Check PostgreSQL and its disk"
            message = f"The {owner} database cannot be used ({cause}). {advice}, then try again."
            raise BackstayError(Code.UNAVAILABLE, message)


def _migrate(owner: str, connection: sa.Connection, migrations: Path) -> None:
    versions = f"{owner}_version"
    stored = sa.select(sa.table(versions, sa.column("version_num")))
    if sa.inspect(connection).has_table(versions) and connection.scalar(stored) == newest_format(migrations):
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

    # Alembic keeps the migration under way in a global.
    with _migrating, EnvironmentContext(Config(), scripts, fn=steps) as environment:
        environment.configure(connection, version_table=versions)
        environment.run_migrations()
