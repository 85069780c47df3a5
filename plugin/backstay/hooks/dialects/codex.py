"""Codex. It gives a hook no exit code, and drops it from a replaced output, so its commands are not distilled."""

from ...core.events import Event, FilesEdited, Reply
from ...core.messages import paths_in_patch
from .. import claude_format
from ..dialect import Heard, Hook, Payload

HOOKS = claude_format.SHARED_HOOKS | {"PostToolUse": Hook(claude_format.AFTER_TOOL_SECONDS, tools="Bash|apply_patch")}


def read(payload: Payload) -> Heard:
    return claude_format.read(payload, HOOKS, _after_tool)


def _after_tool(payload: Payload) -> list[Event]:
    if payload["tool_name"] != "apply_patch":
        return [FilesEdited(shown=str(payload.get("tool_response")))]
    return [FilesEdited(paths_in_patch(payload["tool_input"]["command"]))]


def write(payload: Payload, reply: Reply) -> Payload:
    return claude_format.write(payload, reply)
