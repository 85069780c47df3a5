"""How many of a task's target files `code_context` brings within 2,000 tokens, beside semble's top hits."""

import json
import os
import re
import statistics

TOKENS = 2000


def run(bench):
    from semble import SembleIndex

    os.environ["SEMBLE_CACHE_LOCATION"] = str(bench.scratch / "semble")
    data, means = bench.data("search-bench"), []
    with bench.stack() as stack:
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
