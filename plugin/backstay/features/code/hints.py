"""What only this machine knows about which tests fail: git's history, and earlier runs. Paths travel as hashes."""

from pathlib import Path

from ...common import api
from ...common.snapshots import short_hash
from .commits import latest
from .ledger import Ledger

_MOST_FAILURES = 100
_MOST_COVERAGE_PAIRS = 20_000


def hints_for(home: Path, root: Path) -> api.TestHints:
    ledger = Ledger(home, root)
    failed = sorted(ledger.failed, key=ledger.failed.__getitem__, reverse=True)[:_MOST_FAILURES]
    commits = [commit.files for commit in latest(home, root)]
    return {"commits": commits, "failed": failed, "covers": _tests_by_function(ledger.covers)}


def _tests_by_function(covers: dict[str, list[str]]) -> dict[str, str]:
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
