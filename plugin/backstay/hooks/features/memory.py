"""Capture and recall in Claude Code and Codex."""

from typing import TYPE_CHECKING

from ..event import Event, Reply

if TYPE_CHECKING:
    from ...memory.conversation import Conversation


def _conversation(event: Event) -> "Conversation":
    from ...memory.conversation import Conversation

    return Conversation(event.client, event.host, event.session_id)


def session_start(event: Event) -> Reply:
    conversation = _conversation(event)
    if event.payload.get("source") in ("compact", "clear"):
        conversation.compacted()
    return Reply(context=conversation.opening())


def user_prompt_submit(event: Event) -> Reply:
    from ...memory.transcripts import text_of

    conversation, prompt = _conversation(event), text_of(event.payload.get("prompt"))
    conversation.capture([{"role": "user", "content": prompt}])
    return Reply(context=conversation.about(prompt))


def stop(event: Event) -> None:
    from ...memory.transcripts import read_transcript, text_of

    if "last_assistant_message" in event.payload:
        said = [{"role": "assistant", "content": text_of(event.payload["last_assistant_message"])}]
    else:
        said = read_transcript(event.payload.get("transcript_path"))[-1:]
    _conversation(event).capture(said)


def pre_compact(event: Event) -> None:
    """The transcript also has what the assistant said between its tool calls."""
    from ...memory.transcripts import read_transcript

    conversation = _conversation(event)
    conversation.capture(read_transcript(event.payload.get("transcript_path")))
    conversation.compacted()
