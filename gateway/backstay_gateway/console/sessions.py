"""Secrets that stand in for a token for a while: those of sign-in links, and of sessions. Only hashes are stored."""

import time

import sqlalchemy as sa

from backstay_services.runtime.database import table, writing

from ..callers import hash_of
from ..database import database

# Links and sessions together. Past it, those nearest to their end go.
_MOST_PER_TOKEN = 200
_sessions = table("sessions", "hash token_hash expires")


class Sessions:
    def __init__(self) -> None:
        self._database = database()

    def begin(self, secret: str, token_hash: str, seconds: float) -> None:
        now, own = time.time(), _sessions.c.token_hash == token_hash
        excess = sa.select(_sessions.c.hash).where(own).order_by(_sessions.c.expires.desc()).offset(_MOST_PER_TOKEN - 1)
        with writing(self._database) as connection:
            connection.execute(_sessions.delete().where((_sessions.c.expires <= now) | _sessions.c.hash.in_(excess)))
            connection.execute(
                _sessions.insert().values(hash=hash_of(secret), token_hash=token_hash, expires=now + seconds)
            )

    def find(self, secret: str) -> str | None:
        """The hash of its token."""
        with self._database.connect() as connection:
            found: str | None = connection.scalar(sa.select(_sessions.c.token_hash).where(*_live(secret)))
        return found

    def end(self, secret: str) -> str | None:
        """The hash of its token, for only one of any who ask together."""
        with writing(self._database) as connection:
            found: str | None = connection.scalar(sa.select(_sessions.c.token_hash).where(*_live(secret)))
            connection.execute(_sessions.delete().where(*_live(secret)))
        return found


def _live(secret: str) -> tuple[sa.ColumnElement[bool], ...]:
    return _sessions.c.hash == hash_of(secret), _sessions.c.expires > time.time()
