"""One run of a runner, in the working tree or in the baseline's copy."""

import errno
import glob
import os
import re
import shlex
import shutil
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from backstay.common.files import text_of
from backstay.common.snapshots import content_hash
from backstay.features.code.runners.commands import steps_for, words_for
from backstay.features.code.runners.groups import Group

from . import process
from .environments import REPORTERS, Surroundings
from .reports import READERS
from .reports.text import before_frames, frames_in
from .results import Failure, Remains, Results

_LAST_WORDS = 240
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
# Windows allows 32,767 characters for a whole command.
_LONGEST_WORD = 20_000
_MOST_OF_ERROR, _LINES_OF_ERROR = 4000, 6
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


def run(group: Group, surroundings: Surroundings, checkout: Path, builds: Path, deadline: float) -> Run:
    """`builds` is a folder that is kept between runs, outside the checkout."""
    runner, start = group.runner, time.monotonic()
    with tempfile.TemporaryDirectory(prefix="backstay-tests-", ignore_cleanup_errors=True) as scratch:
        report, folder, began = Path(scratch, "report"), checkout / group.folder, Path(scratch).stat().st_mtime_ns
        build = builds.resolve() / content_hash(os.fsencode(f"{runner.name} {folder}"))[:16]
        # `npx` would download what is missing. The project's own programs are on the PATH instead.
        values = {"python": str(surroundings.python), "npx": "", "reporters": str(REPORTERS)}
        values |= {"report": str(report), "scratch": scratch, "build": str(build), "tests": _tests_in(checkout, group)}
        variables = surroundings.variables(checkout)
        variables |= {name: "".join(words_for(group, [v], values)) for name, v in runner.reporting_environment.items()}
        variables |= {"BACKSTAY_TEST_REPORT": str(report), "BACKSTAY_TEST_ROOT": str(checkout)}
        output = ""
        for words in steps_for(checkout, group, values, reports=True):
            try:
                ended = process.run([_program(words[0], folder, variables), *words[1:]], folder, variables, deadline)
            except OSError as error:
                return Run(Results(), output, 0, f"{runner.name} needs `{words[0]}`: {error.strerror}")
            output += f"$ {shlex.join(words)}\n{ended.output}"
            if ended.exit_code != 0:
                break
        if runner.report_files:
            escaped = {name: glob.escape(value) for name, value in values.items()}
            _gather("".join(words_for(group, [runner.report_files], escaped)), folder, began, report)
        remains = Remains(group, checkout, report, ended.output, ended.exit_code)
        results = READERS[runner.report](remains)
    results.failures += _unloaded(remains, results)
    results.failures = list({failure.key: _placed(remains, failure) for failure in reversed(results.failures)}.values())
    results.failures.reverse()
    trouble = _trouble(remains, ended, results)
    return Run(results, output, time.monotonic() - start, trouble, ended.why_stopped == process.OUT_OF_TIME)


def _tests_in(checkout: Path, group: Group) -> str:
    """A pattern for their names. With it, a failure is run again without the rest of its package."""
    if not (pattern := group.runner.test_names):
        return ""
    texts = (text_of((checkout / path).read_bytes()) for path in group.files)
    names = "|".join(re.escape(found[found.lastindex or 0]) for text in texts for found in re.finditer(pattern, text))
    return names if len(names) <= _LONGEST_WORD else ".*"


def _program(name: str, folder: Path, variables: Mapping[str, str]) -> str:
    if found := shutil.which(str(folder / name) if "/" in name else name, path=variables["PATH"]):
        return found
    raise FileNotFoundError(errno.ENOENT, "it is not installed or not on the PATH")


def _gather(pattern: str, folder: Path, began: int, report: Path) -> None:
    """Those of earlier runs are still there, and must not count."""
    report.mkdir(exist_ok=True)
    for number, name in enumerate(sorted(glob.glob(pattern, root_dir=folder, recursive=True))):
        if (folder / name).stat().st_mtime_ns >= began:
            shutil.copyfile(folder / name, report / f"{number}.xml")


def _unloaded(remains: Remains, results: Results) -> list[Failure]:
    """A compiler or a loader that fails leaves no report, only its words."""
    pattern = remains.group.runner.unloaded
    if not (pattern and remains.exit_code and (found := re.search(pattern, remains.output))):
        return []
    # Maven goes on to compile one module after it has tested another, but a test may also print a compiler's words.
    if results.is_whole and not remains.group.runner.report_files:
        return []
    reported = {path for path, _ in (*results.passes, *(failure.key for failure in results.failures))}
    text = remains.output[found.start() :][:_MOST_OF_ERROR]
    message = "\n".join(before_frames(text).splitlines()[:_LINES_OF_ERROR])
    return [Failure(path, "", message, frames_in(text)) for path in remains.group.files if path not in reported]


def _trouble(remains: Remains, ended: process.Ended, results: Results) -> str:
    runner = remains.group.runner
    if ended.why_stopped:
        return f"{runner.name} {ended.why_stopped}"
    if left_out := _left_out(remains, results):
        results.finished.clear()
        return left_out
    if results.is_whole and (results.failures or ended.exit_code in (0, runner.no_tests_code)):
        return ""
    if results.is_whole:
        # The cause of the exit code may lie in any of the files.
        results.finished.clear()
    elif results.cut_short_by:
        return f"{runner.name} ended early in {results.cut_short_by}, so the later tests did not run"
    what = "no test failed" if results.is_whole else "its report is not whole"
    return f"{runner.name} exited with {ended.exit_code}, but {what}. {_gist(ended.output)}"


def _gist(output: str) -> str:
    """Most runners end with the cause. Maven starts with it, and ends with links to its help."""
    plain = _COLOUR.sub("", output)
    if first_error := re.search(r"(?m)^\[ERROR\] (?!Some problems|\[ERROR\]|The build could not)(.{20,})", plain):
        return f"It says: {' '.join(first_error[1].split())[:_LAST_WORDS]}"
    return f"It ends: {' '.join(plain[-2 * _LAST_WORDS :].split())[-_LAST_WORDS:]}"


def _left_out(remains: Remains, results: Results) -> str:
    """Why a report that looks whole may not be."""
    runner = remains.group.runner
    if runner.crashed and (found := re.search(runner.crashed, remains.output)):
        return f"{runner.name} crashed: {found[0]}"
    for path in remains.group.files if runner.focus else ():
        if found := re.search(runner.focus, text_of((remains.checkout / path).read_bytes())):
            return f"`{found[0].strip()}` in {path} leaves other tests out"
    if runner.report == "exit code" and results.failures:
        return f"{runner.name} gives only an exit code, so one failure may hide another"
    return ""


def _placed(remains: Remains, failure: Failure) -> Failure:
    """With only the frames in the project's own files, and no word of where the checkout lies."""
    paths = ((remains.path_of(location), line) for location, line in failure.frames)
    frames = [
        (path, line)
        for path, line in paths
        if path and _NOT_THE_PROJECTS.isdisjoint(path.split("/")) and (remains.checkout / path).is_file()
    ]
    message = _COLOUR.sub("", failure.message).replace(f"{remains.checkout}/", "").strip()
    return replace(failure, message=message, frames=frames)
