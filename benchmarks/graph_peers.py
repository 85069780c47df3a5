"""The peers of the graph service, and a meter for whole process trees."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil

from benchmarks.harness import CannotRun

CODEGRAPH = "@colbymchenry/codegraph@1.6.1"
GRAPHIFY = Path(sys.executable).with_name("graphify")


class Codegraph:
    def __init__(self, bench, root):
        folder = bench.options.peers / "codegraph"
        self._program = folder / "node_modules/.bin/codegraph"
        if not self._program.exists():
            if not shutil.which("npm"):
                raise CannotRun("codegraph needs npm")
            subprocess.run(["npm", "install", "--silent", "--prefix", folder, CODEGRAPH], check=True)
        quiet = {"CODEGRAPH_TELEMETRY": "0", "CODEGRAPH_NO_UPDATE_CHECK": "1", "HOME": str(bench.scratch)}
        self._options = {"cwd": root, "env": os.environ | quiet, "stdin": subprocess.DEVNULL}

    def run(self, *arguments):
        return subprocess.run([self._program, *arguments], check=True, capture_output=True, **self._options).stdout

    def callers(self, name, *options):
        """Pairs of file and caller."""
        found = json.loads(self.run("callers", name, "--json", "--limit", "1000", *options))
        return {(caller["filePath"], caller["name"]) for caller in found["callers"]}


def checked_by_ty(root):
    """Without pyright's settings a project is checked by ty, and whole, not only in the folders that they include."""
    if (settings := root / "pyproject.toml").exists():
        settings.write_text(settings.read_text().replace("[tool.pyright]", "[tool.unused]"))
    return root


class Meter:
    """Wall time, CPU time and peak memory of some processes and their descendants, sampled ten times a second."""

    def __init__(self, processes):
        self._processes = processes
        self._stop = threading.Event()
        self._first, self._last = {}, {}
        self.megabytes = 0

    def _sample(self):
        resident = 0
        for process in self._processes():
            with contextlib.suppress(psutil.Error):
                self._last[process.pid] = sum(process.cpu_times()[:2])
                resident += process.memory_info().rss
        self.megabytes = max(self.megabytes, resident // 2**20)

    def _watch(self):
        while not self._stop.wait(0.1):
            self._sample()

    def __enter__(self):
        self._sample()
        self._first, self._start = dict(self._last), time.perf_counter()
        self._thread = threading.Thread(target=self._watch)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.seconds = time.perf_counter() - self._start
        self._stop.set()
        self._thread.join()
        self.cpu = sum(self._last.values()) - sum(self._first.values())

    def __str__(self):
        return f"{self.seconds:.0f} s, {self.cpu:.0f} CPU s, {self.megabytes} MB"
