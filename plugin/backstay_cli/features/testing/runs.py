"""One run of a runner, in the working tree or in the baseline's copy."""

import shlex
import shutil
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

from backstay.features.code.runners.commands import words_for
from backstay.features.code.runners.groups import Group

from . import process
from .environments import REPORTERS, Surroundings
from .reports import READERS
from .results import Failure, Remains, Results

_LAST_WORDS = 240
_NOT_THE_PROJECTS = {"node_modules", "site-packages", "vendor"}


@dataclass(frozen=True)
class Run:
    results: Results
    # The command, and all that it printed.
    output: str
    seconds: float
    # Why the results may not be all; empty if they are.
    trouble: str
    is_out_of_time: bool = False

    def has_finished(self, path: str) -> bool:
        return not self.trouble or path in self.results.finished


def run(group: Group, surroundings: Surroundings, checkout: Path, deadline: float) -> Run:
    runner, start = group.runner, time.monotonic()
    with tempfile.TemporaryDirectory(prefix="backstay-tests-", ignore_cleanup_errors=True) as scratch:
        report, folder = Path(scratch, "report"), checkout / group.folder
        values = {"python": str(surroundings.python), "npx": "", "reporters": str(REPORTERS)}
        values |= {"report": str(report), "scratch": scratch}
        words = words_for(group, [*runner.command, *runner.reporting], values)
        variables = surroundings.variables(checkout) | {"BACKSTAY_TEST_REPORT": str(report)}
        variables["BACKSTAY_TEST_ROOT"] = str(checkout)
        if not (program := shutil.which(folder / words[0] if "/" in words[0] else words[0], path=variables["PATH"])):
            return Run(Results(), "", 0, f"{runner.name} needs `{words[0]}`, which is not installed or not on the PATH")
        ended = process.run([str(program), *words[1:]], folder, variables, deadline)
        remains = Remains(group, checkout, report, ended.output, ended.exit_code)
        results = READERS[runner.report](remains)
    results.failures = list({failure.key: _placed(remains, failure) for failure in reversed(results.failures)}.values())
    results.failures.reverse()
    output, trouble = f"$ {shlex.join(words)}\n{ended.output}", _trouble(group, ended, results)
    return Run(results, output, time.monotonic() - start, trouble, ended.why_stopped == process.OUT_OF_TIME)


def _trouble(group: Group, ended: process.Ended, results: Results) -> str:
    runner = group.runner
    if ended.why_stopped:
        return f"{runner.name} {ended.why_stopped}"
    if results.is_whole and (results.failures or ended.exit_code in (0, runner.no_tests_code)):
        return ""
    if results.is_whole:
        # The cause of the exit code may lie in any of the files.
        results.finished.clear()
    what = "no test failed" if results.is_whole else "its report is not whole"
    last_words = " ".join(ended.output[-2 * _LAST_WORDS :].split())[-_LAST_WORDS:]
    return f"{runner.name} exited with {ended.exit_code}, but {what}. It ends: {last_words}"


def _placed(remains: Remains, failure: Failure) -> Failure:
    """With only the frames in the project's own files, and no word of where the checkout lies."""
    paths = ((remains.path_of(location), line) for location, line in failure.frames)
    frames = [
        (path, line)
        for path, line in paths
        if path and _NOT_THE_PROJECTS.isdisjoint(path.split("/")) and (remains.checkout / path).is_file()
    ]
    return replace(failure, message=failure.message.replace(f"{remains.checkout}/", "").strip(), frames=frames)
