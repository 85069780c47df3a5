"""The resident client: calls and hooks beside `git status` and an empty Python, its idle cost, and races."""

import contextlib
import itertools
import json
import os
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.harness import duration, end_residents, timed
from benchmarks.suites.scale import CALLEE, EDITED, PATIENCE, QUESTIONS, multiplied
from tests.support.churn import START, churn
from tests.support.repo import Repo
from tests.support.resident import Resident
from tests.support.stack import BACKSTAY

ROUNDS = 15
RACES = 10_000
LATER_SECONDS, IDLE_SECONDS = 0.5, 10
HOOK = str(Path(BACKSTAY).with_name("backstay-hook"))
HOOK_PAYLOADS = {
    "after a command": {
        "hook_event_name": "PostToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": "ls"},
        "tool_response": {"stdout": "a"},
    },
    "at the end of a turn": {"hook_event_name": "Stop", "last_assistant_message": "Done."},
    "on a prompt": {"hook_event_name": "UserPromptSubmit", "prompt": "Go on."},
}
edits = itertools.count()


@contextlib.contextmanager
def resident_for(stack):
    os.environ |= {"BACKSTAY_URL": stack.url, "BACKSTAY_TOKEN": stack.token}
    try:
        yield Resident(stack)
    finally:
        end_residents()
        del os.environ["BACKSTAY_URL"], os.environ["BACKSTAY_TOKEN"]


def in_turns(ours, theirs):
    """Each gives its seconds. Returns the two medians."""
    return map(statistics.median, zip(*((ours(), theirs()) for _ in range(ROUNDS)), strict=True))


def process_seconds(command, folder, given=b""):
    return timed(lambda: subprocess.run(command, cwd=folder, input=given, capture_output=True, check=True))


def calls(bench, client, title, most_unchanged):
    def status():
        return process_seconds(["git", "--no-optional-locks", "status"], client.cwd)

    for tool, arguments in QUESTIONS.values():

        def ask(name=CALLEE, tool=tool, arguments=arguments):
            start, reply = time.perf_counter(), client.call(tool, arguments(name, EDITED), timeout=PATIENCE)
            assert name == CALLEE or name in str(reply)
            return time.perf_counter() - start

        def edit_and_ask(pause, ask=ask):
            # What the last edit set going has its time first.
            time.sleep(LATER_SECONDS)
            with (client.cwd / EDITED).open("a") as file:
                file.write(
                    f"\n\ndef {(name := f'added_just_now_{next(edits)}')}():\n    return {CALLEE}([]), no_{name}\n"
                )
            time.sleep(pause)
            return ask(name)

        # Each edit leaves an error, and an agent does not pile up those of all three tools.
        subprocess.run(["git", "checkout", "-q", EDITED], cwd=client.cwd, check=True)
        ask()
        for case, work, most in (
            ("nothing changed", ask, most_unchanged),
            ("at once after an edit", lambda: edit_and_ask(0), 2),
            (f"{LATER_SECONDS} s after an edit", lambda: edit_and_ask(LATER_SECONDS), 0.3),
        ):
            ours, theirs = in_turns(work, status)
            bench.compare(f"`{tool}`, {case}, {title}", ours, "`git status`", theirs, most)


def hooks(bench, root):
    def fire(payload):
        given = json.dumps(payload | {"session_id": "bench", "cwd": str(root)}).encode()
        return process_seconds([HOOK, "claude"], root, given)

    fire(HOOK_PAYLOADS["on a prompt"])
    for case, payload in HOOK_PAYLOADS.items():
        ours, theirs = in_turns(
            lambda payload=payload: fire(payload), lambda: process_seconds([sys.executable, "-c", ""], root)
        )
        bench.compare(f"A hook with nothing to say, {case}", ours, "an empty Python", theirs, 1.5)


def idle(bench, process):
    time.sleep(IDLE_SECONDS / 2)
    before = sum(process.cpu_times()[:2])
    time.sleep(IDLE_SECONDS)
    spent, size = sum(process.cpu_times()[:2]) - before, process.memory_info().rss / 1e6
    figure = f"{size:.0f} MB; {duration(spent)} of processor time in {IDLE_SECONDS} s"
    bench.report("Idle, with Django", figure, "", "60 MB; none", size < 60 and not spent)


def races(bench, stack, resident):
    """Each call follows its edit with no pause, while the resident is still working ahead on the last one."""
    repo = Repo(bench.scratch / "races", stack.client()).commit(START)
    repo.git("branch", "other")
    resident.started_by(repo)
    chance, plain, stale = random.Random(1), resident.without(repo.root), 0
    for _ in range(RACES):
        churn(repo, chance)
        stale += repo.call("lsp_warm_up")["snapshot"] != plain.call("lsp_warm_up")["snapshot"]
    bench.report(f"Answers unlike a plain scan's, in {RACES:,} edits and calls", stale, "", "0", not stale)


def run(bench):
    parts = os.environ.get("BENCH_PARTS", "django races large").split()
    with bench.stack(BACKSTAY_RATE_LIMIT=0) as stack, resident_for(stack) as resident:
        if "django" in parts:
            repo = Repo(bench.checkout("django-5.2.20"), stack.client())
            process = resident.started_by(repo)
            calls(bench, repo.client, "Django", 0.2)
            hooks(bench, repo.root)
            idle(bench, process)
        if "races" in parts:
            races(bench, stack, resident)
        if "large" in parts:
            repo = Repo(multiplied(bench), stack.client())
            resident.started_by(repo)
            calls(bench, repo.client, "tenfold tree", 0.05)
