"""Search and sync on Django, and search quality, beside semble with the same model."""

import json
import math
import os
import statistics
import subprocess
import sys

from benchmarks import bm25
from benchmarks.harness import median_time, timed

EDITED = "django/db/models/query.py"
ROUNDS = 7
# semble's public API, in a process of its own. It updates only against an index saved in its cache.
PEER = """
import json, sys, time
from semble import SembleIndex
from semble.cache import save_index_to_cache
root, edited, rounds = sys.argv[1:]
start = time.perf_counter()
index = SembleIndex.from_path(root)
index.search("how are migrations applied")
times = [time.perf_counter() - start]
for n in range(int(rounds)):
    save_index_to_cache(index, root)
    with open(f"{root}/{edited}", "a") as file:
        file.write(f"\\n\\ndef added_for_peer_{n}():\\n    return {n}\\n")
    start = time.perf_counter()
    index = SembleIndex.from_path(root)
    assert f"added_for_peer_{n}" in index.search(f"added_for_peer_{n}")[0].chunk.content
    times.append(time.perf_counter() - start)
print(json.dumps(times))
"""


def run(bench):
    os.environ["SEMBLE_CACHE_LOCATION"] = str(bench.scratch / "semble")
    with bench.stack() as stack:
        speed(bench, stack)
        quality(bench, stack)


def speed(bench, stack):
    root = bench.checkout("django-5.2.20")
    peer = subprocess.run([sys.executable, "-c", PEER, root, EDITED, str(ROUNDS)], check=True, capture_output=True)
    peer_cold, *peer_edits = json.loads(peer.stdout)
    subprocess.run(["git", "-C", root, "checkout", "-q", "."], check=True)
    client, question = stack.client(root), {"query": "how are migrations applied"}

    cold = timed(lambda: client.call("semble_search", question, timeout=900))
    bench.compare("Cold index, upload included", cold, "semble", peer_cold, 1.1)
    subprocess.run(["git", "-C", root, "worktree", "add", "-q", "--detach", bench.scratch / "second"], check=True)
    second = timed(lambda: client.at(bench.scratch / "second").call("semble_search", question))
    bench.compare("A second worktree", second, "semble, cold", peer_cold, 1.1 / 5)

    def edit_and_find(n):
        with (root / EDITED).open("a") as file:
            file.write(f"\n\ndef added_just_now_{n}():\n    return {n}\n")
        [best, *_] = client.call("semble_search", {"query": f"added_just_now_{n}"})["results"]
        assert f"added_just_now_{n}" in best["snippet"]

    edit = median_time(edit_and_find, ROUNDS)
    bench.compare("Edit to fresh search result", edit, "semble", statistics.median(peer_edits), 1 / 3)

    # The lightest tool that syncs the tree, so its whole round trip counts as sync.
    git_status, ours, theirs = ["git", "-C", root, "status", "--porcelain"], [], []
    for _ in range(31):
        ours.append(timed(lambda: client.call("semble_stats")))
        theirs.append(timed(lambda: subprocess.run(git_status, check=True, capture_output=True)))
    bench.compare("Sync with nothing changed", statistics.median(ours), "git status", statistics.median(theirs), 1.5)


def ndcg(files, targets):
    ranks = [files.index(target) for target in targets if target in files[:10]]
    best = sum(1 / math.log2(rank + 2) for rank in range(min(len(targets), 10)))
    return sum(1 / math.log2(rank + 2) for rank in ranks) / best


def quality(bench, stack):
    from semble import SembleIndex

    data, means = bench.data("search-bench"), []
    for repository in json.loads((data / "repos.json").read_text()):
        root, folder = bench.checkout(repository["name"]), repository["benchmark_root"]
        client, peer, scores = stack.client(root), SembleIndex.from_path(root / folder), []
        plain = bm25.of_chunks(peer.chunks)
        for case in json.loads((data / "annotations" / f"{repository['name']}.json").read_text()):
            targets = [t if isinstance(t, str) else t["path"] for t in case["relevant"] + case.get("secondary", [])]
            hits = client.call("semble_search", {"query": case["query"], "top_k": 10, "repo": folder})["results"]
            peers = [hit.chunk for hit in peer.search(case["query"], top_k=10)], plain.ranked(case["query"])
            theirs = ([f"{folder}/{chunk.file_path}" for chunk in chunks] for chunks in peers)
            scores.append([ndcg(files, targets) for files in ([hit["file_path"] for hit in hits], *theirs)])
        means.append([statistics.mean(side) for side in zip(*scores, strict=True)])
        report_ndcg(bench, repository["name"], *means[-1], lead=0)
    report_ndcg(bench, "mean", *(statistics.mean(side) for side in zip(*means, strict=True)), lead=0.03)


def report_ndcg(bench, name, ours, semble, plain, lead):
    peers, target = f"semble {semble:.3f}, BM25 {plain:.3f}", f"{lead} above semble" if lead else "no lower"
    bench.report(f"NDCG@10, {name}", f"{ours:.3f}", peers, target, round(ours - semble, 3) >= lead)
