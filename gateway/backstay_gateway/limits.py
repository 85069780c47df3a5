"""Limits on how often a token may call, and on how long a reply may be."""

import asyncio
import json
import logging
import time
from collections import Counter

from backstay.common.catalog import Json
from backstay.common.errors import BackstayError, Code

log = logging.getLogger(__name__)
_WINDOW_SECONDS = 60
_REDIS_TIMEOUT_SECONDS = 0.25
_REDIS_REST_SECONDS = 5


class RateLimiter:
    """Counts calls by the minute: in Redis when there is one that answers, and otherwise in memory."""

    def __init__(self, redis_url: str) -> None:
        self._window = 0
        self._counts: Counter[str] = Counter()
        self._redis_rests_until = 0.0
        self._redis = None
        if redis_url:
            from redis.asyncio import Redis

            self._redis = Redis.from_url(redis_url)

    async def admit(self, token_id: str, per_minute: int) -> None:
        if not per_minute:
            return
        window, elapsed = divmod(int(time.time()), _WINDOW_SECONDS)
        if window != self._window:
            self._window, self._counts = window, Counter()
        self._counts[token_id] += 1
        if max(self._counts[token_id], await self._shared_count(f"rate:{token_id}:{window}")) > per_minute:
            wait = _WINDOW_SECONDS - elapsed
            message = f"This token is over {per_minute} calls a minute. Wait {wait} s, or ask for a higher limit."
            raise BackstayError(Code.RATE_LIMITED, message, {"retry_after": wait})

    async def _shared_count(self, key: str) -> int:
        if self._redis is None or time.monotonic() < self._redis_rests_until:
            return 0
        from redis.exceptions import RedisError

        try:
            async with asyncio.timeout(_REDIS_TIMEOUT_SECONDS):
                steps = self._redis.pipeline(transaction=False)
                steps.incr(key)
                steps.expire(key, 2 * _WINDOW_SECONDS)
                count, _ = await steps.execute()
        except (RedisError, OSError):
            log.warning("Redis does not answer; counting calls in memory")
            self._redis_rests_until = time.monotonic() + _REDIS_REST_SECONDS
            return 0
        return int(count)


def _size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False))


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
