"""Hands a call about a working tree to the resident client, and starts one when there is none."""

import contextlib
import json
import os
import time
from pathlib import Path

from ..common.catalog import Json, Tool
from ..common.errors import BackstayError, Code
from . import resident
from .caller import Caller
from .endpoint import Locator

# Otherwise glibc keeps the buffers of a first upload for good, in an arena for each thread.
_FRUGAL_MALLOC = {"MALLOC_ARENA_MAX": "1", "MALLOC_MMAP_THRESHOLD_": "131072"}
# A resident that cannot start is not tried again by every hook.
_SECONDS_BETWEEN_STARTS = 30
# Wait a little past the deadline, as the resident's own error says more about a timeout than ours.
_GRACE_SECONDS = 1.0


def can_forward(tool: Tool) -> bool:
    """The tools that scan the tree. None of them changes anything, so one that is cut short can be called again."""
    return (bool(tool.needs) and tool.runs_on != "cli") or tool.name == "pin_baseline"


def forward(caller: Caller, tool: Tool, arguments: Json, seconds: float) -> Json | None:
    """None if the caller must do it itself."""
    locator = caller.transport.locator
    if not resident.is_wanted() or not (endpoint := locator.current()):
        return None
    request = {
        "tool": tool.name,
        "arguments": arguments,
        "folder": os.fsencode(caller.cwd).hex(),
        "endpoint": endpoint,
        "settings": vars(caller.settings.but(allow_http=locator.allows_http)),
        "conversation": caller.conversation,
        "seconds": seconds,
    }
    try:
        body = json.dumps(request).encode()
        answer = resident.ask(
            resident.CALL, body, seconds + _GRACE_SECONDS, lambda step: caller.on_progress(*json.loads(step))
        )
    except resident.Absent:
        start(locator)
        return None
    except TimeoutError:
        message = "The call ran out of time. Try again, or raise BACKSTAY_TIMEOUT."
        raise BackstayError(Code.DEADLINE_EXCEEDED, message) from None
    if answer is None:
        return None
    if "reply" in (outcome := json.loads(answer)):
        return dict(outcome["reply"])
    error = BackstayError.from_json(outcome)
    # The resident starts no stack, as that should have the caller's environment.
    if error.code == Code.UNAVAILABLE and locator.embedded and not locator.is_running():
        return None
    raise error


def start(locator: Locator) -> None:
    """Start a resident without waiting for it. The call at hand is done without it."""
    if not locator.settings.autostart or not (executable := locator.executable()):
        return
    import subprocess

    with contextlib.suppress(OSError):
        os.makedirs(resident.folder(), 0o700, exist_ok=True)
        mark = Path(resident.address_of(resident.identity())).with_suffix(".lock")
        is_recent = mark.exists() and 0 <= time.time() - mark.stat().st_mtime < _SECONDS_BETWEEN_STARTS
        if resident.is_private(resident.folder()) and not is_recent:
            mark.touch()
            quiet = subprocess.DEVNULL
            # The shell ends at once, so the resident is nobody's child, and outlives its starter's process group.
            command = ["/bin/sh", "-c", '"$0" resident serve &', executable]
            subprocess.run(
                command,
                env=resident.variables() | _FRUGAL_MALLOC,
                cwd="/",
                stdin=quiet,
                stdout=quiet,
                stderr=quiet,
                start_new_session=True,
            )
