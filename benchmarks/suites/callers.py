"""Callers from the graph against a language server's references."""

import json
import os
import random
import re
import subprocess
from collections import Counter

from benchmarks.graph_peers import Codegraph, checked_by_ty

DRAWN = 30
# Another seed draws other functions, and BENCH_DETAILS=1 prints each disagreement.
SEED = int(os.environ.get("BENCH_SEED", "1"))
# The folder that is drawn from, and the one in which calls count.
PROJECTS = {
    "flask": ("src/", "src/"),
    "zod": ("packages/zod/src/", "packages/zod/src/"),
    "django-5.2.20": ("django/", "django/"),
}


def run(bench):
    with bench.stack(BACKSTAY_REPLY_CHARS=10**8) as stack:
        labelled(bench, stack)
        for name, folders in PROJECTS.items():
            drawn(bench, stack, name, *folders)


def score(pairs):
    """Recall and precision of pairs of what was found and what is true."""
    right, found, true = (sum(n) for n in zip(*((len(a & b), len(a), len(b)) for a, b in pairs), strict=True))
    text = (
        f"recall {right}/{true} ({right / max(true, 1):.0%}), precision {right}/{found} ({right / max(found, 1):.0%})"
    )
    return text, right >= 0.95 * max(true, found)


def labelled(bench, stack):
    root = bench.checkout("flask", "-3.1.3")
    subprocess.run(["git", "-C", root, "checkout", "-q", "3.1.3"], check=True)
    client, peer, ours, theirs = stack.client(root), Codegraph(bench, root), [], []
    peer.run("init", "--yes")

    def comparable(callers):
        """codegraph names no classes, and pyright saw only these folders."""
        return {(path, name.split(".")[-1]) for path, name in callers if path.startswith(("src/", "tests/type_check/"))}

    for case in json.loads(bench.data("callers/flask-3.1.3.json").read_text()):
        true = comparable(caller.split(":") for caller in case["callers"])
        rows = client.call("codegraph_callers", {"symbol": f"{case['file']}:{case['q']}", "limit": 10_000})["results"]
        ours.append((comparable((row["file_path"], row["name"]) for row in rows), true))
        named = peer.callers(case["name"], "--file", case["file"])
        # It names the file as the caller of a decorator, which counts as naming each decorated function.
        files = {path for path, name in named if path.endswith(name)} & {path for path, _ in true}
        theirs.append((comparable(c for c in named if c[0] not in files) | {c for c in true if c[0] in files}, true))
    figure, met = score(ours)
    bench.report("flask 3.1.3, 16 unique names", figure, f"codegraph {score(theirs)[0]}", "95%", met)


def drawn(bench, stack, name, source, counted):
    """Half have a name of their own, and half are methods whose name others have too. The unit is a calling line."""
    root = checked_by_ty(bench.checkout(name))
    client, functions = stack.client(root), []
    query = f"MATCH (f:Function) WHERE f.path STARTS WITH '{source}' AND NOT f.path CONTAINS 'test'"
    query += " AND f.kind <> 'property'"
    query += " RETURN f.path AS path, f.name AS name, f.full_name AS full, f.kind AS kind, f.line AS line ORDER BY f.id"
    while rows := client.call("cgc_cypher", {"query": f"{query} SKIP {len(functions)} LIMIT 500"}, timeout=900)[
        "results"
    ]:
        functions += rows
    functions = [each for each in functions if not re.fullmatch(r"__\w+__|constructor|default|.*\W.*", each["name"])]
    namesakes = Counter(each["name"] for each in functions)
    groups = {
        "unique names": [each for each in functions if namesakes[each["name"]] == 1],
        "shared method names": [each for each in functions if namesakes[each["name"]] > 1 and each["kind"] == "method"],
    }
    for title, group in groups.items():
        pairs, sure = [], []
        for each in random.Random(SEED).sample(group, DRAWN):
            true = {place for place in referenced_calls(client, root, each) if place[0].startswith(counted)}
            rows = client.call("codegraph_callers", {"symbol": f"{each['path']}:{each['full']}", "limit": 10_000})
            found = {
                (r["file_path"], r["line"]): r["confidence"]
                for r in rows["results"]
                if r["file_path"].startswith(counted)
            }
            pairs.append((set(found), true))
            sure.append(({place for place, confidence in found.items() if confidence != "guessed"}, true))
            if os.environ.get("BENCH_DETAILS") and set(found) != true:
                extra = [(*place, found[place]) for place in sorted(found.keys() - true)]
                print(
                    each["path"],
                    each["full"],
                    len(true),
                    "missed",
                    sorted(true - found.keys())[:3],
                    "extra",
                    len(extra),
                    extra[:3],
                )
        figure, met = score(pairs)
        bench.report(f"{name}, {DRAWN} {title}", f"{figure}; without guesses {score(sure)[0]}", "", "95%", met)


def referenced_calls(client, root, function):
    line = (root / function["path"]).read_text().split("\n")[function["line"] - 1]
    column = found.start() if (found := re.search(rf"(?<![\w$]){function['name']}\b", line)) else 0
    position = {"filepath": function["path"], "line": function["line"] - 1, "character": column}
    for place in client.call("lsp_references", position, timeout=600)["results"]:
        text = (root / place["file_path"]).read_text().split("\n")[place["line"] - 1]
        before, after = text[: place["column"] - 1], text[place["column"] - 1 :]
        is_call = re.match(r"[\w$]+(\?\.|!)?(<.*>)?\(", after) or re.fullmatch(r"\s*@[\w.]*", before)
        is_member = place["file_path"].endswith(".ts") and re.fullmatch(
            r"\s*((override|abstract|async|static|public|private|protected) )*", before
        )
        is_definition = re.search(r"\b(def|function\*?) $", before) or (
            is_member and re.search(r"(\(|[^>] {|\): .*)$", after)
        )
        if is_call and not is_definition:
            yield place["file_path"], place["line"]
