"""A conversation's fibers end with it."""

from ...core.events import Conversation, ConversationEnded


def end_fibers(conversation: Conversation, event: ConversationEnded) -> None:
    from .conversation import end

    end(conversation.session_id)
