"""What the metrics of all services have in common. Labels hold names of ours, never a user's text."""

import math
import shutil
from collections.abc import Callable, Sequence

import prometheus_client

from backstay.common.environment import home
from backstay.common.errors import BackstayError

_SECONDS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300)
# Their start times would double the number of series.
prometheus_client.disable_created_metrics()  # type: ignore[no-untyped-call]


def timer(name: str, meaning: str, labels: Sequence[str] = ()) -> prometheus_client.Histogram:
    return prometheus_client.Histogram(name, meaning, labels, buckets=_SECONDS)


def watch(name: str, meaning: str, read: Callable[[], float]) -> None:
    """A gauge that is read at each scrape. It is NaN while it cannot be read, so the other metrics still get out."""

    def value() -> float:
        try:
            return read()
        except (BackstayError, OSError):
            return math.nan

    prometheus_client.Gauge(name, meaning).set_function(value)


watch("backstay_disk_free_bytes", "Free space on the disk of the home.", lambda: shutil.disk_usage(home()).free)
