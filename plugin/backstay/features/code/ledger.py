"""What earlier runs of a checkout's tests have shown. It is a cache: losing it costs only time."""

import contextlib
import json
import os
from pathlib import Path

from ...common.catalog import Json
from ...common.files import write_atomically
from ...common.snapshots import content_hash


class Ledger:
    """Each table is by test file."""

    def __init__(self, home: Path, root: Path) -> None:
        self.folder = home / "tests" / content_hash(os.fsencode(root))[:24]
        saved = self._load()
        # When it last failed, in seconds since 1970.
        self.failed: dict[str, float] = saved.get("failed", {})
        # The functions that it ran, each as `path:qualified.name`.
        self.covers: dict[str, list[str]] = saved.get("covers", {})
        self.seconds: dict[str, float] = saved.get("seconds", {})
        # The outcome of each that ran whole and had no regression. They hold for this snapshot, in these conditions.
        self.settled: dict[str, Json] = saved.get("settled", {})
        self.snapshot: str = saved.get("snapshot", "")
        self.conditions: str = saved.get("conditions", "")

    def _load(self) -> Json:
        with contextlib.suppress(OSError, ValueError, TypeError):
            return dict(json.loads((self.folder / "ledger.json").read_bytes()))
        return {}

    def save(self) -> None:
        tables = {name: value for name, value in vars(self).items() if name != "folder"}
        write_atomically(self.folder / "ledger.json", json.dumps(tables).encode())
