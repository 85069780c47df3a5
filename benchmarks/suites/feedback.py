"""In each real host, whether a break in flask comes with its own edit, and a harmless edit with no word."""

import itertools
import json
import os
import random
import re
import shlex

from benchmarks.suites.change import HARMLESS, NEEDS, edits
from benchmarks.suites.resident import resident_for
from tests.support.host_tools import HOOK_HOSTS, ours, shell, write
from tests.support.hosts import User
from tests.support.repo import Repo

EACH = 40
OPENING = "Backstay: new problems"
IMPORT = re.compile(r"(?m)^from \.(\w+) import (\w+)$")


def breaks(host, root, staged):
    """Half are new files by the host's own tool, half renames by a command. Each comes with the step that undoes it."""
    package = root / "src/flask"
    imported = sorted({found.groups() for file in package.glob("*.py") for found in IMPORT.finditer(file.read_text())})
    definitions = [
        (package / f"{module}.py", name)
        for module, name in imported
        if (package / f"{module}.py").exists()
        and re.search(rf"(?m)^(def|class) {name}\b", (package / f"{module}.py").read_text())
    ]
    for number, (file, name) in enumerate(random.Random(1).choices(definitions, k=EACH)):
        if number % 2:
            new = package / f"added_{number}.py"
            text = f"from .{file.stem} import {name}_{number}\n\nprint({name}_{number})\n"
            yield write(host, new, text), shell(host, f"rm {new}")
        else:
            (draft := staged / f"break{number}").write_text(
                re.sub(rf"(?m)^(def|class) {name}\b", rf"\1 {name}_{number}", file.read_text())
            )
            yield shell(host, f"cp {draft} {file}"), shell(host, f"git checkout -q {file}")


def harmless(host, root, staged):
    series = edits(root, "src/**/*.py", HARMLESS[2:])
    for number, (path, _) in zip(range(EACH), series, strict=False):
        (draft := staged / f"harmless{number}").write_text((root / path).read_text())
        yield shell(host, f"git checkout -q . && cp {shlex.quote(str(draft))} {path}")
    series.close()


def run(bench):
    environment = bench.peer("flask-needs", *NEEDS).parent
    with bench.stack() as stack, resident_for(stack):
        for host in os.environ.get("BENCH_HOSTS", " ".join(HOOK_HOSTS)).split():
            root = bench.checkout("flask", f"-{host}")
            (root / ".venv").symlink_to(environment)
            (root / ".git/info/exclude").write_text(".venv\ndrafts\n")
            (staged := root / "drafts").mkdir()
            pairs, quiet = list(breaks(host, root, staged)), list(harmless(host, root, staged))
            # The measure is of a warm stack.
            repo = Repo(root, stack.client())
            repo.append("src/flask/app.py", "\nwarm_up\n").client.call("check_change", timeout=600)
            repo.git("checkout", ".")
            steps = [ours(host, "check_change"), *(step for pair in pairs for step in pair), *quiet]
            user = User(bench.scratch / host, XDG_RUNTIME_DIR=str(bench.scratch))
            requests = getattr(user, host)(stack, root, steps).requests[1 : len(steps) + 1]
            counts = [json.dumps(request).count(OPENING) for request in requests]
            spoke = [after > before for before, after in itertools.pairwise(counts)]
            if os.environ.get("BENCH_DETAILS"):
                for number in (n for n in range(0, 2 * EACH, 2) if not spoke[n]):
                    latest = requests[number + 1].get("messages") or requests[number + 1].get("input", [])
                    print("untold", number, counts[number : number + 3], steps[number + 1], json.dumps(latest[-2:]))
            told, needless = sum(spoke[: 2 * EACH : 2]), sum(spoke[2 * EACH :])
            figure = f"{told} of {EACH} breaks told; a word on {needless} of {len(quiet)} harmless edits"
            bench.report(host, figure, "", "95%; none", told >= 0.95 * EACH and not needless)
