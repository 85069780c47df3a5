"""The Grafana dashboards, built with Grafana's own SDK. `generate.py` writes them to deploy/grafana/dashboards."""

import json
from dataclasses import dataclass

from grafana_foundation_sdk.builders import dashboard, prometheus, stat, timeseries
from grafana_foundation_sdk.cog.encoder import JSONEncoder
from grafana_foundation_sdk.models.dashboard import DataSourceRef

SOURCE = DataSourceRef(type_val="prometheus", uid="${source}")
# A caller's own mistake, such as a bad argument, is not the stack's failure.
FAILED = 'code=~"internal|unavailable|deadline_exceeded"'
TOOLS, RPCS, JOBS = "backstay_tool_seconds", "backstay_rpc_seconds", "backstay_job_seconds"
CODE_TOOLS = 'tool=~"(lsp|semble|codegraph|cgc|graphify)_.*|check_change|code_context"'
MEMORY_TOOLS = 'tool=~"(tdai|hermes_codex|memory|vault)_.*|recall|remember"'


@dataclass(frozen=True)
class Panel:
    title: str
    unit: str
    query: str
    # The label that tells its lines apart. Without one, it is a single figure.
    by: str = ""


def rate(series: str, by: str = "") -> str:
    return f"sum by ({by}) (rate({series}[$__rate_interval]))"


def in_range(series: str, by: str = "") -> str:
    return f"sum by ({by}) (increase({series}[$__range]))"


def calls(title: str, timer: str, by: str, only: str = "") -> Panel:
    return Panel(title, "reqps", rate(f"{timer}_count{{{only}}}", by), by)


def failures(title: str, timer: str, by: str) -> Panel:
    """Zero, not empty, where nothing failed."""
    everything = rate(f"{timer}_count", by)
    return Panel(title, "reqps", f"{rate(f'{timer}_count{{{FAILED}}}', by)} or 0 * {everything}", by)


def latency(title: str, timer: str, by: str, only: str = "", quantile: float = 0.95) -> Panel:
    buckets = rate(f"{timer}_bucket{{{only}}}", f"le, {by}".rstrip(", "))
    return Panel(title, "s", f"histogram_quantile({quantile}, {buckets})", by)


def distilled(way: str) -> str:
    return in_range(f'backstay_distiller_bytes_total{{way="{way}"}}')


SAVED = f"({distilled('taken')} - {distilled('given')} - {distilled('rewound')})"
DASHBOARDS = {
    "health": [
        Panel("Services down", "none", "sum(1 - max by (service) (backstay_service_up))"),
        Panel("Calls", "short", in_range(f"{TOOLS}_count")),
        latency("Median call", TOOLS, "", quantile=0.5),
        Panel("Least free disk", "bytes", "min(backstay_disk_free_bytes)"),
        calls("Calls by tool", TOOLS, "tool"),
        calls("Calls by service", RPCS, "service", 'method!="Metrics"'),
        failures("Failures by tool", TOOLS, "tool"),
        failures("Failures by service", RPCS, "service"),
        latency("95th percentile by tool", TOOLS, "tool"),
        latency("95th percentile by service", RPCS, "service", 'method!="Metrics"'),
        Panel("Memory", "bytes", 'sum by (service) (process_resident_memory_bytes{job=~"backstay.*"})', "service"),
        Panel("Processor", "percentunit", rate('process_cpu_seconds_total{job=~"backstay.*"}', "service"), "service"),
    ],
    "code-tools": [
        Panel("Verdicts", "short", in_range("backstay_verdicts_total")),
        Panel("Language servers", "none", "sum(backstay_language_servers)"),
        Panel("Their memory", "bytes", "sum(backstay_language_server_bytes)"),
        Panel("Files synced", "bytes", in_range("backstay_synced_bytes_total")),
        Panel("Verdicts by kind", "reqps", rate("backstay_verdicts_total", "verdict"), "verdict"),
        latency("Median by tool", TOOLS, "tool", CODE_TOOLS, 0.5),
        latency("Index and graph updates, 95th percentile", JOBS, "step"),
        latency("Sync, 95th percentile", RPCS, "method", 'service="workspace", method!="Metrics"'),
    ],
    "savings": [
        Panel("Tokens saved, at 4 bytes each", "short", f"{SAVED} / 4"),
        Panel("Share of output saved", "percentunit", f"{SAVED} / {distilled('taken')}"),
        Panel("Read back", "bytes", distilled("rewound")),
        latency("Median distilling", TOOLS, "", 'tool="omni_compress"', 0.5),
        Panel("Terminal output", "Bps", rate("backstay_distiller_bytes_total", "way"), "way"),
        Panel(
            "Web results per query, by engine",
            "none",
            f"{rate('backstay_engine_results_total', 'engine')} / {rate('backstay_engine_queries_total', 'engine')}",
            "engine",
        ),
    ],
    # Every replica reads the gauges from the same database, hence `max`.
    "memory-and-agency": [
        Panel("Extraction backlog", "none", "max(backstay_learning_backlog)"),
        Panel("Tasks waiting", "none", 'max(backstay_tasks{state="open"})'),
        Panel("Dead tasks", "none", 'max(backstay_tasks{state="dead_letter"})'),
        latency("Median wait for a claim", "backstay_task_wait_seconds", "", quantile=0.5),
        calls("Memory calls", TOOLS, "tool", MEMORY_TOOLS),
        latency("Memory, 95th percentile", TOOLS, "tool", MEMORY_TOOLS),
        Panel("Tasks by state", "none", "max by (state) (backstay_tasks)", "state"),
        Panel("Attempts by outcome", "reqps", rate("backstay_task_attempts_total", "outcome"), "outcome"),
    ],
}


def as_json(name: str) -> str:
    board = (
        dashboard.Dashboard(f"Backstay: {name.replace('-', ' ')}")
        .uid(f"backstay-{name}")
        .tags(["backstay"])
        .refresh("30s")
        .time("now-6h", "now")
        .with_variable(dashboard.DatasourceVariable("source").type("prometheus").label("Source"))
    )
    for number, panel in enumerate(DASHBOARDS[name], start=1):
        query = prometheus.Dataquery().ref_id("A").expr(panel.query.replace("sum by () ", "sum").replace("{}", ""))
        if panel.by:
            shown = timeseries.Panel().span(12).height(8).with_target(query.legend_format(f"{{{{{panel.by}}}}}"))
        else:
            shown = stat.Panel().span(6).height(4).with_target(query.instant())
        board.with_panel(shown.id(number).title(panel.title).unit(panel.unit).datasource(SOURCE))
    return json.dumps(json.loads(JSONEncoder().encode(board.build())), indent=2) + "\n"
