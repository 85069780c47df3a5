"""The payloads and answers that Claude Code defined, as far as other hosts have adopted them."""

from collections.abc import Callable, Mapping

from ..core import edits_by_name
from ..core.events import AgentAnswered, Compacting, ConversationStarted, Event, PromptSubmitted, Reply, TurnEnding
from ..core.messages import text_of
from .dialect import Heard, Hook, Payload, known_event

AFTER_TOOL_SECONDS, STOP_SECONDS = 20, 40
SHARED_HOOKS = {"SessionStart": Hook(5), "UserPromptSubmit": Hook(5), "PreCompact": Hook(5), "Stop": Hook(STOP_SECONDS)}


def read(payload: Payload, hooks: Mapping[str, Hook], after_tool: Callable[[Payload], list[Event]]) -> Heard:
    """`after_tool` reads the hooks that follow a tool, as each host has tools of its own."""
    name = known_event(payload, "hook_event_name", hooks)
    if name in SHARED_HOOKS:
        events = _events(name, payload)
    elif payload["tool_name"].endswith(edits_by_name.TOOL):
        events = edits_by_name.edited_by_name(payload.get("tool_response"))
    else:
        events = after_tool(payload)
    session_id, cwd, agent = (str(payload.get(key) or "") for key in ("session_id", "cwd", "agent_id"))
    return Heard(events, hooks[name].seconds, session_id, cwd, agent)


def _events(name: str, payload: Payload) -> list[Event]:
    if name == "SessionStart":
        return [ConversationStarted(was_reset=payload.get("source") in ("compact", "clear"))]
    if name == "UserPromptSubmit":
        # A subagent's brief is not the user's words, and begins no turn.
        prompt = PromptSubmitted(text_of(payload.get("prompt")), turn=str(payload.get("turn_id") or ""))
        return [] if payload.get("agent_id") else [prompt]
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
    fields: Payload = {}
    if reply.context:
        fields["additionalContext"] = reply.context
    if tool_output:
        fields["updatedToolOutput"] = tool_output
    if not fields:
        return for_user
    return {"hookSpecificOutput": {"hookEventName": payload["hook_event_name"], **fields}} | for_user
