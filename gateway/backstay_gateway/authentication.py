"""From a request's token to its caller."""

import asyncio
import contextlib
import functools
from typing import TYPE_CHECKING

from backstay.common.errors import BackstayError, Code
from backstay_services.runtime.settings import RuntimeSettings, service_key

from .callers import ADMIN, METRICS, Caller, admin_token, hash_of

if TYPE_CHECKING:
    from .console.sessions import Sessions
    from .directory import Directory


@functools.cache
def directory() -> "Directory":
    # SQLAlchemy is slow to import and large, and many stacks never issue a token.
    from .directory import Directory

    return Directory()


def sessions() -> "Sessions":
    from .console.sessions import Sessions

    return Sessions()


def bearer_hash(header: str) -> str:
    """Only hashes are compared, so the time taken says nothing of a secret."""
    scheme, _, secret = header.strip().partition(" ")
    if scheme.lower() != "bearer" or not secret:
        advice = "Set BACKSTAY_TOKEN, or send the header `Authorization: Bearer TOKEN`."
        raise BackstayError(Code.UNAUTHENTICATED, f"This call has no token. {advice}")
    return hash_of(secret.strip())


class Authenticator:
    def __init__(self) -> None:
        self._built_in = {hash_of(admin_token()): Caller(ADMIN, ADMIN, frozenset([ADMIN]))}
        with contextlib.suppress(BackstayError):
            self._built_in[hash_of(service_key(METRICS))] = Caller(METRICS, METRICS, frozenset([METRICS]))
        # A stack on a laptop sees only the admin token, and starts sooner without the database.
        if RuntimeSettings.load().database_url:
            directory()

    async def authenticate(self, header: str) -> Caller:
        return await self.holder_of(bearer_hash(header))

    async def holder_of(self, token_hash: str) -> Caller:
        if caller := await self._find(token_hash):
            return caller
        advice = "Check BACKSTAY_TOKEN, or make a new one on the stack with `backstay token create USER`."
        raise BackstayError(Code.UNAUTHENTICATED, f"This token is unknown or revoked. {advice}")

    async def in_session(self, secret: str) -> Caller:
        """The token is looked up for every request, so revoking it ends its sessions."""
        token_hash = await asyncio.to_thread(lambda: sessions().find(secret))
        if token_hash and (caller := await self._find(token_hash)):
            return caller
        raise BackstayError(Code.UNAUTHENTICATED, "Your session has ended, or its token was revoked. Sign in again.")

    async def _find(self, token_hash: str) -> Caller | None:
        return self._built_in.get(token_hash) or await directory().find(token_hash)
