"""Bearer tokens: stored hashed, each with a user and scopes, and revocable at once."""

import hashlib
import hmac
import os
import secrets
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from backstay.common import catalog
from backstay.common.environment import home
from backstay.common.errors import BackstayError, Code
from backstay.common.files import write_atomically
from backstay_services.runtime.database import open_database, writing

ADMIN = "admin"
_tokens = sa.table("tokens", *map(sa.column, ("id", "hash", "user", "scopes", "created", "revoked")))
_lookup = sa.select(_tokens).where(_tokens.c.hash == sa.bindparam("hash"), _tokens.c.revoked.is_(None))


@dataclass(frozen=True)
class Caller:
    token_id: str
    user: str
    scopes: frozenset[str]

    def may(self, scope: str) -> bool:
        return not scope or not self.scopes.isdisjoint((scope, ADMIN))

    def require(self, scope: str) -> None:
        if not self.may(scope):
            advice = f"Ask for one made with `backstay token create {self.user} --scopes {scope}`."
            raise BackstayError(Code.PERMISSION_DENIED, f"This token lacks the scope `{scope}`. {advice}")


def tool_scopes() -> set[str]:
    return {tool.scope for tool in catalog.tools() if tool.scope} - {ADMIN}


def _new_secret() -> str:
    return "bst_" + secrets.token_urlsafe(32)


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def admin_token() -> str:
    """BACKSTAY_TOKEN, or else one that is made once and kept where local clients look for it."""
    if chosen := os.environ.get("BACKSTAY_TOKEN", "").strip():
        return chosen
    path = home() / "token"
    if not path.exists() or not path.read_bytes().strip():
        write_atomically(path, f"{_new_secret()}\n".encode())
    return path.read_text("utf-8").strip()


class Tokens:
    def __init__(self, admin_secret: str | None = None) -> None:
        self._admin_hash = _hash(admin_secret) if admin_secret else ""
        self._database = open_database("gateway", Path(__file__).with_name("migrations"))

    def authenticate(self, header: str) -> Caller:
        scheme, _, secret = header.partition(" ")
        if scheme.lower() != "bearer" or not secret.strip():
            advice = "Set BACKSTAY_TOKEN, or send the header `Authorization: Bearer TOKEN`."
            raise BackstayError(Code.UNAUTHENTICATED, f"This call has no token. {advice}")
        digest = _hash(secret.strip())
        if hmac.compare_digest(digest, self._admin_hash):
            return Caller(ADMIN, ADMIN, frozenset([ADMIN]))
        with self._database.connect() as connection:
            row = connection.execute(_lookup, {"hash": digest}).first()
        if row is None:
            advice = "Check BACKSTAY_TOKEN, or make a new one on the stack with `backstay token create USER`."
            raise BackstayError(Code.UNAUTHENTICATED, f"This token is unknown or revoked. {advice}")
        return Caller(row.id, row.user, frozenset(row.scopes.split()))

    def create(self, user: str, scopes: Collection[str]) -> tuple[str, str]:
        """Return the token's id and its secret, which is not stored."""
        if not user.strip() or len(user) > 100 or not user.isprintable():
            raise BackstayError(Code.INVALID_ARGUMENT, "Give a user name of 1 to 100 printable characters.")
        known = tool_scopes() | {ADMIN}
        if unknown := set(scopes) - known:
            message = f"There is no scope {min(unknown)!r}; choose from {', '.join(sorted(known))}."
            raise BackstayError(Code.INVALID_ARGUMENT, message)
        token_id, secret = secrets.token_hex(4), _new_secret()
        row = {"id": token_id, "hash": _hash(secret), "user": user.strip(), "scopes": " ".join(sorted(scopes))}
        with writing(self._database) as connection:
            connection.execute(_tokens.insert().values(**row, created=_now()))
        return token_id, secret

    def all(self) -> list[dict[str, Any]]:
        columns = [column for column in _tokens.c if column.name != "hash"]
        with self._database.connect() as connection:
            return [dict(row) for row in connection.execute(sa.select(*columns).order_by("created")).mappings()]

    def revoke(self, id_or_secret: str) -> None:
        chosen = (_tokens.c.id == id_or_secret) | (_tokens.c.hash == _hash(id_or_secret))
        with writing(self._database) as connection:
            if not connection.execute(_tokens.update().where(chosen).values(revoked=_now())).rowcount:
                raise BackstayError(Code.NOT_FOUND, "No token has that id; `backstay token list` shows them.")
