import subprocess

import pytest


@pytest.fixture
def git_runs(monkeypatch):
    """The arguments of each git that is started from now on."""
    runs, start = [], subprocess.Popen.__init__

    def record(self, command, *arguments, **options):
        if command[0] == "git" and "core.fsmonitor=false" in command:
            runs.append(command[5:])
        start(self, command, *arguments, **options)

    monkeypatch.setattr(subprocess.Popen, "__init__", record)
    return runs
