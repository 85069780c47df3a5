"""What only this machine knows about which tests fail: git's history, and earlier runs.

Paths travel as hashes, so the history gives away the name of no file that is withheld from the stack.
"""

import contextlib
import os
import subprocess
from pathlib import Path

from ...common import api
from ...common.files import write_atomically
from ...common.snapshots import content_hash, short_hash
from ...sync import git
from ...sync.fingerprints import stamp_of
from ...sync.roots import git_root
from .ledger import Ledger

_MOST_COMMITS = 1000
# A larger commit is a sweep, whose files have nothing to do with each other.
_MOST_FILES_IN_COMMIT = 30
_SECONDS_FOR_LOG = 2
_MOST_FAILURES = 100
_MOST_COVERAGE_PAIRS = 20_000


def hints_for(home: Path, root: Path) -> api.TestHints:
    ledger = Ledger(home, root)
    failed = sorted(ledger.failed, key=ledger.failed.__getitem__, reverse=True)[:_MOST_FAILURES]
    return {"commits": _commits(home, root), "failed": failed, "covers": _runners(ledger.covers)}


def _runners(covers: dict[str, list[str]]) -> dict[str, str]:
    """A function that few tests run says most about which to run first, so those are kept."""
    by_function: dict[str, list[str]] = {}
    for test, functions in covers.items():
        hashed = short_hash(test)
        for function in functions:
            by_function.setdefault(function, []).append(hashed)
    kept, room = {}, _MOST_COVERAGE_PAIRS
    for function, tests in sorted(by_function.items(), key=lambda item: len(item[1])):
        if (room := room - len(tests)) < 0:
            break
        kept[short_hash(function)] = " ".join(tests)
    return kept


def _commits(home: Path, root: Path) -> list[str]:
    """Read once for each HEAD. git writes one of these files when that moves, and asking would cost a process."""
    if git_root(root) != root:
        return []
    marks = [git.own_folder(root) / name for name in ("HEAD", "logs/HEAD")]
    head = str([stamp_of(mark.stat()) for mark in marks if mark.exists()])
    cache = home / "histories" / content_hash(os.fsencode(root))[:24]
    with contextlib.suppress(OSError, ValueError):
        cached_head, *commits = cache.read_text("ascii").splitlines()
        if cached_head == head:
            return commits
    commits = [" ".join(map(short_hash, paths)) for paths in _log(root) if len(paths) <= _MOST_FILES_IN_COMMIT]
    with contextlib.suppress(OSError):
        write_atomically(cache, "\n".join([head, *commits]).encode())
    return commits


def _log(root: Path) -> list[list[str]]:
    """The files of each commit, as far as git gets in time and without a remote."""
    # Finding renames would read files, and showing signatures would run a program.
    options = ("--no-merges", "--no-renames", "--no-show-signature", "--name-only", "-z", "--format=format:%x00")
    process = git.look(root, "log", f"--max-count={_MOST_COMMITS}", *options, "HEAD", "--")
    try:
        output, _ = process.communicate(timeout=_SECONDS_FOR_LOG)
    except subprocess.TimeoutExpired:
        process.kill()
        output, _ = process.communicate()
    return git.paths_by_commit(output)
