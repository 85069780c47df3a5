"""What it costs to load the plugin and to start the embedded stack."""

import statistics
import subprocess
import sys
import time

from benchmarks.harness import duration, timed

ROUNDS = 3
LOADS = 15
# Services may finish opening their stores after they say that they are ready.
SETTLE_SECONDS = 4
# In a new interpreter, where opening any socket is an error.
REGISTER = """
import sys, time
def forbid(event, _):
    assert not event.startswith("socket."), event
sys.addaudithook(forbid)
class Context:
    def __getattr__(self, name):
        return lambda *args, **kwargs: None
start = time.perf_counter()
import backstay.hermes
backstay.hermes.register(Context())
print(time.perf_counter() - start)
"""


def run(bench):
    load = statistics.median(float(subprocess.check_output([sys.executable, "-c", REGISTER])) for _ in range(LOADS))
    bench.report("Plugin import and registration, no network", duration(load), "", "100 ms", load < 0.1)

    for which in ("an empty home", "a home that has been used"):
        starts, sizes = [], []
        for n in range(ROUNDS):
            stack = bench.stack(f"stack-{n}")
            starts.append(timed(stack.start))
            time.sleep(SETTLE_SECONDS)
            sizes.append(sum(process.memory_info().rss for process in stack.processes()) / 1e6)
            stack.stop()
        start, size = statistics.median(starts), statistics.median(sizes)
        bench.report(f"Embedded stack ready, from {which}", duration(start), "", "5 s", start < 5)
        bench.report("Then idle: the sum of resident memory", f"{size:.0f} MB", "", "500 MB", size < 500)
