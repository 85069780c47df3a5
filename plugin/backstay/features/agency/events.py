"""Tells the model of its team as a conversation starts."""

from ...core.events import Conversation, ConversationStarted, Reply


def introduce_team(conversation: Conversation, event: ConversationStarted) -> Reply | None:
    from . import team

    return Reply(context=team.summary(conversation.client)) if team.is_in_use() else None
