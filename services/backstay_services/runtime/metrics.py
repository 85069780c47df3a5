"""What the metrics of all services have in common. Labels hold names of ours, never a user's text.

A metric is declared at import and made on first use: the library takes 3 MB, which an idle service does without.
"""

import functools
import math
import shutil
import threading
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, TypeVar

from backstay.common.environment import home
from backstay.common.errors import BackstayError

if TYPE_CHECKING:
    from prometheus_client import CollectorRegistry, Counter, Histogram

M = TypeVar("M")
_SECONDS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300)
_declared: list[Callable[[], object]] = []


@functools.cache
def _library() -> ModuleType:
    import prometheus_client

    # Their start times would double the number of series.
    prometheus_client.disable_created_metrics()  # type: ignore[no-untyped-call]
    return prometheus_client


def declare(make: Callable[[], M]) -> Callable[[], M]:
    """`make` runs once: when the metric is first used, or at the first scrape."""
    lock, cached = threading.Lock(), functools.cache(make)

    def get() -> M:
        with lock:
            return cached()

    _declared.append(get)
    return get


def counter(name: str, meaning: str, labels: Sequence[str] = ()) -> "Callable[[], Counter]":
    return declare(lambda: _library().Counter(name, meaning, labels))


def timer(
    name: str, meaning: str, labels: Sequence[str] = (), seconds: Sequence[float] = _SECONDS
) -> "Callable[[], Histogram]":
    return declare(lambda: _library().Histogram(name, meaning, labels, buckets=seconds))


def watch(name: str, meaning: str, read: Callable[[], float]) -> None:
    """A gauge that is read at each scrape. It is NaN while it cannot be read, so the other metrics still get out."""

    def value() -> float:
        try:
            return read()
        except (BackstayError, OSError):
            return math.nan

    declare(lambda: _library().Gauge(name, meaning).set_function(value))


def registry() -> "CollectorRegistry":
    """With every metric that this process has declared, used or not."""
    for make in _declared:
        make()
    found: CollectorRegistry = _library().REGISTRY
    return found


def as_text() -> str:
    return str(_library().generate_latest(registry()).decode())


watch("backstay_disk_free_bytes", "Free space on the disk of the home.", lambda: shutil.disk_usage(home()).free)
