"""Memory without a model: recall on LoCoMo, search time as the store grows, and the prompt hook."""

import json
import os
import random
import re
import sqlite3
import statistics
import subprocess
import sys
from contextlib import closing
from datetime import datetime
from itertools import islice

from ..harness import duration, median_time, timed

SIZE, GROWTH = 50_000, 10
QUERIES, PEER_QUERIES = 100, 15
BATCH = 5000
HOOK_ROUNDS = 15
# The weights were chosen on these conversations alone.
TUNED_ON = 3


def sessions(sample, captions=True):
    """Yield each session's turns as their ids and messages."""
    conversation = sample["conversation"]
    for name in (name for name in conversation if re.fullmatch(r"session_\d+", name)):
        time = datetime.strptime(conversation[f"{name}_date_time"], "%I:%M %p on %d %B, %Y").isoformat() + "Z"
        yield [
            (
                turn["dia_id"],
                {
                    "role": "user" if turn["speaker"] == conversation["speaker_a"] else "assistant",
                    "name": turn["speaker"],
                    "timestamp": time,
                    "content": turn["text"] + (f" [photo: {caption}]" if captions and caption else ""),
                },
            )
            for turn in conversation[name]
            for caption in [turn.get("blip_caption")]
        ]


def questions(sample):
    """Those of categories 1-4 whose evidence names a turn."""
    turns = {turn for session in sessions(sample) for turn, _ in session}
    for case in sample["qa"]:
        if case["category"] <= 4 and (evidence := turns & set(re.findall(r"D\d+:\d+", " ".join(case["evidence"])))):
            yield case["question"], evidence, case["category"]


class PlainFts:
    """The peer: BM25 over single turns in this process, as most memory plugins search."""

    def __init__(self):
        self.database = sqlite3.connect(":memory:")
        self.database.execute("CREATE VIRTUAL TABLE turns USING fts5(id UNINDEXED, text, tokenize=porter)")

    def add(self, rows):
        self.database.executemany("INSERT INTO turns VALUES (?, ?)", rows)

    def search(self, query):
        match = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query))
        found = self.database.execute("SELECT id FROM turns WHERE turns MATCH ? ORDER BY rank LIMIT 10", [match])
        return [turn for (turn,) in found]


def recall_of(client, sample, captions):
    """Yield each question's category, and the share of its evidence in our ten best turns and in the peer's."""
    turns, peer = {}, PlainFts()
    for number, session in enumerate(sessions(sample, captions)):
        reply = client.call(
            "tdai_capture", {"messages": [message for _, message in session], "session_id": str(number)}
        )
        turns |= dict(zip(reply["ids"], (turn for turn, _ in session), strict=True))
        peer.add((turn, message["content"]) for turn, message in session)
    for question, evidence, category in questions(sample):
        found = client.call("tdai_conversations", {"query": question, "limit": 10})["results"]
        best = ({turns[result["id"]] for result in found}, set(peer.search(question)))
        yield category, *(100 * len(evidence & each) / len(evidence) for each in best)


def quality(bench, stack, samples):
    def report(measure, rows, target=None):
        ours, theirs = (statistics.mean(row[column] for row in rows) for column in (1, 2))
        goal = (target, ours >= target) if target else ()
        bench.report(f"{measure} ({len(rows)} questions)", f"{ours:.1f}", f"plain FTS5 {theirs:.1f}", *goal)

    for captions in (True, False):
        clients = [stack.client(bench.scratch / f"locomo-{number}-{captions}") for number in range(len(samples))]
        scored = [list(recall_of(client, sample, captions)) for client, sample in zip(clients, samples, strict=True)]
        rows = [row for each in scored for row in each]
        report("LoCoMo recall@10" if captions else "LoCoMo recall@10, without photo captions", rows, 79)
        if captions:
            report("of these, held out from tuning", [row for each in scored[TUNED_ON:] for row in each])
            for category, name in enumerate(("multi-hop", "temporal", "open-domain", "single-hop"), 1):
                report(f"of these, {name}", [row for row in rows if row[0] == category])


def endless_turns(samples):
    """The conversations again and again, each turn a new one. So the store is as dense in each word as they are."""
    every = [session for sample in samples for session in sessions(sample)]
    for number in range(sys.maxsize):
        for _, message in every[number % len(every)]:
            fields = {"kind": "turn", "scope": "project", "session_id": str(number), "time": message["timestamp"]}
            yield fields | {
                "role": message["role"],
                "name": message["name"],
                "content": f"{message['content']} {number}",
            }


