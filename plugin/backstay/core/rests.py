"""The pauses for which hooks leave a failing service alone. They are files, as each hook may be a new process."""

import contextlib
import time
from pathlib import Path

from ..common.environment import home
from ..common.files import write_atomically
from .endpoint import Locator


def _folder() -> Path:
    return home() / "hooks/rests"


def _gateway(locator: Locator) -> str:
    return "embedded" if locator.embedded or not (endpoint := locator.current()) else endpoint.url


def begin(locator: Locator, service: str, seconds: float) -> None:
    with contextlib.suppress(OSError):
        write_atomically(_folder() / service, f"{time.time() + seconds} {_gateway(locator)}".encode())


def seconds_left(locator: Locator, service: str) -> float:
    try:
        until, _, gateway = (_folder() / service).read_text("utf-8").partition(" ")
        return max(0.0, float(until) - time.time()) if gateway == _gateway(locator) else 0.0
    except (OSError, ValueError):
        return 0.0


def end_all() -> None:
    for rest in _folder().glob("*"):
        rest.unlink(missing_ok=True)
