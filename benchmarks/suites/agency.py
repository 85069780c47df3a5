"""The relay under random kills: is a task ever lost or finished twice, and how soon is one claimed?"""

import contextlib
import json
import os
import random
import statistics
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from backstay import BackstayError
from benchmarks.harness import duration, median_time
from tests.support.agency import card
from tests.support.stack import eventually

TASKS = 1000
WORKERS = 8
TIMED_TASKS = 100
# Long enough for the last task to be done, so that every worker is waiting.
GAP_SECONDS = 0.15
# Kills follow the work, not the clock, so that a slow machine gets as many as a fast one.
CLAIMS_BETWEEN_KILLS = 12
# The supervisor waits longer each time before it restarts a service that keeps dying.
RELAY_SHARE_OF_KILLS = 0.15
LONGEST_RUN_SECONDS = 600


class Team:
    def __init__(self, bench, stack):
        self.log = bench.scratch / "claims"
        self.log.touch()
        self.environment = os.environ | {
            "BACKSTAY_URL": stack.url,
            "BACKSTAY_TOKEN": stack.token,
            "BACKSTAY_NODE_SENDERS": "admin",
            "BACKSTAY_NODE_LEASE_SECONDS": "3",
        }
        self.workers = {}
        for name in (f"worker-{n}" for n in range(WORKERS)):
            (folder := Path(os.environ["HERMES_HOME"], "profiles", name)).mkdir(parents=True)
            (folder / "agent-card.json").write_text(json.dumps(card(name, "chores")))
            self.start(name)

    def start(self, name):
        command = [sys.executable, "-m", "benchmarks.agency_worker", name, self.log]
        self.workers[name] = subprocess.Popen(command, env=self.environment, stderr=subprocess.DEVNULL)

    def kill(self, name):
        self.workers[name].kill()
        self.workers[name].wait()

    def close(self):
        for name in self.workers:
            self.kill(name)

    def claims(self):
        return [line.split() for line in self.log.read_text().splitlines()]


def send(client, text):
    arguments = {"skill": "chores", "message": text, "idempotency_key": text, "max_attempts": 100}
    return eventually(lambda: client.call("agency_send", arguments), LONGEST_RUN_SECONDS)["task_id"]


def time_claims(bench, client, team):
    sent_at = {}
    for n in range(TIMED_TASKS):
        time.sleep(GAP_SECONDS)
        start = time.time()
        sent_at[send(client, f"timed-{n}")] = start
    eventually(lambda: len(team.claims()) >= TIMED_TASKS)
    waits = [float(at) - sent_at[task_id] for task_id, fence, at in team.claims() if fence == "1"]
    median, slow = statistics.median(waits), statistics.quantiles(waits, n=20)[-1]
    bare = median_time(lambda _: client.call("agency_status", {"task_id": "iss-001"}), 100)
    figure = f"{duration(median)} (p95 {duration(slow)}, load {os.getloadavg()[0]:.1f})"
    peer = f"one read through the gateway {duration(bare)}"
    bench.report(f"Send to claim, {WORKERS} waiting workers, median", figure, peer, "50 ms", median < 0.05)


def is_drained(client):
    with contextlib.suppress(BackstayError):
        return not {"queued", "running"} & set(client.call("agency_board", {"limit": 1})["counts"])
    return False


def harm(stack, team, chance, kills):
    if chance.random() > RELAY_SHARE_OF_KILLS:
        team.kill(name := chance.choice(sorted(team.workers)))
        team.start(name)
        kills["workers"] += 1
        return
    with contextlib.suppress(StopIteration, psutil.Error):  # It has not been restarted yet.
        stack.service("agency").kill()
        kills["relay"] += 1


def survive_kills(bench, stack, client, team):
    chance, kills, start, next_kill = random.Random(7), Counter(), time.monotonic(), TIMED_TASKS
    with ThreadPoolExecutor(4) as pool:
        sending = {f"task-{n}": pool.submit(send, client, f"task-{n}") for n in range(TASKS)}
        while not (all(each.done() for each in sending.values()) and is_drained(client)):
            if time.monotonic() - start > LONGEST_RUN_SECONDS:
                break
            time.sleep(chance.uniform(0, GAP_SECONDS))
            if len(team.claims()) >= next_kill:
                next_kill += chance.expovariate(1 / CLAIMS_BETWEEN_KILLS)
                harm(stack, team, chance, kills)
    seconds, lost, twice = time.monotonic() - start, 0, 0
    for text, sent in sending.items():
        this = {"task_id": sent.result()}
        task = eventually(lambda this=this: client.call("agency_status", this | {"history": True}))
        fences = [event["detail"].split()[1] for event in task["events"] if event["kind"] == "claimed"]
        # The result and the artifact must both be those of the last claim.
        proof = task["status"] == "closed" and client.call("agency_artifact", this | {"name": "proof"})["text"]
        lost += not proof or not proof == task["result"] == f"{text} {fences[-1]}"
        if [event["kind"] for event in task["events"]].count("done") > 1:
            twice += 1
    extra = sum(client.call("agency_board")["counts"].values()) - TASKS - TIMED_TASKS
    redone = len(team.claims()) - TASKS - TIMED_TASKS
    bench.report(
        f"{TASKS:,} tasks, {WORKERS} workers; {kills['workers']} kills of workers and {kills['relay']} of the relay",
        f"{lost} lost, {twice} finished twice, {extra} made twice; {redone} begun again; {duration(seconds)}",
        "",
        "0, 0, 0",
        not (lost or twice or extra),
    )


def run(bench):
    with (
        bench.stack("agency", BACKSTAY_AGENCY_RETRY_SECONDS=0) as stack,
        stack.client(bench.scratch) as client,
        contextlib.closing(Team(bench, stack)) as team,
    ):
        eventually(lambda: len(client.call("agency_list_peers")["agents"]) == WORKERS)
        time_claims(bench, client, team)
        survive_kills(bench, stack, client, team)
