"""The payloads and answers that Claude Code defined, as far as other hosts have adopted them."""

from collections.abc import Callable, Mapping

from ..core.events import AgentAnswered, Compacting, ConversationStarted, Event, PromptSubmitted, Reply, TurnEnding
from ..core.messages import text_of
from .dialect import Heard, Hook, Payload

SHARED_HOOKS = {"SessionStart": Hook(5), "UserPromptSubmit": Hook(5), "PreCompact": Hook(5), "Stop": Hook(40)}
AFTER_TOOL_SECONDS = 20


def read(payload: Payload, hooks: Mapping[str, Hook], after_tool: Callable[[Payload], list[Event]]) -> Heard:
    """`after_tool` reads PostToolUse, as each host has tools of its own."""
    name = payload.get("hook_event_name")
    if name in ("PostToolUse", "PostToolUseFailure"):
        events, seconds = after_tool(payload), AFTER_TOOL_SECONDS
    elif name in SHARED_HOOKS:
        events, seconds = _events(name, payload), hooks[name].seconds
    else:
        raise ValueError(f"`hook_event_name` is {name!r}, and must be one of {', '.join(hooks)}")
    return Heard(events, seconds, *(str(payload.get(key) or "") for key in ("session_id", "cwd", "agent_id")))


def _events(name: str, payload: Payload) -> list[Event]:
    if name == "SessionStart":
        return [ConversationStarted(was_reset=payload.get("source") in ("compact", "clear"))]
    if name == "UserPromptSubmit":
        return [PromptSubmitted(text_of(payload.get("prompt")))]
    ending = TurnEnding(is_repeat=bool(payload.get("stop_hook_active")))
    if name == "Stop" and "last_assistant_message" in payload:
        return [ending, AgentAnswered([{"role": "assistant", "content": text_of(payload["last_assistant_message"])}])]
    from .transcripts import read_transcript

    said = read_transcript(payload.get("transcript_path"))
    return [ending, AgentAnswered(said[-1:])] if name == "Stop" else [Compacting(said)]


def write(payload: Payload, reply: Reply, tool_output: Payload | None = None) -> Payload:
    for_user = {"systemMessage": reply.notice} if reply.notice else {}
    if reply.objection:
        return {"decision": "block", "reason": reply.objection} | for_user
    if for_user:
        return for_user
    fields: Payload = {}
    if reply.context:
        fields["additionalContext"] = reply.context
    if tool_output:
        fields["updatedToolOutput"] = tool_output
    return {"hookSpecificOutput": {"hookEventName": payload["hook_event_name"], **fields}} if fields else {}
