"""Each view of the console in Chromium, with 50,000 memories, 5,000 tasks, a full history and Django's graph."""

import itertools
import statistics

from benchmarks.harness import duration
from tests.support.agency import Member, card
from tests.support.console import Console, chromium
from tests.support.workload import noise

MEMORIES, TASKS, VERDICTS, BATCH, STEPS = 50_000, 5_000, 1_000, 1_000, 49
ROUNDS = 3
MOST_SCRIPT_BYTES = 300_000
VIEWS = {
    "Overview": "overview",
    "Checks": "checks",
    "Code: search": "code?q=parse a date from a form field",
    "Code: a definition with many callers": "code/symbol?name=django.urls.reverse",
    "Graph: subsystems": "code/graph",
    "Graph: around a definition": "code/graph?name=QuerySet.filter&depth=2",
    "Memory: newest": "memory",
    "Memory: search": "memory?q=how are migrations squashed",
    "Memory: stale": "memory?list=stale&project={project}",
    "Memory: an entry": "memory/entry?id=20001",
    "Memory: skill draft": "memory/skill?project={project}",
    "Team: board": "team",
    "Team: deep in a column": "team?column=waiting&offset=3000",
    "Team: a task": "team/task?id=2500",
    "Admin": "admin",
}
# When the page last changed to a state with a heading and nothing still loading.
CLOCK = """
new MutationObserver(() => {
  const isUsable = document.querySelector("main h1") && !document.querySelector("[aria-busy]");
  window.usableAt = isUsable ? (window.usableAt ?? performance.now()) : undefined;
}).observe(document, { childList: true, subtree: true });
"""
MEASURES = """() => {
  const fetched = performance.getEntriesByType("resource").filter((each) => each.startTime <= window.usableAt);
  return {
    seconds: window.usableAt / 1000,
    calls: fetched.filter((each) => each.initiatorType === "fetch").length,
    requests: fetched.length + 1,
    script: fetched.filter((each) => each.name.endsWith(".js")).reduce((sum, each) => sum + each.encodedBodySize, 0),
    rows: document.querySelectorAll("main li").length,
    alert: document.querySelector("[role=alert]")?.textContent,
  };
}"""


def run(bench):
    # The memories come all at once, and embedding them would take the cores for the whole run.
    with bench.stack(BACKSTAY_MEMORY_EMBEDDER="off") as stack:
        me = Member(bench.checkout("django-5.2.20"), stack.client())
        for tool in ("codegraph_status", "semble_stats"):
            me.client.call(tool, timeout=1200)
        project = stack.http("/v1/workspaces")[1]["workspaces"][0]["project"]
        fill(stack, me, project)
        measure_views(bench, stack, project)


def fill(stack, me, project):
    """The texts are lines of Django's manual. One memory in ten is about a file, which has changed since."""
    pages = sorted(me.root.glob("docs/**/*.txt"))
    lines = list(dict.fromkeys(line.strip() for page in pages for line in page.read_text().splitlines()))
    lines = [line for line in lines if len(line) > 40]
    texts = (f"{line} ({number})" for number, line in enumerate(itertools.cycle(lines)))
    sources = itertools.cycle(sorted(str(path.relative_to(me.root)) for path in me.root.glob("django/db/**/*.py")))
    for _ in range(MEMORIES // BATCH):
        entries = [{"content": next(texts), "scope": "project", "project": project} for _ in range(BATCH)]
        for entry in entries[::10]:
            entry["hashes"] = {next(sources): "0" * 64}
        entries[1]["kind"] = "rule"
        me.client.send("memory_restore", {"entries": entries})
    me.call("agency_publish_card", card=card("coder", "python"))
    for _ in range(TASKS // (STEPS + 1)):
        steps = [{"title": next(texts), "after": [number] if number % 5 else []} for number in range(STEPS)]
        me.call("orch_decompose", task_description=next(texts), steps=steps)
    for number in range(VERDICTS):
        verdict = {"workspace": "w", "label": "/w", "snapshot": str(number), "verdict": "failed", "reason": next(texts)}
        stack.http("/v1/verdicts", verdict | {"regressions": [{"file_path": "a.py", "test": str(number)}]})
    for number in range(100):
        me.call("omni_compress", text=noise(number))
        stack.http("/v1/tokens", {"user": f"user-{number}"})


def measure_views(bench, stack, project):
    with chromium() as browser, Console(browser, stack.url) as console:
        console.page.add_init_script(CLOCK)
        devtools = console.context.new_cdp_session(console.page)
        devtools.send("Network.enable")
        devtools.send("Network.setCacheDisabled", {"cacheDisabled": True})
        console.page.goto(f"{stack.url}/console")
        floor = statistics.median(visit(console, "")["seconds"] for _ in range(ROUNDS))
        console.sign_in(stack.token)
        scripts = {}
        for name, view in VIEWS.items():
            first, *later = (visit(console, view.format(project=project)) for _ in range(ROUNDS + 1))
            seconds = statistics.median(each["seconds"] for each in later)
            sizes = "{calls} calls in {requests} requests; {rows} rows".format(**later[-1])
            figure = f"{duration(seconds)} (ratio {seconds / floor:.1f}), first {duration(first['seconds'])}; {sizes}"
            bench.report(name, figure, f"sign-in page {duration(floor)}", "1 s", max(seconds, first["seconds"]) <= 1)
            scripts[name] = first["script"]
        graph = max(size for name, size in scripts.items() if name.startswith("Graph"))
        most = max(size for name, size in scripts.items() if not name.startswith("Graph"))
        figure = f"{most / 1000:.0f} KB; {graph / 1000:.0f} KB for the graph"
        bench.report("Compressed script of the largest view", figure, "", "300 KB", most < MOST_SCRIPT_BYTES)


def visit(console, view):
    measures = console.visit(view).page.evaluate(MEASURES)
    assert not measures["alert"], measures
    return measures
