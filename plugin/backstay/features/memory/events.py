"""Capture and recall in every host."""

from ...core.events import AgentAnswered, Compacting, Conversation, ConversationStarted, PromptSubmitted, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .conversation import ConversationMemory


def _memory_of(conversation: Conversation) -> "ConversationMemory":
    from .conversation import ConversationMemory

    return ConversationMemory(conversation)


def open_conversation(conversation: Conversation, event: ConversationStarted) -> Reply:
    memory = _memory_of(conversation)
    if event.was_reset:
        memory.forget_what_was_shown()
    return Reply(context=memory.opening(event.prompt))


def capture_and_recall(conversation: Conversation, event: PromptSubmitted) -> Reply | None:
    memory = _memory_of(conversation)
    memory.capture([{"role": "user", "content": event.prompt}])
    # The opening has the first prompt's matches, as the two share one budget.
    return None if event.came_with_start or not event.takes_context else Reply(context=memory.about(event.prompt))


def capture_answer(conversation: Conversation, event: AgentAnswered) -> None:
    _memory_of(conversation).capture(event.messages)


def save_transcript(conversation: Conversation, event: Compacting) -> None:
    """The transcript also has what the assistant said between its tool calls."""
    memory = _memory_of(conversation)
    memory.capture(event.messages)
    memory.forget_what_was_shown()
