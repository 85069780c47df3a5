"""Ends a child that was started with `start_new_session`, along with its own children."""

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Callable
from typing import NamedTuple

_CLEAN_UP_SECONDS = 1
# macOS refuses to signal a group whose members have all ended, until they are waited for.
GROUP_IS_GONE = (ProcessLookupError, PermissionError)
# Entered while a command runs, with a function that ends the command early.
Watch = Callable[[Callable[[], None]], contextlib.AbstractContextManager[object]]


class Finished(NamedTuple):
    output: str
    # Empty when it is part of `output`.
    stderr: str
    exit_code: int
    timed_out: bool


def kill(child: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(child.pid)], capture_output=True)
        child.kill()
    else:
        with contextlib.suppress(*GROUP_IS_GONE):
            os.killpg(child.pid, signal.SIGKILL)
    child.wait()


def interrupt(child: "subprocess.Popen[bytes]") -> None:
    """As Ctrl-C would, so that it can first end what it has started elsewhere."""
    if sys.platform != "win32":
        with contextlib.suppress(*GROUP_IS_GONE, subprocess.TimeoutExpired):
            os.killpg(child.pid, signal.SIGINT)
            child.wait(_CLEAN_UP_SECONDS)
    kill(child)
