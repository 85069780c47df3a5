"""Wakes the calls that wait for mail or for a result. A wake-up carries no truth: losing one costs one poll."""

import contextlib
import json
import logging
import queue
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ..runtime import calls
from ..runtime.settings import RuntimeSettings
from .settings import AgencySettings

log = logging.getLogger(__name__)
_CHANNEL = "backstay:agency"
_REDIS_SECONDS = 2.0
_UNSENT = 1000
# The rest of the service's threads are kept for calls that do work.
_SHARE_THAT_MAY_WAIT = 0.75


@dataclass
class News:
    # The ids of those that changed.
    tasks: list[str] = field(default_factory=list)
    # For each task that may now be claimed, the agents that it is offered to.
    mail: list[list[str]] = field(default_factory=list)


class Wakeups:
    def __init__(self, settings: AgencySettings) -> None:
        self._poll_seconds = settings.agency_poll_seconds
        self._room = int(RuntimeSettings.load().threads * _SHARE_THAT_MAY_WAIT)
        self._waiting: dict[threading.Event, str] = {}
        self._lock = threading.Lock()
        self._replicas = _Replicas(settings.agency_redis_url, self._wake) if settings.agency_redis_url else None

    def announce(self, news: News) -> None:
        self._wake(news)
        if self._replicas and (news.tasks or news.mail):
            self._replicas.tell(news)

    def _wake(self, news: News) -> None:
        with self._lock:
            for event in [event for event, topic in self._waiting.items() if topic in news.tasks]:
                event.set()
            # One node for each task, or all would rush for it. The latest to call is the likeliest to be alive.
            for agents in news.mail:
                idle = (e for e, topic in reversed(self._waiting.items()) if topic in agents and not e.is_set())
                if chosen := next(idle, None):
                    chosen.set()

    def wait(self, topic: str, seconds: float, is_over: Callable[[], bool], *, once: bool = False) -> bool:
        """Wait until `is_over`, or with `once` until the first wake-up. False means that there was no room to wait."""
        end, event = time.monotonic() + min(seconds, calls.current().remaining()), threading.Event()
        with self._lock:
            if len(self._waiting) >= self._room:
                return False
            self._waiting[event] = topic
        try:
            while not is_over() and (left := end - time.monotonic()) > 0:
                if event.wait(min(left, self._poll_seconds)) and once:
                    break
                event.clear()
        finally:
            with self._lock:
                del self._waiting[event]
        return True


class _Replicas:
    """Redis is used only by two threads of its own, so that no call ever waits for it."""

    def __init__(self, url: str, wake: Callable[[News], None]) -> None:
        from redis import Redis

        self._redis: Any = Redis.from_url(
            url, socket_timeout=_REDIS_SECONDS, health_check_interval=10, decode_responses=True
        )
        self._wake = wake
        self._unsent: queue.Queue[str] = queue.Queue(_UNSENT)
        for work in (self._publish, self._listen):
            threading.Thread(target=self._keep_at, args=[work], daemon=True).start()

    def tell(self, news: News) -> None:
        with contextlib.suppress(queue.Full):
            self._unsent.put_nowait(json.dumps(vars(news)))

    def _keep_at(self, work: Callable[[], None]) -> None:
        from redis.exceptions import RedisError

        warned_at = -float("inf")
        while True:
            with contextlib.suppress(RedisError, OSError):
                work()
            if time.monotonic() - warned_at > 300:
                warned_at = time.monotonic()
                log.warning("Redis does not answer; waiting calls poll until it does")
            time.sleep(_REDIS_SECONDS)

    def _publish(self) -> None:
        while True:
            self._redis.publish(_CHANNEL, self._unsent.get())

    def _listen(self) -> None:
        with self._redis.pubsub(ignore_subscribe_messages=True) as subscription:
            subscription.subscribe(_CHANNEL)
            while True:
                if message := subscription.get_message(timeout=_REDIS_SECONDS):
                    self._wake(News(**json.loads(message["data"])))
