"""What a feature is given, and what it may answer."""

import functools
import os
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from .client import HookClient


class Event:
    def __init__(self, host: str, payload: dict[str, Any]) -> None:
        # `claude` or `codex`.
        self.host = host
        # All that the host sent: `prompt`, `transcript_path`, `tool_input`, `last_assistant_message` and so on.
        self.payload = payload
        self.name: str = payload["hook_event_name"]
        self.session_id = str(payload.get("session_id") or "")
        self.cwd = str(payload.get("cwd") or os.getcwd())

    @functools.cached_property
    def client(self) -> "HookClient":
        from .client import HookClient

        return HookClient(self.cwd)


class Reply(NamedTuple):
    """There is no field for a permission: a hook never approves anything."""

    # Added to the model's context, in SessionStart, UserPromptSubmit and PostToolUse.
    context: str = ""
    # In Stop: why the agent should go on.
    objection: str = ""
    # In PostToolUse of Claude Code: what the model sees instead of `tool_response`, in the same shape.
    tool_output: dict[str, Any] | None = None
