"""Calls a tool that needs a library by running the `backstay` command, which has an environment of its own."""

import json
import math
import subprocess
import time
from pathlib import Path

from ..common.catalog import Json
from ..common.errors import BackstayError, Code
from . import process
from .endpoint import Locator


def command(locator: Locator) -> tuple[str, dict[str, str]]:
    """The executable, and the environment in which it reaches the same stack as the locator."""
    if not (executable := locator.executable()):
        advice = "Install `backstay-plugin[cli]`, then run `backstay connect` with it."
        raise BackstayError(Code.FAILED_PRECONDITION, f"This needs the `backstay` command, which is missing. {advice}")
    return executable, locator.environment()


def call_tool(locator: Locator, folder: Path, name: str, arguments: Json, deadline: float) -> Json:
    """With no deadline the tool bounds its own time, as some of them run an agent."""
    executable, environment = command(locator)
    seconds = None if deadline == math.inf else deadline - time.monotonic()
    with subprocess.Popen(
        [executable, "call", name, "-"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=environment,
        cwd=folder if folder.is_dir() else None,
        start_new_session=True,
    ) as child:
        try:
            output, complaint = child.communicate(json.dumps(arguments).encode(), seconds)
        except subprocess.TimeoutExpired:
            message = f"{name} ran out of time and was stopped. Call it again with a longer timeout."
            raise BackstayError(Code.DEADLINE_EXCEEDED, message) from None
        finally:
            if child.returncode is None:
                process.interrupt(child)
    try:
        reply = dict(json.loads(output))
    except (ValueError, TypeError):
        last_words = complaint.decode(errors="replace").strip()[-300:]
        raise BackstayError(Code.INTERNAL, f"{executable} failed: {last_words} Run `backstay doctor`.") from None
    if child.returncode:
        raise BackstayError.from_json(reply)
    return reply
