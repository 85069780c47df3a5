"""Cursor. A hook can replace no command's output, and add nothing to a prompt."""

from ...core.events import AgentAnswered, Compacting, ConversationStarted, Event, FilesEdited, Reply, TurnEnding
from .. import claude_format
from ..dialect import Heard, Hook, Payload, as_prompt, known_event, prompt_events

HOOKS = {
    "sessionStart": Hook(5),
    "beforeSubmitPrompt": Hook(5),
    "postToolUse": Hook(claude_format.AFTER_TOOL_SECONDS, tools="Shell|Write|Delete"),
    "afterAgentResponse": Hook(5),
    "preCompact": Hook(5),
    "stop": Hook(claude_format.STOP_SECONDS),
}


def read(payload: Payload) -> Heard:
    name = known_event(payload, "hook_event_name", HOOKS)
    folder = payload.get("cwd") or next(iter(payload.get("workspace_roots") or ()), "")
    return Heard(_events(name, payload), HOOKS[name].seconds, str(payload["conversation_id"]), folder)


def _events(name: str, payload: Payload) -> list[Event]:
    match name:
        case "sessionStart":
            return [ConversationStarted()]
        case "beforeSubmitPrompt":
            return prompt_events(payload["prompt"], takes_context=False)
        case "postToolUse":
            path = payload["tool_input"].get("file_path") or payload["tool_input"].get("path")
            return [FilesEdited([path] if path else [], shown=str(payload.get("tool_output")))]
        case "afterAgentResponse":
            return [AgentAnswered([{"role": "assistant", "content": payload["text"]}])]
        case "preCompact":
            return [Compacting([])]
    # A turn that the user has stopped stays stopped.
    return [TurnEnding(is_repeat=bool(payload.get("loop_count")))] if payload.get("status") == "completed" else []


def write(payload: Payload, reply: Reply) -> Payload:
    if payload["hook_event_name"] == "beforeSubmitPrompt":
        return {"continue": True}
    if reply.objection:
        return {"followup_message": as_prompt(reply.objection)}
    return {"additional_context": reply.context} if reply.context else {}
