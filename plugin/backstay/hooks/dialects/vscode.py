"""Copilot in VS Code. It has Claude Code's events and tools of its own, and fires a hook for every tool."""

from ...core.events import Event, FilesEdited, Reply
from ...core.messages import paths_in_patch
from .. import claude_format
from ..dialect import Heard, Hook, Payload

HOOKS = claude_format.SHARED_HOOKS | {"PostToolUse": Hook(claude_format.AFTER_TOOL_SECONDS)}
_MAY_EDIT = (
    *("create_file", "replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file"),
    *("apply_patch", "edit_notebook_file", "editFiles", "run_in_terminal"),
)


def read(payload: Payload) -> Heard:
    return claude_format.read(payload, HOOKS, _after_tool)


def _after_tool(payload: Payload) -> list[Event]:
    if payload["tool_name"] not in _MAY_EDIT:
        return []
    given = payload["tool_input"]
    paths = [each["filePath"] for each in (given, *given.get("replacements", ())) if "filePath" in each]
    paths += [*given.get("files", ()), *paths_in_patch(given.get("input", ""))]
    return [FilesEdited(paths, shown=str(payload.get("tool_response")))]


def write(payload: Payload, reply: Reply) -> Payload:
    answer = claude_format.write(payload, reply)
    if reply.objection:
        return answer | {
            "hookSpecificOutput": {"hookEventName": "Stop", "decision": "block", "reason": reply.objection}
        }
    return answer
