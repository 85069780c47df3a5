"""What the relay tells Prometheus."""

import contextlib
from collections.abc import Callable, Iterator, Mapping

from backstay.common.errors import BackstayError

from ..runtime import metrics

WAITS = metrics.timer(
    "backstay_task_wait_seconds",
    "Time from sending a task to its first claim.",
    seconds=(0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30, 300, 3600, 86400),
)
ATTEMPTS = metrics.counter("backstay_task_attempts", "Attempts at tasks, by how they ended.", ["outcome"])


def watch_tasks(count: Callable[[], Mapping[str, int]]) -> None:
    metrics.declare(lambda: _register_tasks(count))


def _register_tasks(count: Callable[[], Mapping[str, int]]) -> None:
    # Imported at the first scrape, to spare an idle service's memory.
    from prometheus_client.core import REGISTRY, GaugeMetricFamily
    from prometheus_client.registry import Collector

    class Tasks(Collector):
        def describe(self) -> list[GaugeMetricFamily]:
            """Without this, registering would collect, and so open the database."""
            return []

        def collect(self) -> Iterator[GaugeMetricFamily]:
            meaning = "Tasks in the store; every replica says the same."
            gauge = GaugeMetricFamily("backstay_tasks", meaning, labels=["state"])
            # The other metrics matter most when the database is down.
            with contextlib.suppress(BackstayError):
                for state, number in count().items():
                    gauge.add_metric([state], number)
            yield gauge

    REGISTRY.register(Tasks())
