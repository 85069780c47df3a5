"""Keeps search results for a while: in Redis when there is one that answers, and in memory."""

import contextlib
import json
import time
from typing import Any

from ..runtime.caches import Recent

_KEPT_IN_MEMORY = 512
_REDIS_TIMEOUT_SECONDS = 0.25


class ResultCache:
    def __init__(self, seconds: int, redis_url: str) -> None:
        self._seconds = seconds
        self._memory: Recent[str, tuple[float, str]] = Recent(_KEPT_IN_MEMORY)
        self._redis: Any = None
        self._redis_errors: tuple[type[Exception], ...] = ()
        if redis_url:
            import redis

            timeouts = {"socket_timeout": _REDIS_TIMEOUT_SECONDS, "socket_connect_timeout": _REDIS_TIMEOUT_SECONDS}
            self._redis, self._redis_errors = redis.Redis.from_url(redis_url, **timeouts), (redis.RedisError,)

    def get(self, key: str) -> Any:
        expires, text = self._memory.get(key) or (0.0, "")
        if time.monotonic() < expires:
            return json.loads(text)
        with contextlib.suppress(*self._redis_errors):
            return json.loads((self._redis and self._redis.get(key)) or "null")
        return None

    def put(self, key: str, value: object) -> None:
        text = self._memory.put(key, (time.monotonic() + self._seconds, json.dumps(value)))[1]
        if self._redis and self._seconds:
            with contextlib.suppress(*self._redis_errors):
                self._redis.set(key, text, ex=self._seconds)
