"""Does a real failure, met again elsewhere, bring its fix; and does any other failure bring one?"""

import json
import os
import random
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from backstay.core.events import CommandRan, Conversation
from backstay.features.memory import events

from ..harness import CannotRun

CASES = Path(__file__).parents[1] / "data/memory_failures.toml"
PROGRAMS = ("node", "npm", "gcc", "make", "go", "rustc", "javac", "perl")
FILE_NAMES = ("orders", "invoice_rules")


def real_failures(scratch):
    """For each case, the command's two runs."""
    if missing := [name for name in PROGRAMS if not shutil.which(name)]:
        raise CannotRun(f"the failures need {', '.join(missing)}")
    chance, runs = random.Random(0), []
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull}
    for number, case in enumerate(tomllib.loads(CASES.read_text())["failures"]):
        runs.append([])
        for name in FILE_NAMES:
            (folder := scratch / f"{name}-{number}/src").mkdir(parents=True)
            values = {"file": f"{name}.{case['file']}", "pad": "\n" * chance.randrange(40)}
            values |= {"n": chance.randrange(2, 999), "id": chance.randbytes(6).hex()}
            (folder / values["file"]).write_text(case["text"].format(**values) + "\n")
            command, pipes = case["run"].format(**values), {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
            done = subprocess.run(["bash", "-c", command], cwd=folder, env=environment, text=True, **pipes)
            runs[-1].append(CommandRan(command, done.returncode, done.stdout))
    return runs


def outcomes(stack, folder, runs, others):
    """Each case is mended once. Its second run comes just before that, when it is like no stored failure, and after."""
    client = stack.client(folder)

    def told(event, session):
        reply = events.recall_fix(Conversation("claude", session, lambda: client), event)
        return reply.context if reply else ""

    brought, strays = [], []
    for number, (first, second) in enumerate(runs):
        strays.append(bool(told(second, f"{folder} before {number}")))
        mending = Conversation("claude", f"{folder} mending {number}", lambda: client)
        for event in (first, CommandRan(f"./remedy-{number}-", 0, ""), CommandRan(first.command, 0, "")):
            events.note_command(mending, event)
    for number, (_, second) in enumerate(runs):
        brought.append(f"remedy-{number}-" in told(second, f"{folder} after {number}"))
    return brought, strays, [bool(told(event, f"{folder} other {number}")) for number, event in enumerate(others)]


def measure(bench, stack):
    runs = real_failures(bench.scratch / "failures")
    captured = [json.loads(path.read_bytes()) for path in sorted(bench.data("distill").glob("*.json"))]
    others = [CommandRan(each["command"], each["exit_code"], each["output"]) for each in captured if each["exit_code"]]
    brought, strays, more = outcomes(stack, bench.scratch / "failures", runs, others)
    for name, half in (("tuned on", slice(0, None, 2)), ("held out", slice(1, None, 2))):
        hits, wrong = brought[half], strays[half] + more[half]
        share, false = 100 * sum(hits) / len(hits), 100 * sum(wrong) / len(wrong)
        figure = f"{share:.0f}% ({sum(hits)} of {len(hits)})"
        bench.report(f"A repeated failure brings its fix, {name}", figure, "", "90%", share >= 90)
        figure = f"{false:.1f}% ({sum(wrong)} of {len(wrong)})"
        bench.report(f"An unrelated failure brings any, {name}", figure, "", "2%", false <= 2)
