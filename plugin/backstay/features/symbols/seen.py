"""Each file as an agent last read it by symbol, so that it cannot edit what it has not seen."""

import contextlib
import json
import os
import time
from collections.abc import Mapping
from pathlib import Path

from ...common.files import write_atomically
from ...common.snapshots import content_hash
from ...common.units import DAY_SECONDS
from ...core.caller import Caller

_KEPT_SECONDS = 7 * DAY_SECONDS


class Seen:
    """It is a file, as the read and the edit may be in different processes."""

    def __init__(self, client: Caller, root: Path) -> None:
        key = os.fsencode(root) + client.conversation.encode(errors="replace")
        self._file = client.home / "reads" / content_hash(key)[:24]

    def hashes(self) -> dict[str, str]:
        try:
            return dict(json.loads(self._file.read_bytes()))
        except (OSError, ValueError):
            return {}

    def note(self, hashes: Mapping[str, str]) -> None:
        with contextlib.suppress(OSError):
            if not self._file.exists():
                self._forget_old()
            write_atomically(self._file, json.dumps(self.hashes() | dict(hashes)).encode())

    def _forget_old(self) -> None:
        for file in self._file.parent.glob("*"):
            if file.stat().st_mtime < time.time() - _KEPT_SECONDS:
                file.unlink()
