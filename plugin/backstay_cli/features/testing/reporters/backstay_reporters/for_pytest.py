"""A plugin for pytest. Unlike its JUnit report, this one survives a run that is stopped half way."""

from __future__ import annotations

import os
import traceback
from collections import Counter
from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any

import pytest

from .report import Report

# The exit codes of a run that went to its end: all passed, some failed, or there were none.
_WHOLE = (0, 1, 5)
# The major version whose hooks first took a `Path`.
_FIRST_WITH_PATHS = 7
_report = Report()


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: Any) -> Generator[None, Any, None]:
    # A part of the suite would miss the coverage that the project asks of the whole.
    early_config.known_args_namespace.cov_source = []
    # The conftest.py beside a file that is left out may well not load.
    options = early_config.known_args_namespace
    ignored = {Path(os.path.abspath(name)) for name in options.ignore or ()}
    options.file_or_dir = [n for n in options.file_or_dir if not _is_left_out(early_config, n, ignored.__contains__)]
    outcome = yield
    if outcome.excinfo and outcome.excinfo[0].__name__ == "ConftestImportFailure":
        error = outcome.excinfo[1].__cause__
        trace = "".join(traceback.format_exception(type(error), error, error.__traceback__))
        _report.add("failed", message=f"{type(error).__name__}: {error}", trace=trace)
        _report.add("end")


def pytest_configure(config: Any) -> None:
    # xdist's workers hand their results to the first process.
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(_Listener(config))


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session: Any) -> None:
    """pytest runs a file that is named to it even if the project's settings leave it out."""
    config = session.config

    def is_ignored(path: Path) -> bool:
        return bool(session.gethookproxy(path.parent).pytest_ignore_collect(collection_path=path, config=config))

    config.args[:] = [name for name in config.args if not _is_left_out(config, name, is_ignored)]


def _is_left_out(config: Any, name: str, is_ignored: Callable[[Path], bool]) -> bool:
    if int(pytest.__version__.partition(".")[0]) < _FIRST_WITH_PATHS:
        return False
    root, file = config.rootpath, Path(os.path.abspath(name))
    if root not in file.parents:
        return False
    named = (root.glob(pattern) if "*" in pattern else [root / pattern] for pattern in config.getini("testpaths"))
    starts = [Path(os.path.abspath(path)) for paths in named for path in paths if path.exists()] or [root]
    start = next((path for path in (file, *file.parents) if path in starts), None)
    if not start:
        return True
    # People do name a `tests.py` to pytest, but nothing else that its patterns pass over.
    if start != file and not file.name.startswith("test") and not any(map(file.match, config.getini("python_files"))):
        return True
    for path in reversed([path for path in (file, *file.parents) if start in path.parents]):
        if (path != file and any(map(path.match, config.getini("norecursedirs")))) or is_ignored(path):
            return True
    return False


class _Listener:
    def __init__(self, config: Any) -> None:
        self._config = config
        # By file, how many of its tests have yet to end.
        self._left: Counter[str] = Counter()

    def _place(self, node_id: str) -> tuple[str, str]:
        file, _, test = node_id.partition("::")
        return str(self._config.rootdir / file), test

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            file, _ = self._place(report.nodeid)
            said = [line[1:].strip() for line in report.longreprtext.splitlines() if line.startswith("E ")]
            message = said[-1] if said else report.longreprtext
            trace = f"most recent call last\n{report.longreprtext}"
            _report.add("failed", file=file if file.endswith(".py") else "", message=message, trace=trace)

    def pytest_collection_finish(self, session: Any) -> None:
        self._left.update(self._place(item.nodeid)[0] for item in session.items)
        _report.record_coverage()
        _report.begin_file()

    def pytest_runtest_logreport(self, report: Any) -> None:
        file, test = self._place(report.nodeid)
        if report.failed:
            crash = getattr(report.longrepr, "reprcrash", None)
            trace = f"most recent call last\n{report.longreprtext}"
            if crash:
                trace += f'\nFile "{crash.path}", line {crash.lineno}'
            _report.add(
                "failed", file=file, test=test, message=crash.message if crash else report.longreprtext, trace=trace
            )
        elif report.passed and report.when == "call":
            _report.add("passed", file=file, test=test)

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        file, _ = self._place(nodeid)
        self._left[file] -= 1
        if self._left[file] == 0:
            _report.finish_file(file)

    def pytest_sessionfinish(self, exitstatus: int) -> None:
        # `pytest.exit` in a test can give any code.
        if exitstatus in _WHOLE and not +self._left:
            _report.add("end")
