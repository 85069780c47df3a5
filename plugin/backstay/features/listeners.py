"""Which features answer each event, and the one function through which every host asks them."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Sequence

from ..core.events import (
    AgentAnswered,
    ChangeChecked,
    CommandFinished,
    CommandRan,
    Compacting,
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
from .agency import events as agency
from .chains import events as chains
from .code import events as code
from .memory import events as memory
from .omni import events as omni

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Listener = Callable[[Conversation, Any], Reply | None]

# Every hook imports all of these modules, so each imports the rest of its feature only when it has work to do.
LISTENERS: dict[type[Event], Sequence[Listener]] = {
    ConversationStarted: [agency.introduce_team, memory.open_conversation],
    PromptSubmitted: [code.pin_tree, memory.capture_and_recall],
    FilesEdited: [code.check_edit, memory.note_edit, memory.recall_notes],
    FilesRead: [memory.recall_notes],
    CommandRan: [memory.note_command, memory.recall_fix],
    CommandFinished: [omni.distil],
    TurnEnding: [code.check_turn],
    ChangeChecked: [memory.note_verdict],
    AgentAnswered: [memory.capture_answer],
    Compacting: [memory.save_transcript],
    ConversationEnded: [chains.end_fibers],
}


def answer(
    conversation: Conversation, events: Sequence[Event], seconds: float, on_failure: Callable[[str, Exception], object]
) -> Reply:
    """Ask all the listeners at once. One that fails or is late is left out, so that it cannot hold the agent up."""
    deadline = time.monotonic() + seconds
    calls = [(listener, event) for event in events for listener in LISTENERS[type(event)]]
    replies: list[Reply | None] = [None for _ in calls]

    def ask(number: int, listener: Listener, event: Event) -> None:
        try:
            replies[number] = listener(conversation, event)
        except Exception as error:
            on_failure(listener.__name__, error)

    threads = [threading.Thread(target=ask, args=(number, *call), daemon=True) for number, call in enumerate(calls)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(deadline - time.monotonic())
    if further := [event for reply in replies if reply for event in reply.events]:
        answer(conversation, further, deadline - time.monotonic(), on_failure)
    return Reply.joint([reply for reply in replies if reply])
