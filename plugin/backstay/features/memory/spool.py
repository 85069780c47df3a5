"""Captures that wait for the stack, a file each. One may be sent twice, which the stack takes as a repeat."""

import contextlib
import json
import os
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...common import api
from ...common.environment import home
from ...common.errors import BackstayError, Code
from ...common.files import write_atomically
from ...core.caller import Caller
from .settings import MemoryClientSettings

# The stack would never take these, so keeping them would only block the rest.
_HOPELESS = (Code.INVALID_ARGUMENT, Code.TOO_LARGE)
_MOST_FILES = 5000
_DRAIN_SECONDS = 0.5


def _folder() -> Path:
    return home() / "memory/spool"


def waiting() -> list[Path]:
    """Oldest first."""
    try:
        return [_folder() / name for name in sorted(os.listdir(_folder())) if name.endswith(".json")]
    except FileNotFoundError:
        return []


def dropped() -> int:
    tally = _folder() / "dropped"
    return tally.stat().st_size if tally.exists() else 0


def _drop(file: Path) -> None:
    file.unlink(missing_ok=True)
    # A byte for each, as appending needs no lock.
    with (_folder() / "dropped").open("ab") as tally:
        tally.write(b".")


def _send(client: Caller, capture: Mapping[str, Any]) -> None:
    """Messages, or the record of a turn's work."""
    if "turn" not in capture:
        client.send(api.TDAI_CAPTURE.name, capture)
        return
    try:
        client.send(api.MEMORY_OBSERVE.name, capture)
    except BackstayError as error:
        # An older stack has no such tool, and the messages behind this record must not wait for its upgrade.
        if error.code != Code.FAILED_PRECONDITION:
            raise


def deliver(client: Caller, capture: api.CaptureRequest | api.ObserveRequest) -> None:
    """Send a capture, which is already redacted, after those that wait; or else let it wait too."""
    with contextlib.suppress(BackstayError):
        if drain(client, _DRAIN_SECONDS):
            _send(client, capture)
            return
    data = json.dumps(capture).encode()
    # The size is in the name, so that keeping to the limit takes no look at each file.
    write_atomically(_folder() / f"{time.time_ns()}-{os.urandom(4).hex()}-{len(data)}.json", data)
    room = MemoryClientSettings.load().spool_bytes
    for count, file in enumerate(reversed(waiting())):
        size = file.stem.rpartition("-")[2]
        room -= int(size) if size.isdecimal() else 0
        if room < 0 or count >= _MOST_FILES:
            _drop(file)


def drain(client: Caller, seconds: float) -> bool:
    """Send what waits, for about so long, and tell whether that was all. It raises if the stack is still down."""
    deadline = time.monotonic() + seconds
    for file in waiting():
        if time.monotonic() > deadline:
            return False
        try:
            _send(client, json.loads(file.read_bytes()))
            file.unlink(missing_ok=True)
        except FileNotFoundError:
            continue  # Another process has sent it.
        except ValueError:
            _drop(file)
        except BackstayError as error:
            if error.code not in _HOPELESS:
                raise
            _drop(file)
    return True
