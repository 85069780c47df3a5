"""Peers that choose tests. Each is installed in the clone's own environment, and is timed choosing, not running."""

import json
import os
import shlex
import subprocess
from pathlib import Path


def _output(clone, command):
    variables = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    return subprocess.run(command, shell=True, cwd=clone, env=variables, capture_output=True, text=True).stdout


class Testmon:
    name = "pytest-testmon"

    def __init__(self, clone, options):
        self.clone, self.pytest = clone, options.testmon

    def prepare(self):
        """It chooses by the coverage of a run from before the change."""
        _output(self.clone, f"{self.pytest} --testmon")

    def choose(self, changed):
        listing = _output(self.clone, f"{self.pytest} --testmon --testmon-nocollect --collect-only -q").splitlines()
        chosen = [line.partition("::")[0] for line in listing if "::" in line]
        # A file that no longer imports is reported, which is as good as chosen.
        chosen += [line.split()[1] for line in listing if line.startswith("ERROR ")]
        return list(dict.fromkeys(chosen))


class VitestRelated:
    name = "vitest related"

    def __init__(self, clone, options):
        self.clone = clone

    def prepare(self):
        """It chooses by imports alone."""

    def choose(self, changed):
        """The command would run the files too, so this asks Vitest's API for the choice that the command makes."""
        script = f"""
            const {{createVitest}} = await import("vitest/node");
            const vitest = await createVitest("test", {{watch: false, related: {json.dumps(changed)}}});
            const chosen = await vitest.getRelevantTestSpecifications();
            console.log(JSON.stringify(chosen.map(each => each.moduleId)));
            process.exit();
        """
        paths = json.loads(_output(self.clone, f"node --input-type=module -e {shlex.quote(script)}").splitlines()[-1])
        return [Path(path).relative_to(self.clone.resolve()).as_posix() for path in paths]


def add_options(parser):
    parser.add_argument("--testmon", metavar="PYTEST", help="compare with pytest-testmon, as run by this command")
    parser.add_argument("--vitest-related", action="store_true", help="compare with `vitest related`")


def asked_for(options):
    return [
        peer for peer, is_asked in ((Testmon, options.testmon), (VitestRelated, options.vitest_related)) if is_asked
    ]
