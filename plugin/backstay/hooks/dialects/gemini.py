"""Gemini CLI. A hook can replace a command's output only by failing the call, so its commands are not distilled."""

import re

from ...core import edits_by_name
from ...core.events import (
    AgentAnswered,
    CommandRan,
    Compacting,
    ConversationStarted,
    Event,
    FilesEdited,
    FilesRead,
    Reply,
    TurnEnding,
)
from ...core.messages import text_of
from .. import claude_format
from ..dialect import Heard, Hook, Payload, as_prompt, known_event, prompt_events

_EDITORS = ("write_file", "replace")
_ENDING = re.compile(r"(?:\n(?:Exit Code|Signal|Background PIDs|Process Group PGID): .*){1,4}(?:\n</\w+>)?\Z")
HOOKS = {
    "SessionStart": Hook(5),
    "BeforeAgent": Hook(5),
    "AfterTool": Hook(
        claude_format.AFTER_TOOL_SECONDS,
        tools="|".join([*_EDITORS, "run_shell_command", "read_file", "mcp_backstay_edit_symbol"]),
    ),
    "PreCompress": Hook(5),
    "AfterAgent": Hook(claude_format.STOP_SECONDS),
}


def read(payload: Payload) -> Heard:
    name = known_event(payload, "hook_event_name", HOOKS)
    return Heard(_events(name, payload), HOOKS[name].seconds, str(payload["session_id"]), str(payload.get("cwd") or ""))


def _events(name: str, payload: Payload) -> list[Event]:
    match name:
        case "SessionStart":
            return [ConversationStarted(was_reset=payload.get("source") == "clear")]
        case "BeforeAgent":
            return prompt_events(text_of(payload.get("prompt")))
        case "AfterTool" if payload["tool_name"] in _EDITORS:
            return [] if payload["tool_response"].get("error") else [FilesEdited([payload["tool_input"]["file_path"]])]
        case "AfterTool" if payload["tool_name"].endswith(edits_by_name.TOOL):
            return edits_by_name.edited_by_name(payload["tool_response"])
        case "AfterTool" if payload["tool_name"] == "read_file":
            return [FilesRead([payload["tool_input"]["file_path"]])]
        case "AfterTool":
            shown = text_of(payload["tool_response"].get("llmContent"))
            return [*_command(payload["tool_input"].get("command", ""), shown), FilesEdited(shown=shown)]
        case "PreCompress":
            # It also fires before each request, to see whether a summary is due, and says `auto` then.
            return [Compacting([])] if payload.get("trigger") == "manual" else []
    answer = AgentAnswered([{"role": "assistant", "content": text_of(payload.get("prompt_response"))}])
    return [TurnEnding(is_repeat=bool(payload.get("stop_hook_active"))), answer]


def _command(command: str, shown: str) -> list[Event]:
    """One that was cancelled, or goes on in the background, has no `Output:`. Only a failure has an exit code."""
    before, found, rest = shown.partition("Output: ")
    if not found or "Command " in before:
        return []
    output, ending = rest, ""
    if tail := _ENDING.search(rest):
        output, ending = rest[: tail.start()], tail[0]
    if "Signal: " in ending:
        return []
    code = re.search(r"Exit Code: (\d+)", ending)
    return [CommandRan(command, int(code[1]) if code else 0, output)]


def write(payload: Payload, reply: Reply) -> Payload:
    answer = claude_format.write(payload, reply)
    return answer | {"decision": "deny", "reason": as_prompt(reply.objection)} if reply.objection else answer
