"""Memory's search time in a large store, with vectors, and the time of its hooks."""

import functools
import json
import os
import random
import sqlite3
import statistics
import subprocess
import sys
from contextlib import closing
from itertools import islice

from tests.support.repo import Repo

from ..harness import duration, timed
from ..memory.locomo import questions, samples_of, sessions
from ..memory.peers import PlainFts, wait_for_vectors
from .resident import resident_for

EMBEDDED, COPIES = 2500, 20
QUERIES = 60
HOOK_ROUNDS = 15


def turns_of(samples):
    for number, session in enumerate(session for sample in samples for session in sessions(sample)):
        for _, message in session:
            said = {name: message[name] for name in ("role", "name", "content")}
            yield said | {"kind": "turn", "scope": "project", "session_id": str(number), "time": message["timestamp"]}


def multiply(path):
    """Copy every turn and its vector in SQL, into threads of its own, as embedding so many takes minutes."""
    with closing(sqlite3.connect(path, timeout=60)) as database, database:
        names = [row[1] for row in database.execute("PRAGMA table_info(entries)") if row[1] != "id"]
        changes = {"slot": "slot + ?1", "fingerprint": "fingerprint || ?1", "content": "content || ' ' || ?1"}
        copied = f"SELECT {', '.join(changes.get(name, name) for name in names)} FROM entries WHERE id <= {EMBEDDED}"
        held = "SELECT doc, group_concat(term, ' ') AS terms FROM postings GROUP BY doc"
        database.execute(f"CREATE TEMP TABLE held AS {held}")
        for offset in (copy << 40 for copy in range(1, COPIES)):
            database.execute(f"INSERT INTO entries ({', '.join(names)}) {copied}", [offset])
            database.execute("INSERT INTO words (rowid, terms) SELECT doc + ?, terms FROM held", [offset])
            database.execute(
                "INSERT INTO vectors (entry, space, slot, model, vector) SELECT e.id, e.space, e.slot, model, vector "
                f"FROM vectors v JOIN entries e ON e.slot = v.slot + ? WHERE v.entry <= {EMBEDDED}",
                [offset],
            )
        database.execute("UPDATE spaces SET size = size * ?", [COPIES])


def search(bench, stack, client, turns, asked):
    peer, ours, theirs = PlainFts(), [], []
    peer.add((0, turn["content"]) for _ in range(COPIES) for turn in turns)
    for query in asked:
        ours.append(timed(lambda q=query: client.call("hermes_codex_search", {"query": q, "limit": 10})))
        theirs.append(timed(lambda q=query: peer.search(q)))
    assert client.call("hermes_codex_search", {"query": asked[0]})["mode"] == "hybrid"
    measure = f"Search with vectors, {EMBEDDED * COPIES:,} entries in one project"
    bench.compare(measure, statistics.median(ours), "plain FTS5", statistics.median(theirs), 1.0)
    bench.report("The service's memory then", f"{stack.service('memory').memory_info().rss / 1e6:.0f} MB")


def hooks(bench, stack, repo, prompts):
    def run(event, **payload):
        given = json.dumps({"hook_event_name": event, "session_id": "s", "cwd": str(repo.root)} | payload).encode()
        command = [os.path.join(os.path.dirname(sys.executable), "backstay-hook"), "claude"]
        subprocess.run(command, input=given, env=environment, capture_output=True, check=True)

    def used(tool, event="PostToolUse", error="", **given):
        run(event, tool_name=tool, tool_input=given, tool_response={"stdout": ""}, error=error)

    cases = {
        "a prompt": lambda n: run("UserPromptSubmit", prompt=prompts[n]),
        "the first read of a file": lambda n: used("Read", file_path=f"module_{n}.py"),
        "a later read": lambda n: used("Read", file_path="module_0.py"),
        "a command that passes": lambda n: used("Bash", command=f"make target-{n}"),
        "a command that fails": lambda n: used(
            "Bash", "PostToolUseFailure", f"Exit code 1\nKeyError: '{'k' * (n + 1)}'", command="python job.py"
        ),
    }

    def python():
        subprocess.run([sys.executable, "-c", "pass"], env=environment)

    with resident_for(stack) as resident:
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
        resident.started_by(repo)
        for name, work in cases.items():
            pairs = [(timed(functools.partial(work, n)), timed(python)) for n in range(HOOK_ROUNDS)]
            ours, empty = map(statistics.median, zip(*pairs, strict=True))
            figure = f"{duration(ours)} (ratio {ours / empty:.1f})"
            bench.report(f"Hook for {name}", figure, f"an empty Python {duration(empty)}")


def run(bench):
    samples = samples_of(bench)
    asked = random.Random(0).sample([question for sample in samples for question, *_ in questions(sample)], QUERIES)
    with bench.stack(BACKSTAY_RATE_LIMIT=0) as stack:
        repo = Repo(bench.scratch / "repo", stack.client())
        repo.commit({f"module_{n}.py": f"def function_{n}(): ...\n" for n in range(HOOK_ROUNDS)})
        client = stack.client(repo.root)
        project = {"project": client.call("tdai_status")["project"]}
        turns = [turn | project for turn in islice(turns_of(samples), EMBEDDED)]
        client.send("memory_restore", {"entries": turns})
        bench.report(f"Embedding {EMBEDDED:,} messages", duration(timed(lambda: wait_for_vectors(client))))
        multiply(stack.home / "data/memory.db")
        search(bench, stack, client, turns, asked)
        hooks(bench, stack, repo, asked)