def multiply(path):
    """Copy every turn in SQL, into threads of its own, as storing so many through the tool takes minutes."""
    with closing(sqlite3.connect(path, timeout=60)) as database, database:
        names = [row[1] for row in database.execute("PRAGMA table_info(entries)") if row[1] != "id"]
        changes = {"slot": "slot + ?1", "fingerprint": "fingerprint || ?1", "content": "content || ' ' || ?1"}
        copied = f"SELECT {', '.join(changes.get(name, name) for name in names)} FROM entries WHERE id <= {SIZE}"
        database.execute(
            "CREATE TEMP TABLE held AS SELECT doc, group_concat(term, ' ') AS terms FROM postings GROUP BY doc"
        )
        for offset in (copy << 40 for copy in range(1, GROWTH)):
            database.execute(f"INSERT INTO entries ({', '.join(names)}) {copied}", [offset])
            database.execute("INSERT INTO words (rowid, terms) SELECT doc + ?, terms FROM held", [offset])
        database.execute("UPDATE spaces SET size = size * ?", [GROWTH])


def speed(bench, stack, samples):
    client, peer = stack.client(bench.scratch), PlainFts()
    project = {"project": client.call("tdai_status")["project"]}
    turns = [turn | project for turn in islice(endless_turns(samples), SIZE)]
    asked = random.Random(0).sample([question for sample in samples for question, *_ in questions(sample)], QUERIES)
    service = stack.service("memory")

    def search(size, most=None):
        before = sum(service.cpu_times()[:2])
        times = [timed(lambda q=q: client.call("hermes_codex_search", {"query": q, "limit": 10})) for q in asked]
        cpu = (sum(service.cpu_times()[:2]) - before) / QUERIES
        ours, theirs = statistics.median(times), median_time(lambda n: peer.search(asked[n]), PEER_QUERIES)
        figure = f"{duration(ours)} (ratio {ours / theirs:.2f}); the service's mean CPU time {duration(cpu)}"
        goal = (duration(most), ours < most) if most else ()
        bench.report(f"Search, {size:,} entries in one project", figure, f"plain FTS5 {duration(theirs)}", *goal)

    for start in range(0, SIZE, BATCH):
        assert client.send("memory_restore", {"entries": turns[start : start + BATCH]})["stored"]
    peer.add((0, turn["content"]) for turn in turns)
    search(SIZE, 0.03)
    prompt_hook(bench, stack, asked)
    multiply(stack.home / "data/memory.db")
    peer.add((0, turn["content"]) for _ in range(1, GROWTH) for turn in turns)
    search(SIZE * GROWTH)


def prompt_hook(bench, stack, prompts):
    environment = {name: value for name, value in stack.environment.items() if name != "PYTHONDONTWRITEBYTECODE"}

    outputs = []

    def run(number):
        event = {"hook_event_name": "UserPromptSubmit", "session_id": f"hook {number}", "prompt": prompts[number]}
        given = json.dumps(event | {"cwd": str(bench.scratch)})
        command = [sys.executable, "-m", "backstay.hooks", "claude"]
        outputs.append(subprocess.run(command, input=given, env=environment, capture_output=True, text=True).stdout)

    before = sum(os.times()[2:4])
    ours = median_time(run, HOOK_ROUNDS)
    cpu = (sum(os.times()[2:4]) - before) / HOOK_ROUNDS
    python = median_time(lambda _: subprocess.run([sys.executable, "-c", "pass"], env=environment), HOOK_ROUNDS)
    figure, measure = (
        f"{duration(ours)} (ratio {ours / python:.1f}); its mean CPU time {duration(cpu)}",
        f"Prompt hook, {SIZE:,} entries",
    )
    measure += f" (it recalled something for {sum('backstay-memory' in out for out in outputs)} of {HOOK_ROUNDS})"
    bench.report(measure, figure, f"an empty Python {duration(python)}", "150 ms", ours < 0.15)


def run(bench):
    samples = [
        sample for path in sorted(bench.data("locomo").glob("*.json")) for sample in json.loads(path.read_bytes())
    ]
    with bench.stack("speed") as stack:
        speed(bench, stack, samples)
    with bench.stack("quality") as stack:
        quality(bench, stack, samples)
