"""Distils what a host's own terminal prints."""

from ...common.distilled import SHORT_CHARS
from ...core.events import CommandFinished, Conversation, Reply


def distil(conversation: Conversation, event: CommandFinished) -> Reply | None:
    if len(output := event.output) < SHORT_CHARS:
        return None
    from . import capture, options, transparent

    if not (chosen := options.load()).enable_transform_terminal_output:
        return None
    if event.file:
        with open(event.file, "rb") as file:
            output = capture.read_output(file, chosen.max_input_chars)
    text = transparent.distilled(
        conversation.client, output, event.command, event.exit_code, conversation.session_id, budget=event.room
    )
    return Reply(output=text) if text else None
