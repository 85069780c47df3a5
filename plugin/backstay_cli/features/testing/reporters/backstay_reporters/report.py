"""Writes the report that `reports/lines.py` reads. It runs in the project's own Python, which may be an old one."""

from __future__ import annotations

import json
import os
import sys
import time
from types import CodeType

# Python keeps the ids 0 to 2 and 5 for debuggers, coverage tools, profilers and optimizers.
_TOOL_ID = 4


class Report:
    def __init__(self) -> None:
        # A run that a test starts in its turn must not write here.
        self._location = os.environ.pop("BACKSTAY_TEST_REPORT", os.devnull)
        self._root = os.path.join(os.environ.get("BACKSTAY_TEST_ROOT", os.getcwd()), "")
        # Tests may replace any of these.
        self._descriptor = os.open(self._location, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        self._write, self._clock, self._dumps = os.write, time.monotonic, json.dumps
        self._started = self._clock()
        self._run: set[CodeType] = set()
        self._is_recording = False

    def add(self, event: str, **fields: object) -> None:
        self._write(self._descriptor, self._dumps({"event": event, **fields}).encode() + b"\n")

    def record_coverage(self) -> None:
        """From Python 3.12 on this is nearly free, as each function reports only its first call."""
        if sys.version_info >= (3, 12) and sys.monitoring.get_tool(_TOOL_ID) is None:
            sys.monitoring.use_tool_id(_TOOL_ID, "backstay")
            sys.monitoring.register_callback(_TOOL_ID, sys.monitoring.events.PY_START, self._on_start)
            sys.monitoring.set_events(_TOOL_ID, sys.monitoring.events.PY_START)
            self._is_recording = True

    def _on_start(self, code: CodeType, _: int) -> object:
        self._run.add(code)
        if sys.version_info >= (3, 12):
            return sys.monitoring.DISABLE
        return None

    def begin_file(self) -> None:
        self._started, self._run = self._clock(), set()
        if sys.version_info >= (3, 12) and self._is_recording:
            sys.monitoring.restart_events()

    def finish_file(self, file: str) -> None:
        covers = {
            f"{code.co_filename[len(self._root) :].replace(os.sep, '/')}:{code.co_qualname.partition('.<')[0]}"
            for code in list(self._run)
            if code.co_filename.startswith(self._root) and "site-packages" not in code.co_filename
        }
        self.add("finished", file=file, seconds=self._clock() - self._started, covers=sorted(covers))
        self.begin_file()
