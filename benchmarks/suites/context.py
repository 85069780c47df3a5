"""What `code_context` brings within 2,000 tokens, and what it leads with, beside semble's top hits."""

import json
import os
import re
import statistics
import tomllib
from pathlib import Path

from semble import SembleIndex

TOKENS = 2000


def run(bench):
    os.environ["SEMBLE_CACHE_LOCATION"] = str(bench.scratch / "semble")
    with bench.stack() as stack:
        target_files(bench, stack)
        leading_definitions(bench, stack)


def leading_definitions(bench, stack):
    ours, theirs = [], []
    for name, tasks in tomllib.loads(Path(__file__).with_name("context_tasks.toml").read_text()).items():
        root = bench.checkout(name, "-tasks")
        client, peer = stack.client(root), SembleIndex.from_path(root)
        for tool in ("codegraph_status", "semble_stats"):
            client.call(tool, timeout=600)
        for task, wanted in tasks.items():
            text = client.call("code_context", {"task": task, "token_budget": TOKENS})["text"]
            shown = re.findall(r"^## \S+:\d+ (?:\S+\.)?(\S+)", text, re.MULTILINE)
            ours.append([name in wanted for name in shown])
            theirs.append([not defined_in(client, hit.chunk).isdisjoint(wanted) for hit in peer.search(task, top_k=3)])
    for most in (1, 3):
        right, peers = (sum(any(found[:most]) for found in side) for side in (ours, theirs))
        measure = f"The right definition is among the first {most}, of {len(ours)} tasks"
        bench.report(measure, right, f"semble {peers}", "higher", right > peers)


def defined_in(client, chunk):
    """The names of the definitions that a chunk overlaps."""
    query = f"MATCH (d) WHERE d.path = {chunk.file_path!r} AND d.line <= {chunk.end_line}"
    query += f" AND d.end_line >= {chunk.start_line} RETURN d.name AS name"
    return {row["name"] for row in client.call("cgc_cypher", {"query": query}, timeout=600)["results"]}


def target_files(bench, stack):
    data, means = bench.data("search-bench"), []
    for repository in json.loads((data / "repos.json").read_text()):
        root, folder = bench.checkout(repository["name"]), repository["benchmark_root"]
        client, peer, shares = stack.client(root), SembleIndex.from_path(root / folder), []
        client.call("codegraph_status", timeout=600)
        for case in json.loads((data / "annotations" / f"{repository['name']}.json").read_text()):
            targets = {t if isinstance(t, str) else t["path"] for t in case["relevant"] + case.get("secondary", [])}
            reply = client.call("code_context", {"task": case["query"], "token_budget": TOKENS, "repo": folder})
            assert len(reply["text"]) <= 4 * TOKENS
            with_source = re.findall(r"^## (\S+):\d", reply["text"], re.MULTILINE)
            found = (reply["files"], with_source, top_hits(peer, folder, case["query"]))
            shares.append([len(targets.intersection(files)) / len(targets) for files in found])
        means.append([statistics.mean(side) for side in zip(*shares, strict=True)])
        report(bench, repository["name"], *means[-1])
    report(bench, "mean", *(statistics.mean(side) for side in zip(*means, strict=True)))


def top_hits(index, folder, query):
    """The files of as many hits as fit, each with a line that names its place."""
    room = 4 * TOKENS
    for hit in index.search(query, top_k=50):
        path = f"{folder}/{hit.chunk.file_path}"
        if (room := room - len(f"{path}:{hit.chunk.start_line}\n{hit.chunk.content}\n")) < 0:
            return
        yield path


def report(bench, name, named, with_source, peer):
    figure = f"{named:.3f}; with source shown {with_source:.3f}"
    bench.report(f"Target files present, {name}", figure, f"semble {peer:.3f}", "higher", named > peer)
