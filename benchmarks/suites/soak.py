"""Whether memory stays flat through ten minutes of edits, checks, searches and writes."""

import contextlib
import statistics
import time
from collections import Counter

import psutil

from tests.support.workload import Workload

MINUTES = 10
# Caches fill and libraries load at first.
WARM_MINUTES = 3
FLAT = 0.05


def megabytes(stack):
    """By the stack's own children, each with its language servers and workers."""
    sizes = Counter()
    for child in psutil.Process(stack.process.pid).children():
        for process in (child, *child.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                sizes[child.cmdline()[-1].rpartition(".")[2]] += process.memory_info().rss / 1e6
    return sizes


def run(bench):
    minutes = []
    with bench.stack() as stack, Workload(bench.scratch, [stack.url], stack.new_token("soak")) as workload:
        for _ in range(MINUTES):
            samples = [time.sleep(10) or megabytes(stack) for _ in range(6)]
            minutes.append({name: statistics.median(sample[name] for sample in samples) for name in samples[0]})
    warm, last = minutes[WARM_MINUTES - 1], minutes[-1]
    before, after = sum(warm.values()), sum(last.values())
    figure = f"{before:.0f} MB, {after:.0f} MB ({after / before - 1:+.1%})"
    bench.report(
        f"Memory in minutes {WARM_MINUTES} and {MINUTES}", figure, "", f"{FLAT:.0%}", after <= before * (1 + FLAT)
    )
    grower = max(last, key=lambda name: last[name] - warm[name])
    bench.report("The service that grew most", f"{grower}: {warm[grower]:.0f} MB, {last[grower]:.0f} MB")
    counts = f"{workload.successes.total():,}, {len(workload.wrong)}, {workload.outages.total()}"
    bench.report("Steps: right, wrong, unanswered", counts, "", "none wrong", not workload.wrong)
