"""The whole stack's metrics. The gateway collects them, so a scraper needs one address and no service's credential."""

import asyncio
from collections.abc import Callable, Iterable
from types import SimpleNamespace
from typing import Any

import prometheus_client
from prometheus_client.metrics_core import GaugeMetricFamily, Metric
from prometheus_client.parser import text_string_to_metric_families

from backstay.common.errors import BackstayError
from backstay.common.units import CHARS_PER_TOKEN
from backstay_proto.v1 import operations_pb2 as pb
from backstay_services.runtime import calls
from backstay_services.runtime.metrics import registry

from .backends import Backends

_SCRAPE_SECONDS = 4


async def collect(backends: Backends, *, gateway: bool = True, services: bool = True) -> list[Metric]:
    """Each sample is labelled with its `service`, and a service's with its `replica` too."""
    scraped = backends.replicas if services else {}
    targets = [(name, address) for name, replicas in scraped.items() for address in replicas.all()]

    async def scrape(service: str, address: str) -> str:
        try:
            return str((await backends.call_at(address, service, "Metrics", pb.MetricsRequest())).text)
        except BackstayError:
            return ""

    with calls.at_most(_SCRAPE_SECONDS):
        texts = await asyncio.gather(*(scrape(*target) for target in targets))
    up = GaugeMetricFamily("backstay_service_up", "Whether a replica answers.", labels=["service", "replica"])
    sources = [({"service": "gateway"}, registry().collect())] if gateway else []
    for (service, address), text in zip(targets, texts, strict=True):
        replica = "embedded" if address.startswith("unix:") else address
        up.add_metric([service, replica], bool(text))
        sources.append(({"service": service, "replica": replica}, text_string_to_metric_families(text)))
    # Parsing is lazy, and slow enough to hold up other calls.
    return [up, *await asyncio.to_thread(_merge, sources)]


def _merge(sources: Iterable[tuple[dict[str, str], Iterable[Metric]]]) -> list[Metric]:
    merged: dict[str, Metric] = {}
    for labels, families in sources:
        for family in families:
            into = merged.setdefault(family.name, Metric(family.name, family.documentation, family.type))
            into.samples += [sample._replace(labels=sample.labels | labels) for sample in family.samples]
    return list(merged.values())


def as_text(metrics: list[Metric]) -> bytes:
    registry: Any = SimpleNamespace(collect=lambda: metrics)
    return prometheus_client.generate_latest(registry)


def main_figures(metrics: list[Metric]) -> dict[str, int]:
    """For those who have no Grafana."""
    samples = [sample for family in metrics for sample in family.samples if sample.value >= 0]

    def values(name: str, **labels: str) -> list[float]:
        return [sample.value for sample in samples if sample.name == name and labels.items() <= sample.labels.items()]

    def total(name: str, **labels: str) -> int:
        return round(sum(values(name, **labels)))

    taken, given, rewound = (total("backstay_distiller_bytes_total", way=way) for way in ("taken", "given", "rewound"))
    gauges: dict[str, tuple[Callable[[list[float]], float], list[float]]] = {
        "language_servers": (sum, values("backstay_language_servers")),
        # Every replica reports these two from the same database.
        "learning_backlog": (max, values("backstay_learning_backlog")),
        "tasks_waiting": (max, values("backstay_tasks", state="open")),
    }
    return {
        "calls": total("backstay_tool_seconds_count"),
        "failed_calls": total("backstay_tool_seconds_count") - total("backstay_tool_seconds_count", code="ok"),
        **{f"verdicts_{v}": total("backstay_verdicts_total", verdict=v) for v in ("passed", "failed", "inconclusive")},
        "tokens_saved": (taken - given - rewound) // CHARS_PER_TOKEN,
        # One that could not be read is left out, as 0 would say that there is nothing.
        **{name: round(join(found)) for name, (join, found) in gauges.items() if found},
        "memory_mb": (total("process_resident_memory_bytes") + total("backstay_language_server_bytes")) // 10**6,
    }
