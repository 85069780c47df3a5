"""`backstay-hook HOST`: gives the event on stdin to every feature, and prints their joint reply.

Whatever goes wrong, it exits with 0 and the host carries on as if there were no hook.
"""

import gc
import importlib
import json
import os
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from . import features
from .event import Event, Reply

# Each event's function in a feature, and the seconds after which features still at work are abandoned.
EVENTS = {
    "SessionStart": ("session_start", 5),
    "UserPromptSubmit": ("user_prompt_submit", 5),
    "PostToolUse": ("post_tool_use", 20),
    "PreCompact": ("pre_compact", 5),
    "Stop": ("stop", 40),
}


def main() -> None:
    gc.disable()  # The process is over before memory could matter, and collecting slows imports.
    try:
        event = Event(sys.argv[1], json.loads(sys.stdin.buffer.read().decode(errors="replace")))
        if answer := _for_host(event, _collect(event)):
            print(json.dumps(answer), flush=True)
    except Exception as error:
        _complain("the hook", error)
    # Neither an abandoned feature nor the interpreter's own clean-up may hold the agent up.
    os._exit(0)


def _complain(who: str, error: Exception) -> None:
    """Hosts show a hook's stderr only in their debug views."""
    print(f"backstay: {who} did nothing: {type(error).__name__}: {error}", file=sys.stderr, flush=True)


def _collect(event: Event) -> list[Reply]:
    function, seconds = EVENTS[event.name]
    deadline = time.monotonic() + seconds
    replies: dict[str, Reply | None] = {}

    def run(feature: str) -> None:
        try:
            module = importlib.import_module(f"{features.__name__}.{feature}")
            handle: Callable[[Event], Reply | None] | None = getattr(module, function, None)
            replies[feature] = handle(event) if handle else None
        except Exception as error:
            _complain(feature, error)

    # pkgutil would do, but importing it takes longer than most hooks.
    names = sorted(name[:-3] for name in os.listdir(features.__path__[0]) if name.endswith(".py") and name[0].isalpha())
    threads = [threading.Thread(target=run, args=(name,), daemon=True) for name in names]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(deadline - time.monotonic())
    return [reply for name in names if (reply := replies.get(name))]


def _for_host(event: Event, replies: list[Reply]) -> dict[str, Any]:
    if event.name == "Stop":
        reason = "\n\n".join(reply.objection for reply in replies if reply.objection)
        return {"decision": "block", "reason": reason} if reason else {}
    fields = {
        "additionalContext": "\n\n".join(reply.context for reply in replies if reply.context),
        "updatedToolOutput": next((reply.tool_output for reply in replies if reply.tool_output), None),
    }
    if event.name == "PreCompact" or not (given := {name: value for name, value in fields.items() if value}):
        return {}
    return {"hookSpecificOutput": {"hookEventName": event.name, **given}}
