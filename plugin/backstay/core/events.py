"""What happens in a conversation, in the same words for every host, and what a feature may answer.

Every hook imports this module. Its classes are plain, as NamedTuple and dataclass compile code for each class.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..common.api import CaptureRequestMessage as Message
    from .caller import Caller


class Conversation:
    """Where an event happened."""

    def __init__(self, host: str, session_id: str, connect: Callable[[], Caller], *, agent: str = "") -> None:
        self.host = host
        # Empty if the host gave none.
        self.session_id = session_id
        # Which of the conversation's subagents it was; empty for the main agent.
        self.agent = agent
        self._connect = connect

    @functools.cached_property
    def client(self) -> Caller:
        """In the agent's folder. It is made on first use, as most events need none and it is slow to import."""
        return self._connect()

    def close(self) -> None:
        if "client" in vars(self):
            self.client.close()


class Event:
    pass


class ConversationStarted(Event):
    """Also when one starts afresh, after it was cleared or compacted. It takes `context`."""

    def __init__(self, *, was_reset: bool = False, prompt: str = "") -> None:
        # The model has lost what it was shown before.
        self.was_reset = was_reset
        # The first prompt, in a host that tells of the start only once it has that.
        self.prompt = prompt


class PromptSubmitted(Event):
    """A turn begins. It takes `context`."""

    def __init__(
        self, prompt: str, *, came_with_start: bool = False, takes_context: bool = True, turn: str = ""
    ) -> None:
        self.prompt = prompt
        self.takes_context = takes_context
        # The host's id for the turn, if it has one. A second prompt with the same id came in the middle of it.
        self.turn = turn
        # ConversationStarted has carried this prompt too.
        self.came_with_start = came_with_start


class FilesEdited(Event):
    """By one of the host's editing tools, or perhaps by a command. It takes `context`."""

    def __init__(self, paths: Sequence[str] = (), *, shown: str = "") -> None:
        # Absolute, or from the agent's folder. Empty after a command, which may have changed any file or none.
        self.paths = paths
        # What the model reads of it anyway, such as the host's own diagnostics.
        self.shown = shown


class FilesRead(Event):
    """By one of the host's reading tools. It takes `context`."""

    def __init__(self, paths: Sequence[str]) -> None:
        # Absolute, or from the agent's folder.
        self.paths = paths


class CommandRan(Event):
    """Any command of the host's terminal, also one whose output cannot be replaced. It takes `context`."""

    def __init__(self, command: str, exit_code: int | None, output: str) -> None:
        self.command = command
        # None if the host did not say.
        self.exit_code = exit_code
        self.output = output


class CommandFinished(Event):
    """In the host's own terminal. It takes `output`."""

    def __init__(self, command: str, exit_code: int, output: str, *, file: str = "", room: int | None = None) -> None:
        self.command = command
        self.exit_code = exit_code
        self.output = output
        # Where the whole output is, if the host has cut it.
        self.file = file
        # The most characters that the host would show of another output.
        self.room = room


class TurnEnding(Event):
    """The agent is about to hand back. It takes `objection` and `notice`."""

    def __init__(self, *, is_repeat: bool = False) -> None:
        # A hook, ours or another's, has already kept this turn going.
        self.is_repeat = is_repeat


class ChangeChecked(Event):
    """A feature has judged what the turn changed. No host sends this; it comes in a reply's `events`."""

    def __init__(self, verdict: str, files: Sequence[str], definitions: Sequence[str]) -> None:
        # The verdict, and the first problem or the reason.
        self.verdict = verdict
        self.files = files
        self.definitions = definitions


class AgentAnswered(Event):
    def __init__(self, messages: Sequence[Message]) -> None:
        self.messages = messages


class Compacting(Event):
    """The host is about to replace the conversation with a summary."""

    def __init__(self, messages: Sequence[Message]) -> None:
        self.messages = messages


class ConversationEnded(Event):
    pass


class Reply:
    """There is no field for a permission: a hook never approves anything."""

    def __init__(
        self,
        *,
        context: str = "",
        objection: str = "",
        output: str = "",
        notice: str = "",
        events: Sequence[Event] = (),
    ) -> None:
        # Added to what the model reads.
        self.context = context
        # Why the agent should go on.
        self.objection = objection
        # What the model sees in place of a command's output.
        self.output = output
        # For the user, not the model.
        self.notice = notice
        # For other features, which hear of them once all have replied.
        self.events = events

    @classmethod
    def joint(cls, replies: Sequence[Reply]) -> Reply:
        return cls(
            context="\n\n".join(reply.context for reply in replies if reply.context),
            objection="\n\n".join(reply.objection for reply in replies if reply.objection),
            output=next((reply.output for reply in replies if reply.output), ""),
            notice="\n".join(reply.notice for reply in replies if reply.notice),
        )
