"""The speed of the graph on Django, beside codegraph and graphify."""

import os
import random
import statistics
import subprocess
import time

import psutil

from backstay.sync.workspace import workspace_at
from benchmarks.graph_peers import GRAPHIFY, Codegraph, Meter
from benchmarks.harness import duration, median_time, timed

EDITED = "django/db/models/query.py"
CALLEE = "prefetch_related_objects"
QUESTIONS = 40


def add_caller(root, name):
    with (root / EDITED).open("a") as file:
        file.write(f"\n\ndef {name}():\n    return {CALLEE}([])\n")


def run(bench):
    root = bench.checkout("django-5.2.20")
    with bench.stack() as stack:
        client, service = stack.client(root), stack.service("graph")
        with Meter(lambda: [service, *service.children(recursive=True)]) as cold:
            client.call("codegraph_callers", {"symbol": CALLEE}, timeout=900)
        warm_questions(bench, stack, client, root)

        def edit_and_ask(n):
            add_caller(root, f"added_{n}")
            assert f"added_{n}" in [r["name"] for r in client.call("codegraph_callers", {"symbol": CALLEE})["results"]]

        edit = median_time(edit_and_ask, 7)
        clone = stack.client(bench.checkout("django-5.2.20", "-clone"))
        second = timed(lambda: clone.call("codegraph_callers", {"symbol": CALLEE}))
        bench.report("The graph of a second clone", duration(second))

    peer_root = bench.checkout("django-5.2.20", "-codegraph")
    peer, children = Codegraph(bench, peer_root), lambda: psutil.Process().children(recursive=True)
    with Meter(children) as peer_cold:
        peer.run("init", "--yes")

    def edit_and_ask_peer(n):
        add_caller(peer_root, f"added_{n}")
        peer.run("sync")
        assert (EDITED, f"added_{n}") in peer.callers(CALLEE)

    bench.compare("Edit to fresh callers", edit, "codegraph", median_time(edit_and_ask_peer, 3), 0.1)
    bench.report("Cold build, upload included", cold, f"codegraph {peer_cold}", "under 700 MB", cold.megabytes < 700)
    bench.compare("Cold build, wall time", cold.seconds, "codegraph", peer_cold.seconds, 0.33)

    environment = {"PATH": os.environ["PATH"], "HOME": str(bench.scratch)}
    command = [GRAPHIFY, "update", bench.checkout("django-5.2.20", "-graphify"), "--no-cluster"]
    with Meter(children) as graphify:
        subprocess.run(command, check=True, capture_output=True, env=environment, cwd=bench.scratch)
    bench.compare("Cold build, wall time", cold.seconds, f"graphify ({graphify})", graphify.seconds, 0.25)


def warm_questions(bench, stack, client, root):
    """Straight to the gateway with the snapshot that it already has, so that no scan is timed."""
    query = "MATCH (f:Function)<-[:CALLS]-() WHERE f.path STARTS WITH 'django/' RETURN DISTINCT f.path, f.full_name"
    rows = client.call("cgc_cypher", {"query": f"{query} ORDER BY hash(f.full_name), f.path"})["results"]
    names = [f"{row['f.path']}:{row['f.full_name']}" for row in random.Random(1).sample(rows, 2 * QUESTIONS)]
    workspace = workspace_at(root, client.transport.locator.home, client.settings)
    tree = {"_tree": {"workspace": workspace.id, "snapshot": workspace.tree.scan().id}}
    questions = {
        "codegraph_callers": [{"symbol": name} for name in names],
        "codegraph_impact": [{"symbol": name} for name in names],
        "graphify_path": [{"source": a, "target": b} for a, b in zip(names[::2], names[1::2], strict=True)],
    }
    for tool, cases in questions.items():
        post, deadline = client.transport.post, time.monotonic() + 600
        times = [timed(lambda c=case: post(f"/v1/tools/{tool}", c | tree, deadline)) for case in cases]  # noqa: B023
        median, slow = statistics.median(times), statistics.quantiles(times, n=10)[-1]
        figure = f"{duration(median)}; 90th percentile {duration(slow)}"
        bench.report(f"`{tool}`, warm, sync aside", figure, "", "under 20 ms", median < 0.02)
