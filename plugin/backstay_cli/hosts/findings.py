"""What `doctor` says, and the checks that are the same for every host with hooks."""

import shutil
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ..files.changes import Change

FIX = "run `backstay doctor --fix`"


class Finding(NamedTuple):
    level: Literal["ok", "warn", "fail", "fixed"]
    subject: str
    message: str
    # What `doctor --fix` does about it.
    repair: Sequence[Change] = ()


def not_connected(host: str, plugins: dict[str, str]) -> Iterator[Finding]:
    if "backstay" in plugins:
        yield Finding("ok", host, "connected as a plugin")
    elif shutil.which(host):
        yield Finding("warn", host, f"Installed but not connected; run `backstay connect {host}`.")


def freshness(host: str, connecting: list[Change]) -> Finding:
    if stale := [change for change in connecting if change.is_needed()]:
        return Finding("fail", host, f"Its set-up is out of date; {FIX}.", stale)
    return Finding("ok", host, "connected")
