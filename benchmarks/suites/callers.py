"""Callers from the graph against a language server's references."""

import json
import os
import random
import re
import subprocess
from collections import Counter, defaultdict

from benchmarks.graph_peers import Codegraph, checked_by_ty
from benchmarks.server_callers import ServerCallers

DRAWN = 30
# Another seed draws other functions, and BENCH_DETAILS=1 prints each disagreement.
SEED = int(os.environ.get("BENCH_SEED", "1"))
# By checkout, the folder that is drawn from and in which calls count. BENCH_ONLY names some, with commas between.
PROJECTS = {
    "flask": "src/",
    "django-5.2.20": "django/",
    "zod": "packages/zod/src/",
    "chi": "",
    "go-cmp": "",
    "semver": "",
    "ripgrep": "crates/",
    "JSON-java": "src/",
    "gson": "gson/src/",
    "cJSON": "",
    "libuv": "src/",
    "leveldb": "",
    "ninja": "src/",
}
# Their tests need libraries that a clone lacks.
CMAKE_OPTIONS = ("-DLEVELDB_BUILD_TESTS=OFF", "-DLEVELDB_BUILD_BENCHMARKS=OFF", "-DBUILD_TESTING=OFF")
CMAKE_OPTIONS += ("-DENABLE_CJSON_UTILS=ON", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
SOURCE = re.compile(r".*\.(py|ts|go|rs|java|c|cc|h)")
FUNCTION = "f.path AS path, f.name AS name, f.full_name AS full, f.kind AS kind, f.line AS line, f.end_line AS end_line"


def run(bench):
    only = os.environ.get("BENCH_ONLY")
    with bench.stack(BACKSTAY_REPLY_CHARS=10**8, BACKSTAY_LSP_TIMEOUT=300) as stack:
        if not only:
            labelled(bench, stack)
        for name in only.split(",") if only else PROJECTS:
            drawn(bench, stack, name, PROJECTS[name])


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


def built_files(root):
    """A test of whether a file is one that the server compiles. clangd knows only those of the build, and headers."""
    if not (root / "CMakeLists.txt").exists():
        return lambda path: not re.match(r"(_examples|fuzz)/", path) and not is_for_another_build(root / path)
    subprocess.run(["cmake", "-S", root, "-B", root / "build", *CMAKE_OPTIONS], check=True, capture_output=True)
    (root / "build/.gitignore").write_text("*\n")
    commands = json.loads((root / "build/compile_commands.json").read_text())
    built = {os.path.relpath(command["file"], root) for command in commands}
    folders = set(map(os.path.dirname, built))
    return lambda path: path in built or (path.endswith(".h") and os.path.dirname(path) in folders)


def is_for_another_build(file):
    """gopls leaves out what a build tag does."""
    return file.suffix == ".go" and re.search(r"^//go:build (?!!|go1)", file.read_text(), re.MULTILINE)


def rows_of(client, query):
    rows = []
    while more := client.call("cgc_cypher", {"query": f"{query} SKIP {len(rows)} LIMIT 500"}, timeout=900)["results"]:
        rows += more
    return rows


def drawn(bench, stack, name, folder):
    """Half have a name of their own, and half are methods whose name others have too. The unit is a calling line."""
    root = checked_by_ty(bench.checkout(name))
    client, is_built = stack.client(root), built_files(root)
    query = f"MATCH (f:Function) WHERE f.path STARTS WITH '{folder}' RETURN {FUNCTION} ORDER BY f.id"
    functions, declarations = rows_of(client, query), defaultdict(list)
    query = f"MATCH (f:Function)-[:DECLARES]->(b:Function) RETURN {FUNCTION}, b.path AS body, b.line AS at"
    for each in rows_of(client, f"{query} ORDER BY f.id, b.id"):
        declarations[each["body"], each["at"]].append(each)
    declared = {(each["path"], each["line"]) for group in declarations.values() for each in group}
    server = ServerCallers(bench, client, root, functions)

    def counts(path):
        return path.startswith(folder) and SOURCE.fullmatch(path) and is_built(path)

    pool = [each for each in functions if counts(each["path"]) and (each["path"], each["line"]) not in declared]
    pool = list(filter(is_called_by_name, pool))
    namesakes = Counter(each["name"] for each in pool)
    groups = {
        "unique names": [each for each in pool if namesakes[each["name"]] == 1],
        "shared method names": [each for each in pool if namesakes[each["name"]] > 1 and each["kind"] == "method"],
    }
    for title, group in groups.items():
        # Each has a lot of its own, so that one definition more or less leaves the draw, and the kept answers, alone.
        group.sort(key=lambda each: random.Random(f"{SEED} {each['path']} {each['line']}").random())
        if chosen := group[:DRAWN]:
            compared = [compare(client, server, f, declarations[f["path"], f["line"]], counts) for f in chosen]
            by_references, settled, unjudged = zip(*compared, strict=True)
            figure, met = score(settled)
            figure += f", {sum(unjudged)} lines not judged; by references alone {score(by_references)[0]}"
            bench.report(f"{name}, {len(chosen)} {title}", figure, "", "95%", met)


def is_called_by_name(function):
    """Not a test, a property, a constructor or an operator."""
    *_, owner, name = f".{function['full']}".split(".")
    is_special = re.fullmatch(r"__\w+__|constructor|default|operator|.*\W.*", name) or name == owner
    return not is_special and function["kind"] != "property" and "test" not in function["path"]


def compare(client, server, function, declarations, counts):
    """What was found and what is true: by references; and after "go to definition" has settled each disagreement.

    References also hold the calls of what a method overrides or implements, and of what overrides it.
    """
    referring = {place for place in server.referring_calls(function) if counts(place[0])}
    rows = client.call("codegraph_callers", {"symbol": f"{function['path']}:{function['line']}", "limit": 10_000})
    found = {(row["file_path"], row["line"]) for row in rows["results"] if counts(row["file_path"])}
    verdicts = {place: server.leads_to(function, declarations, *place) for place in sorted(found ^ referring)}
    # A reference stands, unless the server itself leads elsewhere from it.
    unjudged = {place for place in found - referring if verdicts[place] is None}
    true = (found & referring) | {place for place in verdicts.keys() - unjudged if verdicts[place] is not False}
    for place in sorted((found - unjudged) ^ true)[:4] if os.environ.get("BENCH_DETAILS") else ():
        print("missed" if place in true else "extra", function["full"], *place, server.text(*place).strip()[:100])
    return (found, referring), (found - unjudged, true), len(unjudged)
