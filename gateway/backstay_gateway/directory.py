"""Looks up the token of each call, without letting a database that hangs stop the gateway."""

import asyncio
import contextlib
import threading
import time

from backstay.common.errors import BackstayError, Code
from backstay_services.runtime.caches import once
from backstay_services.runtime.settings import RuntimeSettings

from .callers import Caller
from .database import database
from .tokens import Tokens

_ANSWER_SECONDS = 2
_COPY_SECONDS = 2


class Directory:
    """While PostgreSQL is away, the tokens that it last listed stand in for it; none can be revoked meanwhile."""

    def __init__(self) -> None:
        self._open = once(lambda _: Tokens(database()))
        self._is_remote = bool(RuntimeSettings.load().database_url)
        self._last_listed: dict[str, Caller] | None = None
        self._is_answering = True
        if self._is_remote:
            threading.Thread(target=self._keep_a_copy, daemon=True).start()

    def tokens(self) -> Tokens:
        """The first call opens the database, which may take long."""
        return self._open(self)

    async def find(self, digest: str) -> Caller | None:
        if not self._is_remote:
            return self.tokens().find_in_file(digest)
        if self._is_answering:
            try:
                async with asyncio.timeout(_ANSWER_SECONDS if self._last_listed is not None else 5 * _ANSWER_SECONDS):
                    return await asyncio.to_thread(lambda: self.tokens().find(digest))
            except (BackstayError, TimeoutError):
                self._is_answering = False
        if caller := (self._last_listed or {}).get(digest):
            return caller
        message = "This token cannot be checked, as the gateway's database does not answer. Try again shortly."
        raise BackstayError(Code.UNAVAILABLE, message)

    def _keep_a_copy(self) -> None:
        while True:
            with contextlib.suppress(BackstayError):
                self._last_listed, self._is_answering = self.tokens().live(), True
            time.sleep(_COPY_SECONDS)
