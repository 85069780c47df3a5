"""Copies an owner's durable data between databases: to a backup, from one, and from SQLite to PostgreSQL."""

import contextlib
import functools
import importlib
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from backstay.common.errors import BackstayError, Code

from .database import is_sqlite, newest_format, open_database, open_sqlite, writing
from .folders import scratch_folder

_ROWS_AT_ONCE = 200
_PIECE_BYTES = 1_000_000
# For owners with tables that are an index of the others: the module that names them in `TABLES`, and has `rebuild`.
# It is given by name, as the runtime imports no service.
_DERIVED = {"memory": "backstay_services.memory.derived"}
# A restored session would be one that its user may have ended since.
_NEVER_COPIED = {"gateway": ("sessions",)}
# Any code call fills these, so they do not keep a new stack from taking a backup.
_INCIDENTAL = {"gateway": ("workspaces", "verdicts", "verdict_days")}


class Data:
    """The data of the package that has the folder `migrations`."""

    def __init__(self, owner: str, package: str) -> None:
        self.owner = owner
        self.migrations = Path(importlib.import_module(package).__path__[0]) / "migrations"
        self._derived = importlib.import_module(_DERIVED[owner]) if owner in _DERIVED else None

    @functools.cached_property
    def _live(self) -> sa.Engine:
        return open_database(self.owner, self.migrations)

    def state(self) -> dict[str, Any]:
        with self._live.connect() as connection:
            return {"format": newest_format(self.migrations), "empty": self._is_empty(connection)}

    def export(self) -> Iterator[bytes]:
        """A SQLite file of the data at one moment, in pieces. Writers are not held up meanwhile."""
        with scratch_folder() as folder:
            path = folder / f"{self.owner}.db"
            if is_sqlite(self._live):
                with contextlib.closing(self._live.raw_connection()) as connection:
                    connection.cursor().execute("VACUUM INTO ?", (str(path),))
            else:
                with self.file(path) as target:
                    self.copy(self._live, target)
            with path.open("rb") as file:
                yield from iter(lambda: file.read(_PIECE_BYTES), b"")

    def restore(self, pieces: Iterable[bytes], replace: bool) -> int:
        """An older format is migrated on the way. Returns the number of rows."""
        with scratch_folder() as folder:
            path = folder / f"{self.owner}.db"
            with path.open("wb") as file:
                file.writelines(pieces)
            self._require_sound(path)
            with self.file(path) as source:
                return self.copy(source, self._live, replace=replace)

    @contextlib.contextmanager
    def file(self, path: Path) -> Iterator[sa.Engine]:
        engine = open_sqlite(path, self.owner, self.migrations)
        try:
            yield engine
        finally:
            engine.dispose()

    def copy(self, source: sa.Engine, target: sa.Engine, *, replace: bool = False) -> int:
        """All in one transaction on each side. Returns the number of rows."""
        with source.connect() as reading, writing(target) as connection:
            if not replace and not self._is_empty(connection):
                message = (
                    f"There is {self.owner} data here already, and it is untouched. To overwrite it, use --replace."
                )
                raise BackstayError(Code.CONFLICT, message)
            # Either side may wait a long time for the other.
            for side in (reading, connection):
                if not is_sqlite(side):
                    side.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
            tables, copied = self._tables(connection), 0
            for table in reversed(tables):
                connection.execute(table.delete())
            sources = {table.name: table for table in self._tables(reading)}
            for table in tables:
                query = sa.select(sources[table.name]).order_by(*sources[table.name].primary_key)
                for rows in reading.execute(query.execution_options(yield_per=_ROWS_AT_ONCE)).mappings().partitions():
                    connection.execute(table.insert(), [dict(row) for row in rows])
                    copied += len(rows)
                _carry_last_id(reading, connection, table)
            if self._derived:
                self._derived.rebuild(connection)
        return copied

    def _tables(self, connection: sa.Connection) -> list[sa.Table]:
        left_out = (f"{self.owner}_version", *(self._derived.TABLES if self._derived else ()))
        left_out += _NEVER_COPIED.get(self.owner, ())
        schema = sa.MetaData()
        schema.reflect(connection, only=lambda name, _: not name.startswith(left_out))
        return schema.sorted_tables

    def _is_empty(self, connection: sa.Connection) -> bool:
        tables = [table for table in self._tables(connection) if table.name not in _INCIDENTAL.get(self.owner, ())]
        return not any(connection.scalar(sa.select(sa.exists().select_from(table))) for table in tables)

    def _require_sound(self, path: Path) -> None:
        """An empty file, or another owner's, would otherwise open as data with no rows."""
        with contextlib.suppress(sqlite3.DatabaseError), contextlib.closing(sqlite3.connect(path)) as connection:
            versions = connection.execute(f"SELECT * FROM {self.owner}_version").fetchall()
            if versions and connection.execute("PRAGMA quick_check").fetchone() == ("ok",):
                return
        message = f"This is not a whole copy of the {self.owner} data, so nothing was changed. Use another backup."
        raise BackstayError(Code.INVALID_ARGUMENT, message)


def _carry_last_id(source: sa.Connection, target: sa.Connection, table: sa.Table) -> None:
    """Without this, PostgreSQL would hand out ids that are taken, and either would reuse those of deleted rows."""
    if (column := table.autoincrement_column) is None:
        return
    counters = sa.table("sqlite_sequence", sa.column("name"), sa.column("seq"))
    sequence = sa.func.pg_get_serial_sequence(table.name, column.name)

    def has_counters(connection: sa.Connection) -> bool:
        return sa.inspect(connection).has_table(counters.name)

    if is_sqlite(source):
        counted = source.scalar(sa.select(counters.c.seq).filter_by(name=table.name)) if has_counters(source) else 0
    else:
        counted = source.scalar(sa.select(sa.func.pg_sequence_last_value(sequence)))
    if not (last := max(counted or 0, target.scalar(sa.select(sa.func.max(column))) or 0)):
        return
    if not is_sqlite(target):
        target.execute(sa.select(sa.func.setval(sequence, last)))
    elif has_counters(target):
        target.execute(counters.delete().filter_by(name=table.name))
        target.execute(counters.insert().values(name=table.name, seq=last))
