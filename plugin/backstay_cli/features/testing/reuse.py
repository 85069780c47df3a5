"""Keeps the results of test files that nothing has touched since they ran."""

import contextlib
import os
import shutil
import time
from pathlib import Path

from backstay.common import api
from backstay.common.errors import BackstayError
from backstay.common.snapshots import content_hash
from backstay.common.units import DAY_SECONDS
from backstay.core.caller import Caller
from backstay.features.code.ledger import Ledger
from backstay.features.code.runners.groups import Group
from backstay.features.code.runners.table import Runner
from backstay.sync.fingerprints import stamp_of

from .change import Change
from .environments import Surroundings

_PIN = "pin:last-test-run"
_KEPT_DAYS = 30


def conditions_of(client: Caller, change: Change, runners: list[Runner], groups: list[Group]) -> str:
    """What results depend on beside the snapshot. Installing a package changes the folder that holds them all."""
    surroundings = [Surroundings(change.root, group, client.settings.python_env) for group in groups]
    folders = {folder for each in surroundings for folder in each.package_folders()}
    settings = {file for group in groups for file in (change.root / group.folder).glob(".env*")}
    files = sorted(settings | {change.root / path for path in change.unsent})
    return content_hash(repr((runners, list(map(_entries, sorted(folders))), list(map(_stamp, files)))).encode())


def forget_stale(client: Caller, change: Change, ledger: Ledger, conditions: str) -> None:
    """A result holds unless its file is a candidate for what has changed since."""
    if conditions != ledger.conditions:
        ledger.settled.clear()
    stale = set(ledger.settled)
    if change.current.id == ledger.snapshot:
        stale.clear()
    elif ledger.settled:
        with contextlib.suppress(BackstayError):
            since = api.CHOOSE_TESTS.call(client, {"baseline": _PIN})
            if (since.get("baseline"), since.get("snapshot")) == (ledger.snapshot, change.current.id):
                stale = {test["file_path"] for test in since["tests"]}
    baseline = change.baseline.id if change.baseline else ""
    ledger.settled = {
        path: outcome
        for path, outcome in ledger.settled.items()
        if path not in stale and (outcome["baseline"] == baseline or not outcome["preexisting"])
    }


def keep(client: Caller, ledger: Ledger, conditions: str) -> None:
    """After the run, so that files which the tests wrote do not count as a change next time."""
    ledger.snapshot, ledger.conditions = api.PIN_BASELINE.call(client, {"name": _PIN})["snapshot"], conditions
    ledger.save()
    for folder in ledger.folder.parent.iterdir():
        with contextlib.suppress(OSError):
            if folder.stat().st_mtime < time.time() - _KEPT_DAYS * DAY_SECONDS:
                shutil.rmtree(folder)


def _entries(folder: Path) -> list[object]:
    """Runners keep caches among packages, and those change with every run."""
    names = (name for name in os.listdir(folder) if not name.startswith((".", "__pycache__")))
    return [(name, _stamp(folder / name)) for name in sorted(names) if not (folder / name / "__init__.py").exists()]


def _stamp(file: Path) -> object:
    with contextlib.suppress(OSError):
        return file.name, stamp_of(file.lstat())
    return None
