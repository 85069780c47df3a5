"""What `code_context` brings within 2,000 tokens, and what it leads with, beside semble's top hits."""

import itertools
import json
import os
import re
import statistics
import tomllib
from collections import defaultdict
from pathlib import Path

from semble import SembleIndex

from benchmarks import bm25
from benchmarks.harness import CannotRun, duration, median_time
from benchmarks.suites import everyday

TOKENS = 2000
FIRST_TARGET = 28


def run(bench):
    os.environ["SEMBLE_CACHE_LOCATION"] = str(bench.scratch / "semble")
    with (
        bench.stack("plain", BACKSTAY_SEARCH_RERANKER="off") as plain,
        bench.stack(BACKSTAY_SEARCH_MODEL_WAIT=600) as stack,
    ):
        target_files(bench, stack)
        leading_definitions(bench, stack, plain)
        speed(bench, stack, plain)


def speed(bench, stack, plain):
    root, times = bench.checkout("django-5.2.20"), []
    for client in (plain.client(root), stack.client(root)):
        for tool in ("codegraph_status", "semble_stats"):
            client.call(tool, timeout=600)
        times.append(time_after_edit(client))
    bench.report("Edit to `code_context` on Django, without the reranker", duration(times[0]))
    bench.compare("With it", times[1], "without it", times[0], 3)


def time_after_edit(client):
    def ask(task):
        everyday.edit_and_call(client, "code_context", {"task": task})

    ask("log in")
    return median_time(lambda n: ask(everyday.TASKS[n]), len(everyday.TASKS))


def leading_definitions(bench, stack, plain):
    sides = defaultdict(list)
    for name, tasks in tomllib.loads(Path(__file__).with_name("context_tasks.toml").read_text()).items():
        root = bench.checkout(name, "-tasks")
        clients, peer = {"on": stack.client(root), "off": plain.client(root)}, SembleIndex.from_path(root)
        by_words = bm25.of_chunks(peer.chunks)
        for client, tool in itertools.product(clients.values(), ("codegraph_status", "semble_stats")):
            client.call(tool, timeout=600)
        places = places_of(client, set().union(*tasks.values()))
        for task, wanted in tasks.items():
            for state, client in clients.items():
                reply = client.call("code_context", {"task": task, "token_budget": TOKENS}, timeout=600)
                if not reply["reranker"].startswith(state):
                    raise CannotRun(f"the reranker is {reply['reranker']}")
                shown = re.findall(r"^## \S+:\d+ (?:\S+\.)?(\S+)", reply["text"], re.MULTILINE)
                sides[state].append([name in wanted for name in shown])
            peers = {"semble": [hit.chunk for hit in peer.search(task, top_k=3)], "BM25": by_words.ranked(task)[:3]}
            for side, chunks in peers.items():
                sides[side].append([not defined_in(places, chunk).isdisjoint(wanted) for chunk in chunks])
    for most, target in ((1, FIRST_TARGET), (3, None)):
        right = {side: sum(any(found[:most]) for found in rows) for side, rows in sides.items()}
        measure = f"The right definition is among the first {most}, of {len(sides['on'])} tasks"
        ours, peers = (
            f"{right['on']}; {right['off']} without the reranker",
            f"semble {right['semble']}, BM25 {right['BM25']}",
        )
        bench.report(measure, ours, peers, target or "", target and right["on"] >= target)


def places_of(client, names):
    query = f"MATCH (d) WHERE d.name IN {sorted(names)!r}"
    query += " RETURN d.name AS name, d.path AS path, d.line AS line, d.end_line AS last"
    reply = client.call("cgc_cypher", {"query": query}, timeout=600)
    assert not reply.get("note"), reply["note"]
    return reply["results"]


def defined_in(places, chunk):
    """The names of the definitions that a chunk overlaps."""
    own = (place for place in places if place["path"] == chunk.file_path)
    return {place["name"] for place in own if place["line"] <= chunk.end_line and chunk.start_line <= place["last"]}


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
