"""Runs `-m unittest ...` or a script such as manage.py, and reports the suite that it gives to unittest's runner."""

from __future__ import annotations

import os
import re
import runpy
import sys
import traceback
import unittest
from collections.abc import Callable
from typing import Any

from .report import Report

_report = Report()
_plain_run = unittest.TextTestRunner.run


def main() -> None:
    unittest.TextTestRunner.run = _run  # type: ignore[assignment, method-assign]
    try:
        if sys.argv[1] == "-m":
            del sys.argv[:2]
            runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
        else:
            del sys.argv[0]
            sys.path.insert(0, os.path.dirname(os.path.abspath(sys.argv[0])))
            runpy.run_path(os.path.abspath(sys.argv[0]), run_name="__main__")
    except Exception as error:
        # The loader catches only ImportError, and Django loads the models before any test.
        if unittest.TextTestRunner.run is not _plain_run:
            _report.add("failed", message=f"{type(error).__name__}: {error}", trace=traceback.format_exc())
        raise


def _run(runner: Any, suite: Any) -> Any:
    # A suite that a test runs in its turn is not reported.
    unittest.TextTestRunner.run = _plain_run  # type: ignore[method-assign]
    result = runner._makeResult()
    runner._makeResult, runner.failfast = lambda: result, False
    listener = _Listener()
    for name in ("startTest", "addSuccess", "addError", "addFailure", "addSubTest", "addUnexpectedSuccess"):
        setattr(result, name, _both(getattr(listener, name), getattr(result, name)))
    _report.record_coverage()
    _plain_run(runner, suite)
    if not result.shouldStop:
        listener.finish()
        _report.add("end")
    return result


def _both(first: Callable[..., None], second: Callable[..., None]) -> Callable[..., None]:
    def call(*arguments: Any) -> None:
        first(*arguments)
        second(*arguments)

    return call


class _Listener:
    """Django sorts tests by their kind, so a file may come up again, and none is finished before the end."""

    def __init__(self) -> None:
        self._files: dict[str, None] = {}

    def finish(self) -> None:
        if len(self._files) == 1:
            _report.finish_file(*self._files)

    def startTest(self, test: Any) -> None:
        self._files[_place(test)[0]] = None

    def addSuccess(self, test: Any) -> None:
        file, name = _place(test)
        _report.add("passed", file=file, test=name)

    def addError(self, test: Any, error: Any, variant: str = "") -> None:
        file, name = _place(test)
        message, trace = f"{error[0].__name__}: {error[1]}", "".join(traceback.format_exception(*error))
        if not name:
            # The loader has put the whole traceback in the message.
            message, trace = message.strip().splitlines()[-1], message
        _report.add("failed", file=file, test=name + variant, message=message, trace=trace)

    addFailure = addError

    def addSubTest(self, test: Any, subtest: Any, error: Any) -> None:
        if error:
            self.addError(test, error, re.sub(r" at 0x\w+", "", subtest.id()[len(test.id()) :]))

    def addUnexpectedSuccess(self, test: Any) -> None:
        file, name = _place(test)
        _report.add("failed", file=file, test=name, message="It is marked as an expected failure, but passed.")


def _place(test: Any) -> tuple[str, str]:
    """Its file, and its name there."""
    if type(test).__name__ == "_FailedTest":
        files = re.findall(r'File "([^"]+)"', str(test._exception))
        return next((file for file in files if os.path.basename(file) == f"{test._testMethodName}.py"), ""), ""
    # A fixture that fails is named as in `setUpClass (module.Class)`.
    fixture = re.fullmatch(r"(\w+) \((.+)\)", test.id())
    name = f"{fixture[2]}.{fixture[1]}" if fixture else test.id()
    module = name
    while module and module not in sys.modules:
        module = module.rpartition(".")[0]
    return getattr(sys.modules.get(module), "__file__", None) or "", name[len(module) :].lstrip(".")


if __name__ == "__main__":
    main()
