"""Gemini CLI. A hook can replace a command's output only by failing the call, so its commands are not distilled."""

from ...core import edits_by_name
from ...core.events import AgentAnswered, Compacting, ConversationStarted, Event, FilesEdited, Reply, TurnEnding
from ...core.messages import text_of
from .. import claude_format
from ..dialect import Heard, Hook, Payload, as_prompt, known_event, prompt_events

_EDITORS = ("write_file", "replace")
HOOKS = {
    "SessionStart": Hook(5),
    "BeforeAgent": Hook(5),
    "AfterTool": Hook(
        claude_format.AFTER_TOOL_SECONDS, tools="|".join([*_EDITORS, "run_shell_command", "mcp_backstay_edit_symbol"])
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
        case "AfterTool":
            return [FilesEdited(shown=text_of(payload["tool_response"].get("llmContent")))]
        case "PreCompress":
            # It also fires before each request, to see whether a summary is due, and says `auto` then.
            return [Compacting([])] if payload.get("trigger") == "manual" else []
    answer = AgentAnswered([{"role": "assistant", "content": text_of(payload.get("prompt_response"))}])
    return [TurnEnding(is_repeat=bool(payload.get("stop_hook_active"))), answer]


def write(payload: Payload, reply: Reply) -> Payload:
    answer = claude_format.write(payload, reply)
    return answer | {"decision": "deny", "reason": as_prompt(reply.objection)} if reply.objection else answer
