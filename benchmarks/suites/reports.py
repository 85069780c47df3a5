"""From a real bug report to the place that its fix changed, beside BM25 and semble."""

import ast
import itertools
import json
import os
import statistics
import time
import warnings
from collections import defaultdict

from semble import SembleIndex

from benchmarks.bm25 import BM25, words
from benchmarks.harness import duration

TOKENS = 4000
TARGETS = {"The fixed file is first": 0.62, "It is in the first 5": 0.9, "The fixed definition is in the first 5": 0.62}


def run(bench):
    os.environ["SEMBLE_CACHE_LOCATION"] = str(bench.scratch / "semble")
    by_release, marks, times = defaultdict(list), defaultdict(list), []
    for case in json.loads((bench.data("locate") / "reports.json").read_text()):
        by_release[f"{case['package']}-{case['version']}"].append(case)
    with bench.stack() as stack:
        for release, cases in by_release.items():
            root = bench.checkout(release)
            marks["Backstay"] += ours(stack.client(root), cases, times)
            marks["BM25"] += by_bm25(root, cases)
            marks["semble"] += by_semble(root, cases)
    for column, (measure, target) in enumerate(TARGETS.items()):
        shares = {name: statistics.mean(row[column] for row in rows) for name, rows in marks.items()}
        peers = f"BM25 {shares['BM25']:.1%}, semble {shares['semble']:.1%}"
        bench.report(measure, f"{shares['Backstay']:.1%}", peers, f"{target:.0%}", shares["Backstay"] >= target)
    bench.report("A report's time", duration(statistics.median(times)))


def marked(case, files, places):
    """A place is a path and some lines. It counts if it shares one with a fixed definition."""
    files = list(dict.fromkeys(files))
    has_definition = any(
        path == fixed["file_path"] and first <= fixed["end_line"] and fixed["start_line"] <= last
        for path, first, last in places[:5]
        for fixed in case["definitions"]
    )
    return (*(not set(case["files"]).isdisjoint(files[:most]) for most in (1, 5)), has_definition)


def ours(client, cases, times):
    for tool in ("codegraph_status", "semble_stats"):
        client.call(tool, timeout=900)
    for case in cases:
        start = time.perf_counter()
        reply = client.call("code_context", {"task": case["report"], "token_budget": TOKENS}, timeout=600)
        times.append(time.perf_counter() - start)
        # By its first line alone, so that a class does not count for its methods.
        yield marked(
            case, reply["files"], [(s["file_path"], s["start_line"], s["start_line"]) for s in reply["symbols"]]
        )


def by_semble(root, cases):
    index = SembleIndex.from_path(root)
    for case in cases:
        places = [
            (h.chunk.file_path, h.chunk.start_line, h.chunk.end_line) for h in index.search(case["report"], top_k=50)
        ]
        yield marked(case, [path for path, *_ in places], places)


def by_bm25(root, cases):
    """Over Python's files for the files, and over its functions for the definitions."""
    files, functions = {}, {}
    for file in sorted(root.rglob("*.py")):
        path, text = file.relative_to(root).as_posix(), file.read_text(errors="replace")
        files[path], lines = words(text), text.split("\n")
        for node in functions_in(text):
            functions[path, node.lineno, node.lineno] = words("\n".join(lines[node.lineno - 1 : node.end_lineno]))
    by_file, by_function = BM25(files), BM25(functions)
    return [marked(case, by_file.ranked(case["report"]), by_function.ranked(case["report"])) for case in cases]


def functions_in(text):
    try:
        with warnings.catch_warnings(action="ignore"):
            top = ast.parse(text).body
    except (SyntaxError, ValueError, RecursionError):
        return []
    members = itertools.chain(top, *(node.body for node in top if isinstance(node, ast.ClassDef)))
    return [node for node in members if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)]
