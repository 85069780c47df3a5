"""Checks the tree after each edit and when a turn ends, against the tree as the turn began."""

from ...core.events import Conversation, FilesEdited, PromptSubmitted, Reply, TurnEnding


def pin_tree(conversation: Conversation, event: PromptSubmitted) -> None:
    from . import turns

    turns.begin(conversation, event.turn)


def check_edit(conversation: Conversation, event: FilesEdited) -> Reply | None:
    from . import feedback

    return feedback.after_edit(conversation, event)


def check_turn(conversation: Conversation, event: TurnEnding) -> Reply:
    from . import turns

    return turns.end(conversation, is_repeat=event.is_repeat)
