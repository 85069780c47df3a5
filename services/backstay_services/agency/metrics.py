"""What the relay tells Prometheus."""

import contextlib
from collections.abc import Callable, Iterator, Mapping

import prometheus_client
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from backstay.common.errors import BackstayError

WAITS = prometheus_client.Histogram(
    "backstay_task_wait_seconds",
    "Time from sending a task to its first claim.",
    buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30, 300, 3600, 86400),
)
ATTEMPTS = prometheus_client.Counter("backstay_task_attempts", "Attempts at tasks, by how they ended.", ["outcome"])


class _Tasks(Collector):
    def __init__(self, count: Callable[[], Mapping[str, int]]) -> None:
        self._count = count

    def describe(self) -> list[GaugeMetricFamily]:
        """Without this, registering would collect, and so open the database."""
        return []

    def collect(self) -> Iterator[GaugeMetricFamily]:
        gauge = GaugeMetricFamily(
            "backstay_tasks", "Tasks in the store; every replica says the same.", labels=["state"]
        )
        # The other metrics matter most when the database is down.
        with contextlib.suppress(BackstayError):
            for state, number in self._count().items():
                gauge.add_metric([state], number)
        yield gauge


def watch_tasks(count: Callable[[], Mapping[str, int]]) -> None:
    prometheus_client.REGISTRY.register(_Tasks(count))
