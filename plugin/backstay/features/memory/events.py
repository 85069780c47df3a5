"""Capture and recall in every host."""

from ...core.events import (
    AgentAnswered,
    ChangeChecked,
    CommandRan,
    Compacting,
    Conversation,
    ConversationStarted,
    FilesEdited,
    FilesRead,
    PromptSubmitted,
    Reply,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .conversation import ConversationMemory
    from .reminders import Reminders
    from .work import Work


def _memory_of(conversation: Conversation) -> "ConversationMemory":
    from .conversation import ConversationMemory

    return ConversationMemory(conversation)


def _work_of(conversation: Conversation) -> "Work | None":
    from .work import Work

    return work if (work := Work(conversation)).is_kept else None


def _reminders_of(conversation: Conversation) -> "Reminders":
    from .reminders import Reminders

    return Reminders(conversation)


def open_conversation(conversation: Conversation, event: ConversationStarted) -> Reply:
    memory = _memory_of(conversation)
    if work := _work_of(conversation):
        work.send_unfinished()
    if event.was_reset:
        memory.forget_what_was_shown()
    return Reply(context=memory.opening(event.prompt))


def capture_and_recall(conversation: Conversation, event: PromptSubmitted) -> Reply | None:
    memory = _memory_of(conversation)
    if work := _work_of(conversation):
        work.begin_turn()
    memory.capture([{"role": "user", "content": event.prompt}])
    # The opening has the first prompt's matches, as the two share one budget.
    return None if event.came_with_start or not event.takes_context else Reply(context=memory.about(event.prompt))


def capture_answer(conversation: Conversation, event: AgentAnswered) -> None:
    _memory_of(conversation).capture(event.messages)
    if work := _work_of(conversation):
        work.send()


def save_transcript(conversation: Conversation, event: Compacting) -> None:
    """The transcript also has what the assistant said between its tool calls."""
    memory = _memory_of(conversation)
    memory.capture(event.messages)
    if work := _work_of(conversation):
        work.send()
    memory.forget_what_was_shown()


def note_edit(conversation: Conversation, event: FilesEdited) -> None:
    if event.paths and (work := _work_of(conversation)):
        work.edited(event.paths)


def note_command(conversation: Conversation, event: CommandRan) -> None:
    from .outcomes import outcome_of

    if (outcome := outcome_of(event)).command.steps and (work := _work_of(conversation)):
        work.ran(outcome)


def note_verdict(conversation: Conversation, event: ChangeChecked) -> None:
    if work := _work_of(conversation):
        work.checked(event)
        work.send()


def recall_notes(conversation: Conversation, event: FilesRead | FilesEdited) -> Reply | None:
    return Reply(context=_reminders_of(conversation).of_files(event.paths)) if event.paths else None


def recall_fix(conversation: Conversation, event: CommandRan) -> Reply | None:
    """Some agents read files only through the shell, so that brings their notes."""
    from .outcomes import outcome_of

    if cues := (outcome := outcome_of(event)).failure.cues:
        return Reply(context=_reminders_of(conversation).of_failure(cues))
    return recall_notes(conversation, FilesRead(outcome.command.files_read))
