"""Limits how often a token may call."""

import asyncio
import functools
import logging
import math
import time

from limits import RateLimitItem, RateLimitItemPerMinute
from limits.aio.storage import MemoryStorage, RedisStorage
from limits.aio.strategies import FixedWindowRateLimiter
from limits.errors import StorageError

from backstay.common.errors import BackstayError, Code

log = logging.getLogger(__name__)
_REDIS_TIMEOUT_SECONDS = 0.25
_REDIS_REST_SECONDS = 5
_per_minute = functools.cache(RateLimitItemPerMinute)


class RateLimiter:
    """Counts calls by the minute in memory, and also in Redis when there is one that answers."""

    def __init__(self, redis_url: str) -> None:
        self._own = FixedWindowRateLimiter(MemoryStorage())
        self._shared: FixedWindowRateLimiter | None = None
        self._redis_rests_until = 0.0
        if redis_url:
            url = "async+" + redis_url.replace("unix://", "redis+unix://")
            self._shared = FixedWindowRateLimiter(RedisStorage(url, wrap_exceptions=True, implementation="redispy"))

    async def admit(self, token_id: str, per_minute: int) -> None:
        if not per_minute:
            return
        limit = _per_minute(per_minute)
        await _count(self._own, limit, token_id)
        if self._shared and time.monotonic() >= self._redis_rests_until:
            try:
                async with asyncio.timeout(_REDIS_TIMEOUT_SECONDS):
                    await _count(self._shared, limit, token_id)
            except (StorageError, OSError):
                log.warning("Redis does not answer; counting calls in memory")
                self._redis_rests_until = time.monotonic() + _REDIS_REST_SECONDS


async def _count(counter: FixedWindowRateLimiter, limit: RateLimitItem, token_id: str) -> None:
    if not await counter.hit(limit, token_id):
        window = await counter.get_window_stats(limit, token_id)
        wait = max(1, math.ceil(window.reset_time - time.time()))
        message = f"This token is over {limit.amount} calls a minute. Wait {wait} s, or ask for a higher limit."
        raise BackstayError(Code.RATE_LIMITED, message, {"retry_after": wait})
