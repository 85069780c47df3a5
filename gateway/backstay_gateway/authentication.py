"""From a request's token to its caller."""

import contextlib
import functools
from typing import TYPE_CHECKING

from backstay.common.errors import BackstayError, Code
from backstay_services.runtime.settings import RuntimeSettings, service_key

from .callers import ADMIN, METRICS, Caller, admin_token, hash_of

if TYPE_CHECKING:
    from .directory import Directory


@functools.cache
def directory() -> "Directory":
    # SQLAlchemy is slow to import and large, and many stacks never issue a token.
    from .directory import Directory

    return Directory()


class Authenticator:
    def __init__(self) -> None:
        self._built_in = {hash_of(admin_token()): Caller(ADMIN, ADMIN, frozenset([ADMIN]))}
        with contextlib.suppress(BackstayError):
            self._built_in[hash_of(service_key(METRICS))] = Caller(METRICS, METRICS, frozenset([METRICS]))
        # A stack on a laptop sees only the admin token, and starts sooner without the database.
        if RuntimeSettings.load().database_url:
            directory()

    async def authenticate(self, header: str) -> Caller:
        scheme, _, secret = header.strip().partition(" ")
        if scheme.lower() != "bearer" or not secret:
            advice = "Set BACKSTAY_TOKEN, or send the header `Authorization: Bearer TOKEN`."
            raise BackstayError(Code.UNAUTHENTICATED, f"This call has no token. {advice}")
        # Only hashes are compared, so the time taken says nothing of a secret.
        digest = hash_of(secret.strip())
        if caller := self._built_in.get(digest) or await directory().find(digest):
            return caller
        advice = "Check BACKSTAY_TOKEN, or make a new one on the stack with `backstay token create USER`."
        raise BackstayError(Code.UNAUTHENTICATED, f"This token is unknown or revoked. {advice}")
