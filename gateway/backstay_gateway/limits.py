"""Limits on how often a token may call, and on how long a reply may be."""

import asyncio
import functools
import json
import logging
import math
import time

from limits import RateLimitItem, RateLimitItemPerMinute
from limits.aio.storage import MemoryStorage, RedisStorage
from limits.aio.strategies import FixedWindowRateLimiter
from limits.errors import StorageError

from backstay.common.catalog import Json
from backstay.common.errors import BackstayError, Code

log = logging.getLogger(__name__)
_REDIS_TIMEOUT_SECONDS = 0.25
_REDIS_REST_SECONDS = 5
_per_minute = functools.cache(RateLimitItemPerMinute)
_ENCODER = json.JSONEncoder(ensure_ascii=False)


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


def _size(value: object) -> int:
    return len(_ENCODER.encode(value))


def fit(reply: Json, budget: int) -> Json:
    """Shorten a reply's longest lists from the end until it fits. Text, such as a patch, is its tool's to bound."""
    excess = _size(reply) - budget
    if excess <= 0:
        return reply
    lists = {name: [_size(item) + 2 for item in value] for name, value in reply.items() if isinstance(value, list)}
    totals = {name: sum(sizes) for name, sizes in lists.items()}
    while excess > 0 and (names := [name for name in lists if len(lists[name]) > 1]):
        longest = max(names, key=totals.__getitem__)
        dropped = lists[longest].pop()
        totals[longest] -= dropped
        excess -= dropped
    cuts = {name: len(sizes) for name, sizes in lists.items() if len(sizes) < len(reply[name])}
    if not cuts:
        return reply
    shown = ", ".join(f"{kept} of {len(reply[name])} {name}" for name, kept in cuts.items())
    note = f"Showing {shown}. For the rest, narrow the request or raise BACKSTAY_REPLY_CHARS on the stack."
    return reply | {name: reply[name][:kept] for name, kept in cuts.items()} | {"cut": note}
