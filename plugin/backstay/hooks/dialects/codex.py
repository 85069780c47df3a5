"""Codex. It gives a hook no exit code, and drops it from a replaced output, so that comes from its transcript."""

from ...common.distilled import SHORT_CHARS
from ...core.events import CommandFinished, CommandRan, Event, FilesEdited, Reply
from ...core.messages import paths_in_patch
from .. import claude_format
from ..dialect import Heard, Hook, Payload

HOOKS = claude_format.SHARED_HOOKS | {
    "PostToolUse": Hook(claude_format.AFTER_TOOL_SECONDS, tools="Bash|apply_patch|mcp__backstay__edit_symbol")
}
# Codex moves a longer text of a hook's to a file.
_INLINE_CHARS = 9_000


def read(payload: Payload) -> Heard:
    return claude_format.read(payload, HOOKS, _after_tool)


def _after_tool(payload: Payload) -> list[Event]:
    command, shown = payload["tool_input"]["command"], str(payload.get("tool_response"))
    if payload["tool_name"] == "apply_patch":
        return [FilesEdited(paths_in_patch(command))]
    if not (ended := _ending(payload)):
        return [CommandRan(command, None, shown), FilesEdited(shown=shown)]
    long = [CommandFinished(command, *ended, room=_INLINE_CHARS)] if len(shown) >= SHORT_CHARS else []
    return [*long, CommandRan(command, *ended), FilesEdited(shown=shown)]


def _ending(payload: Payload) -> tuple[int, str] | None:
    from ..transcripts import ending_of_command

    is_short = len(str(payload.get("tool_response"))) < SHORT_CHARS
    return ending_of_command(payload.get("transcript_path"), str(payload.get("tool_use_id")), is_short=is_short)


def write(payload: Payload, reply: Reply) -> Payload:
    answer = claude_format.write(payload, reply)
    if reply.output and (ended := _ending(payload)):
        # This replaces the result, and the turn goes on.
        return answer | {
            "continue": False,
            "stopReason": f"Process exited with code {ended[0]}\nOutput:\n{reply.output}",
        }
    return answer
