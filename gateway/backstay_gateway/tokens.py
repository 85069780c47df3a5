"""The tokens that were handed out: stored hashed, each with a user and scopes, and revocable at once."""

import secrets
from collections.abc import Collection
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from backstay.common.errors import BackstayError, Code
from backstay_services.runtime.database import open_database, writing

from .callers import ADMIN, Caller, hash_of, new_secret, tool_scopes

_tokens = sa.table("tokens", *map(sa.column, ("id", "hash", "user", "scopes", "created", "revoked")))
_lookup = sa.select(_tokens).where(_tokens.c.hash == sa.bindparam("hash"), _tokens.c.revoked.is_(None))


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Tokens:
    def __init__(self) -> None:
        self._database = open_database("gateway", Path(__file__).with_name("migrations"))

    def find(self, secret: str) -> Caller | None:
        with self._database.connect() as connection:
            row = connection.execute(_lookup, {"hash": hash_of(secret)}).first()
        return Caller(row.id, row.user, frozenset(row.scopes.split())) if row else None

    def create(self, user: str, scopes: Collection[str]) -> tuple[str, str]:
        """Return the token's id and its secret, which is not stored."""
        if not user.strip() or len(user) > 100 or not user.isprintable():
            raise BackstayError(Code.INVALID_ARGUMENT, "Give a user name of 1 to 100 printable characters.")
        known = tool_scopes() | {ADMIN}
        if unknown := set(scopes) - known:
            message = f"There is no scope {min(unknown)!r}; choose from {', '.join(sorted(known))}."
            raise BackstayError(Code.INVALID_ARGUMENT, message)
        token_id, secret = secrets.token_hex(4), new_secret()
        row = {"id": token_id, "hash": hash_of(secret), "user": user.strip(), "scopes": " ".join(sorted(scopes))}
        with writing(self._database) as connection:
            connection.execute(_tokens.insert().values(**row, created=_now()))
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
