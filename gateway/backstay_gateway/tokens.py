"""The tokens that were handed out: stored hashed, each with a user and scopes, and revocable at once."""

import functools
import secrets
from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from backstay.common.errors import BackstayError, Code
from backstay_services.runtime.database import table, writing

from .callers import ADMIN, METRICS, Caller, hash_of, new_secret, tool_scopes
from .database import open_own

_tokens = table("tokens", "id hash user scopes created revoked rate_limit quota")
_live = sa.select(_tokens).where(_tokens.c.revoked.is_(None))
_lookup = _live.where(_tokens.c.hash == sa.bindparam("hash"))


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _caller(row: Any) -> Caller:
    return Caller(row.id, row.user, frozenset(row.scopes.split()), row.rate_limit, row.quota)


class Tokens:
    def __init__(self, database: sa.Engine | None = None) -> None:
        self._database = database or open_own()
        self._listed: tuple[int | None, dict[str, Caller]] = None, {}

    def find(self, digest: str) -> Caller | None:
        with self._database.connect() as connection:
            row = connection.execute(_lookup, {"hash": digest}).first()
        return _caller(row) if row else None

    def find_in_file(self, digest: str) -> Caller | None:
        """A query through SQLAlchemy would double the gateway's time for a call. SQLite can say if anything changed."""
        [version] = self._watcher.execute("PRAGMA data_version").fetchone()
        if version != self._listed[0]:
            self._listed = version, self.live()
        return self._listed[1].get(digest)

    @functools.cached_property
    def _watcher(self) -> Any:
        return self._database.raw_connection()

    def live(self) -> dict[str, Caller]:
        """By hash."""
        with self._database.connect() as connection:
            return {row.hash: _caller(row) for row in connection.execute(_live)}

    def create(
        self, user: str, scopes: Collection[str], rate_limit: int | None = None, quota: int | None = None
    ) -> tuple[str, str]:
        """Return the token's id and its secret, which is not stored."""
        if not user.strip() or len(user) > 100 or not user.isprintable():
            raise BackstayError(Code.INVALID_ARGUMENT, "Give a user name of 1 to 100 printable characters.")
        known = tool_scopes() | {ADMIN, METRICS}
        if unknown := set(scopes) - known:
            message = f"There is no scope {min(unknown)!r}; choose from {', '.join(sorted(known))}."
            raise BackstayError(Code.INVALID_ARGUMENT, message)
        token_id, secret = secrets.token_hex(4), new_secret()
        row = {"id": token_id, "hash": hash_of(secret), "user": user.strip(), "scopes": " ".join(sorted(scopes))}
        with writing(self._database) as connection:
            connection.execute(_tokens.insert().values(**row, created=_now(), rate_limit=rate_limit, quota=quota))
        return token_id, secret

    def all(self) -> list[dict[str, Any]]:
        columns = [column for column in _tokens.c if column.name != "hash"]
        with self._database.connect() as connection:
            return [dict(row) for row in connection.execute(sa.select(*columns).order_by("created")).mappings()]

    def revoke(self, id_or_secret: str) -> None:
        chosen = (_tokens.c.id == id_or_secret) | (_tokens.c.hash == hash_of(id_or_secret))
        with writing(self._database) as connection:
            if not connection.execute(_tokens.update().where(chosen).values(revoked=_now())).rowcount:
                raise BackstayError(Code.NOT_FOUND, "No token has that id; `backstay token list` shows them.")
