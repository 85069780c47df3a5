"""Capture and recall in each turn, the auxiliary model for `recall`, and `/tdai`, `/vault` and `/cross-memory`."""

from typing import TYPE_CHECKING, Any

from ...common.catalog import Json
from ..agent import Agent, working_folder
from ..commands import Command, Verb, add_commands

if TYPE_CHECKING:
    from ...memory.conversation import Conversation

_TDAI = Command(
    "Memory",
    {
        "status": Verb("tdai_status"),
        "recall": Verb("tdai_recall", "query"),
        "search": Verb("tdai_search", "query"),
        "conversations": Verb("tdai_conversations", "query"),
        "capture": Verb("tdai_capture", "messages"),
        "remember": Verb("remember", "content", {"source": "user"}),
        "rule": Verb("remember", "content", {"kind": "rule", "scope": "project", "source": "user"}),
        "list": Verb("memory_list", "kind"),
        "show": Verb("memory_show", "id"),
        "forget": Verb("hermes_codex_forget", "id"),
        "scenarios": Verb("tdai_scenarios"),
        "read-scenario": Verb("tdai_read_scenario", "path"),
        "core": Verb("tdai_core"),
        "write-core": Verb("tdai_write_core", "content"),
    },
)
COMMANDS = {
    "tdai": _TDAI,
    "memory-tdai": _TDAI,
    "vault": Command(
        "Your notes",
        {
            "status": Verb("vault_status"),
            "search": Verb("vault_search", "query"),
            "get": Verb("vault_get", "title"),
            "multi-get": Verb("vault_multi_get", "titles"),
            "standup": Verb("vault_standup"),
            "reindex": Verb("vault_reindex"),
        },
    ),
    "cross-memory": Command(
        "The memory files of Hermes and Claude Code",
        {
            "status": Verb("cross_memory_status"),
            "search": Verb("cross_memory_search", "query"),
            "list": Verb("cross_memory_claude_list"),
            "sync": Verb("cross_memory_sync", arguments={"dry_run": True}),
            "sync-now": Verb("cross_memory_sync", arguments={"confirm": True}),
        },
    ),
}


def _conversation(session_id: str | None, task_id: str | None) -> "Conversation":
    from ...hooks.client import HookClient
    from ...memory.conversation import Conversation

    return Conversation(HookClient(working_folder(task_id)), "hermes", session_id or "")


def before_turn(
    session_id: str | None = None,
    task_id: str | None = None,
    user_message: object = "",
    conversation_history: list[Json] | None = None,
    is_first_turn: bool = False,
    **_: Any,
) -> Json | None:
    from ...memory.transcripts import HERMES_SUMMARIES, text_of

    conversation, prompt = _conversation(session_id, task_id), text_of(user_message)
    # Hermes has no hook for compaction, but leaves its summary in the conversation.
    texts = (text_of(message.get("content")) for message in reversed(conversation_history or []))
    summary = next((text for text in texts if text.startswith(HERMES_SUMMARIES)), "")
    is_new = (bool(summary) and conversation.compacted(summary)) or is_first_turn
    conversation.capture([{"role": "user", "content": prompt}])
    context = conversation.opening(prompt) if is_new else conversation.about(prompt)
    return {"context": context} if context else None


def after_turn(
    session_id: str | None = None,
    task_id: str | None = None,
    assistant_response: object = "",
    conversation_history: list[Json] | None = None,
    **_: Any,
) -> None:
    """Takes all that the assistant said in the turn, so that nothing is left to save before a compaction."""
    from ...memory.transcripts import HERMES_SUMMARIES, text_of

    history = conversation_history or []
    start = max((number for number, message in enumerate(history) if message.get("role") == "user"), default=0)
    said = [text_of(message.get("content")) for message in history[start:] if message.get("role") == "assistant"]
    texts = [text for text in [*said, text_of(assistant_response)] if not text.startswith(HERMES_SUMMARIES)]
    _conversation(session_id, task_id).capture({"role": "assistant", "content": text} for text in dict.fromkeys(texts))


def register(ctx: Any, agent: Agent) -> None:
    add_commands(ctx, agent, COMMANDS)
    ctx.register_hook("pre_llm_call", before_turn)
    ctx.register_hook("post_llm_call", after_turn)
    if hasattr(ctx, "register_auxiliary_task"):
        ctx.register_auxiliary_task("recall", display_name="Recall", description="Searches earlier conversations")
