"""Caches in memory and on disk. Either may forget anything."""

import functools
import sqlite3
import threading
import time
from collections.abc import Callable, Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any, Generic, TypeVar

from cachetools import Cache, LRUCache

from backstay.common.errors import BackstayError, Code
from backstay.common.units import DAY_SECONDS

from .settings import RuntimeSettings

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")
_KEYS_PER_QUERY = 500


def once(make: Callable[[K], V]) -> Callable[[K], V]:
    """Like functools.cache, but callers that arrive together share one result. For engines made on first use."""
    lock, cached = threading.Lock(), functools.cache(make)

    def get(owner: K) -> V:
        with lock:
            return cached(owner)

    return get


class Recent(Generic[K, V]):
    """A thread-safe map that keeps the most recently used entries."""

    def __init__(self, size: int) -> None:
        # The library refuses an entry in a cache of no size.
        self._entries: LRUCache[K, V] = LRUCache(max(size, 1))
        self._lock = threading.Lock()

    def get(self, key: K) -> V | None:
        with self._lock:
            return self._entries.get(key)

    def put(self, key: K, value: V) -> V:
        with self._lock:
            self._entries[key] = value
        return value

    def items(self) -> list[tuple[K, V]]:
        """The latest to be added first. Listing them does not count as using them."""
        with self._lock:
            return [(key, Cache.__getitem__(self._entries, key)) for key in reversed(list(self._entries))]


class DiskCache:
    """Bytes by key, in one SQLite file. A deleted or damaged file is an empty cache."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._settings = RuntimeSettings.load()
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None

    def get(self, key: str) -> bytes | None:
        return self.get_many([key]).get(key)

    def get_many(self, keys: Iterable[str]) -> dict[str, bytes]:
        return dict(self._select("key, value", keys))

    def missing(self, keys: Iterable[str]) -> set[str]:
        wanted = set(keys)
        return wanted - {key for (key,) in self._select("key", wanted)}

    def put_many(self, entries: Mapping[str, bytes], owner: str = "") -> None:
        """Also drops what is too old, and the oldest quarter if the cache is too large."""
        if not entries:
            return
        now = time.time()
        self._run("DELETE FROM cached WHERE at < ?", [(now - self._settings.cache_days * DAY_SECONDS,)])
        rows = [(key, owner, len(value), now, value) for key, value in entries.items()]
        self._run("REPLACE INTO cached VALUES (?, ?, ?, ?, ?)", rows)
        [(size,)] = self._run("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        if size > self._settings.cache_bytes:
            oldest = "SELECT rowid FROM cached ORDER BY rowid LIMIT (SELECT count(*) / 4 FROM cached)"
            self._run(f"DELETE FROM cached WHERE rowid IN ({oldest})")

    def size_of(self, owner: str) -> int:
        return int(self._run("SELECT total(size) FROM cached WHERE owner = ?", [(owner,)])[0][0])

    def keep_only(self, owner: str, keys: set[str]) -> None:
        owned = self._run("SELECT key FROM cached WHERE owner = ?", [(owner,)])
        self._run("DELETE FROM cached WHERE key = ?", [row for row in owned if row[0] not in keys])

    def _select(self, columns: str, keys: Iterable[str]) -> list[Any]:
        wanted, rows = list(keys), []
        for start in range(0, len(wanted), _KEYS_PER_QUERY):
            batch = wanted[start : start + _KEYS_PER_QUERY]
            rows += self._run(f"SELECT {columns} FROM cached WHERE key IN ({','.join('?' * len(batch))})", [batch])
        return rows

    def _run(self, statement: str, parameters: Iterable[Any] = ((),)) -> list[Any]:
        with self._lock:
            try:
                try:
                    return self._execute(statement, parameters)
                except sqlite3.DatabaseError as error:
                    if error.sqlite_errorname not in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
                        raise
                    self._path.unlink(missing_ok=True)
                    return self._execute(statement, parameters)
            except sqlite3.OperationalError as error:
                raise BackstayError(
                    Code.UNAVAILABLE, f"The stack cannot use its cache ({error}). Check its disk."
                ) from error

    def _execute(self, statement: str, parameters: Iterable[Any]) -> list[Any]:
        if self._connection is None or not self._path.exists():
            self._connection = self._open()
        with self._connection:
            return [row for values in parameters for row in self._connection.execute(statement, values)]

    def _open(self) -> sqlite3.Connection:
        if self._connection:
            self._connection.close()
        self._path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        if not self._path.exists():
            for leftover in self._path.parent.glob(f"{self._path.name}-*"):
                leftover.unlink()
        connection = sqlite3.connect(self._path, timeout=30, check_same_thread=False)
        connection.executescript(
            "PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
            "CREATE TABLE IF NOT EXISTS cached (key TEXT PRIMARY KEY, owner TEXT, size INT, at REAL, value BLOB);"
            "CREATE INDEX IF NOT EXISTS by_owner ON cached (owner, size);"
            "CREATE INDEX IF NOT EXISTS by_age ON cached (at)"
        )
        return connection
