"""The calls that an agent makes all day, each after an edit of Django, beside `git status`, and what they hold."""

import itertools
import subprocess

from benchmarks.harness import duration, median_time

EDITED = "django/db/models/query.py"
SYMBOLS = ("parse_datetime", "QuerySet.bulk_create", "get_object_or_404", "HttpResponseRedirect", "Model.full_clean")
TASKS = (
    "where are session cookies expired",
    "how a form validates its fields",
    "apply migrations in order",
    "render a template tag with arguments",
    "cache a view for some time",
)
CALLS = {
    "code_context": lambda n: {"task": TASKS[n]},
    "semble_search": lambda n: {"query": TASKS[n]},
    "codegraph_callers": lambda n: {"symbol": SYMBOLS[n]},
    "codegraph_impact": lambda n: {"symbol": SYMBOLS[n]},
    "lsp_definition": lambda n: {"symbol": SYMBOLS[n]},
    "lsp_hover": lambda n: {"symbol": SYMBOLS[n]},
    "lsp_references": lambda n: {"symbol": SYMBOLS[n]},
    "lsp_symbols": lambda n: {"query": SYMBOLS[n].rpartition(".")[2]},
    "lsp_verify": lambda n: {"filepath": EDITED},
    "check_change": lambda n: {},
}
edits = itertools.count()


def edit_and_call(client, tool, arguments):
    with (client.cwd / EDITED).open("a") as file:
        file.write(f"\n\ndef added_just_now_{next(edits)}():\n    return prefetch_related_objects([])\n")
    return client.call(tool, arguments, timeout=600)


def footprint(stack, service):
    process = stack.service(service)
    memory = sum(each.memory_info().rss for each in (process, *process.children(recursive=True)))
    folders = stack.home.glob(f"*/{service}")
    disk = sum(file.lstat().st_size for folder in folders for file in folder.rglob("*"))
    return f"{memory / 1e6:.0f} MB, {disk / 1e6:.0f} MB"


def run(bench):
    root = bench.checkout("django-5.2.20")
    git_status = ["git", "-C", root, "status"]
    with bench.stack() as stack:
        client = stack.client(root)
        for tool, arguments in CALLS.items():
            edit_and_call(client, tool, {"task": "log in"} if tool == "code_context" else arguments(0))
            ours = median_time(lambda n, t=tool, a=arguments: edit_and_call(client, t, a(n)), len(TASKS))
            status = median_time(lambda _: subprocess.run(git_status, capture_output=True), len(TASKS))
            bench.report(f"Edit to `{tool}`", f"{duration(ours)} (ratio {ours / status:.1f})", duration(status))
        for service in ("lsp", "search", "graph", "workspace"):
            bench.report(f"Then the memory and disk of {service}", footprint(stack, service))
