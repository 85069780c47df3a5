"""Hermes's dialect: its hooks as events, and the features' reply as each hook's result."""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ..common.catalog import Json
from ..common.hermes import HERMES_SUMMARIES
from ..core.events import (
    AgentAnswered,
    CommandFinished,
    CommandRan,
    Conversation,
    ConversationEnded,
    ConversationStarted,
    Event,
    FilesEdited,
    FilesRead,
    PromptSubmitted,
    Reply,
    TurnEnding,
)
from ..core.messages import paths_in_patch, text_of
from .agent import working_folder
from .guard import log_once
from .sessions import session

if TYPE_CHECKING:
    from ..core.caller import Caller

_EDITORS = ("write_file", "patch")
_SECONDS = 5
# Newer versions of Hermes abandon a hook after 30 s.
_LONG_SECONDS = 28


def _conversation(session_id: str | None, task_id: str | None) -> Conversation:
    # Asked now, as Hermes may keep it in the context of this thread.
    folder = working_folder(task_id)

    def connect() -> "Caller":
        from ..quiet import QuietClient

        return QuietClient(folder)

    return Conversation("hermes", session_id or "", connect)


def _tell(hook: str, conversation: Conversation, *events: Event, seconds: float = _SECONDS) -> Reply:
    from ..features.listeners import answer

    try:
        return answer(conversation, events, seconds, lambda listener, error: log_once(f"{hook} ({listener})", error))
    finally:
        conversation.close()


def before_turn(
    session_id: str | None = None,
    task_id: str | None = None,
    user_message: object = "",
    conversation_history: list[Json] | None = None,
    is_first_turn: bool = False,
    **_: Any,
) -> Json | None:
    """Hermes takes no context as a conversation starts, so the start is told with its first prompt."""
    conversation, prompt = _conversation(session_id, task_id), text_of(user_message)
    was_compacted = _has_new_summary(conversation, conversation_history or [])
    starts = is_first_turn or was_compacted
    events: list[Event] = [ConversationStarted(was_reset=was_compacted, prompt=prompt)] if starts else []
    reply = _tell("pre_llm_call", conversation, *events, PromptSubmitted(prompt, came_with_start=starts))
    return {"context": reply.context} if reply.context else None


def _has_new_summary(conversation: Conversation, history: list[Json]) -> bool:
    """Hermes has no hook for compaction, but leaves its summary in the conversation."""
    texts = (text_of(message.get("content")) for message in reversed(history))
    if not (summary := next((text for text in texts if text.startswith(HERMES_SUMMARIES)), "")):
        return False
    from ..common.snapshots import content_hash
    from ..core.notes import Notes

    notes, seen = Notes("hermes", conversation), {"summary": content_hash(summary.encode(errors="replace"))}
    if notes.load() == seen:
        return False
    notes.forget_old()
    notes.save(seen)
    return True


def _around_tool(tool_name: str, args: Json, next_call: Callable[[Json], Any], **ids: Any) -> Any:
    result = next_call(args)
    if tool_name not in ("terminal", "execute_code", "read_file", *_EDITORS):
        return result
    try:
        finished = dict(json.loads(result))
    except (ValueError, TypeError):
        return result
    conversation = _conversation(ids.get("session_id"), ids.get("task_id"))
    reply = _tell("tool_execution", conversation, *_events_of(tool_name, args, finished), seconds=_LONG_SECONDS)
    added = {name: text for name, text in (("output", reply.output), ("backstay", reply.context)) if text}
    return json.dumps(finished | added, ensure_ascii=False) if added else result


def _events_of(tool_name: str, args: Json, finished: Json) -> list[Event]:
    if tool_name in _EDITORS:
        paths = [args["path"]] if args.get("path") else paths_in_patch(args.get("patch") or "")
        return [] if finished.get("error") else [FilesEdited(paths, shown=str(finished.get("lsp_diagnostics", "")))]
    if tool_name == "read_file":
        return [] if finished.get("error") else [FilesRead([args["path"]])]
    output = finished.get("output")
    # A refusal, or the start of a background process, lacks one of these.
    if tool_name == "terminal" and isinstance(output, str) and "exit_code" in finished:
        ended = args["command"], finished["exit_code"], output
        ran = [] if args.get("background") or finished.get("error") else [CommandRan(*ended)]
        return [CommandFinished(*ended), *ran, FilesEdited(shown=output)]
    return [FilesEdited()]


def _after_command(command: str = "", output: str = "", returncode: int = 0, **_: Any) -> str | None:
    event = CommandFinished(command, returncode, output)
    return _tell("transform_terminal_output", _conversation(None, None), event, seconds=_LONG_SECONDS).output or None


def _before_handing_back(session_id: str = "", **_: Any) -> Json | None:
    reply = _tell("pre_verify", _conversation(session_id, None), TurnEnding(), seconds=_LONG_SECONDS)
    if reply.notice:
        session(session_id).notice = reply.notice
    return {"action": "continue", "message": reply.objection} if reply.objection else None


def _with_notice(response_text: str = "", session_id: str = "", **_: Any) -> str | None:
    """The answer is the only thing that Hermes shows a user in all of its interfaces."""
    state = session(session_id)
    notice, state.notice = state.notice, ""
    return f"{response_text}\n\n[{notice}]" if notice else None


def _after_turn(
    session_id: str | None = None,
    task_id: str | None = None,
    assistant_response: object = "",
    conversation_history: list[Json] | None = None,
    **_: Any,
) -> None:
    """Takes all that the assistant said in the turn, so that nothing is left to save before a compaction."""
    history = conversation_history or []
    start = max((number for number, message in enumerate(history) if message.get("role") == "user"), default=0)
    said = [text_of(message.get("content")) for message in history[start:] if message.get("role") == "assistant"]
    texts = [text for text in [*said, text_of(assistant_response)] if not text.startswith(HERMES_SUMMARIES)]
    event = AgentAnswered([{"role": "assistant", "content": text} for text in dict.fromkeys(texts)])
    _tell("post_llm_call", _conversation(session_id, task_id), event)


def _at_end(session_id: str | None = None, **_: Any) -> None:
    _tell("on_session_finalize", _conversation(session_id, None), ConversationEnded())


ANSWERS: dict[str, Callable[..., object]] = {
    "pre_llm_call": before_turn,
    "tool_execution": _around_tool,
    "transform_terminal_output": _after_command,
    "pre_verify": _before_handing_back,
    "transform_llm_output": _with_notice,
    "post_llm_call": _after_turn,
    "on_session_finalize": _at_end,
}
