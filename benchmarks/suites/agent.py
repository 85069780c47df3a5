"""What Backstay costs inside an agent: the tool list, finding the other tools, and the hooks."""

import json
import shutil
from pathlib import Path

from backstay import Client
from backstay.common import catalog
from benchmarks.harness import CannotRun, duration
from tests.support.hosts import User
from tests.support.scripted_model import ScriptedModel

FOLDER = Path(__file__).parents[1]


def found_in_top_three(name):
    """For each request, whether a tool that serves it was among the first three."""
    lines = (FOLDER / "data" / name).read_text().splitlines()
    outcomes = {}
    for request, tools in (line.split("\t") for line in lines if not line.startswith("#")):
        results = Client().call("dev_tool_search", {"query": request})["results"]
        wanted = {catalog.find(tool).name for tool in tools.split()}
        outcomes[request] = bool(wanted & {result["name"] for result in results[:3]})
    return outcomes


def call_time(bench, stack):
    if not (hermes := shutil.which("hermes")):
        raise CannotRun('the hooks need hermes on the PATH; run: eval "$(.ci/install)"')
    user = User(bench.scratch / f"home-{bool(stack)}")
    with ScriptedModel([]) as model:
        user.set_up_hermes(stack, model)
        output = user.run(Path(hermes).resolve().with_name("python"), "-P", FOLDER / "hook_overhead.py").stdout
    measured = json.loads(output.splitlines()[-1])
    assert measured["has_plugin"] == bool(stack)
    return measured["seconds"]


def run(bench):
    listed = [tool.summary() for tool in Client().tools()]
    tokens = len(json.dumps(listed)) // 4
    bench.report("Tools listed by default", len(listed), "", "14", len(listed) <= 14)
    bench.report("Their tokens", f"{tokens:,}", "", "3,000", tokens <= 3000)

    for name, label, target in (("tool_requests.tsv", "", 0.9), ("tool_requests_held_out.tsv", " held-out", None)):
        outcomes = found_in_top_three(name)
        share = sum(outcomes.values()) / len(outcomes)
        measure = f"Right tool in the top 3 of {len(catalog.tools())}, {len(outcomes)}{label} requests"
        bench.report(measure, f"{share:.0%}", "", f"{target:.0%}" if target else "", target and share >= target)

    with bench.stack() as stack:
        ours, bare = call_time(bench, stack), call_time(bench, None)
    added = f"{(ours - bare) * 1000:.2f} ms"
    bench.report(
        "Hooks' time on a `terminal` call", added, f"Hermes alone {duration(bare)}", "5 ms", ours - bare < 0.005
    )
