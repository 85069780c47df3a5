"""Calls a tool that needs a library by running the `backstay` command, which has an environment of its own."""

import json
import os
import subprocess
from typing import TYPE_CHECKING

from .common.catalog import Json
from .common.errors import BackstayError, Code

if TYPE_CHECKING:
    from .client import Client


def command(client: "Client") -> tuple[str, dict[str, str]]:
    """The executable, and the environment in which it reaches the same stack as this client."""
    locator = client.transport.locator
    if not (executable := locator.executable()):
        advice = "Install `backstay-plugin[cli]`, then run `backstay connect` with it."
        raise BackstayError(Code.FAILED_PRECONDITION, f"This needs the `backstay` command, which is missing. {advice}")
    return executable, locator.environment()


def call_tool(client: "Client", name: str, arguments: Json) -> Json:
    """Such a tool bounds its own time, as some of them run an agent."""
    executable, environment = command(client)
    done = subprocess.run(
        [executable, "call", name, "-"],
        input=json.dumps(arguments).encode(),
        capture_output=True,
        env=environment,
        cwd=client.cwd if os.path.isdir(client.cwd) else None,
    )
    try:
        reply = dict(json.loads(done.stdout))
    except (ValueError, TypeError):
        last_words = done.stderr.decode(errors="replace").strip()[-300:]
        raise BackstayError(Code.INTERNAL, f"{executable} failed: {last_words} Run `backstay doctor`.") from None
    if done.returncode:
        raise BackstayError.from_json(reply)
    return reply
