"""What a module in `dialects/` provides: one host's hooks, turned into events and back."""

from collections.abc import Mapping, Sequence

from ..core.events import Event, PromptSubmitted, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Protocol

Payload = dict[str, "Any"]

# Some hosts hand an objection to the agent as a new prompt, and fire the prompt's hook for it.
_OUR_PROMPT = "[Backstay] "


class Hook:
    """A hook that `connect` installs."""

    def __init__(self, seconds: int, *, tools: str = "") -> None:
        # After this, features still at work are abandoned.
        self.seconds = seconds
        # The host's pattern for the tools that fire it.
        self.tools = tools


class Heard:
    """What one payload says."""

    def __init__(self, events: Sequence[Event], seconds: float, session_id: str, cwd: str, agent: str = "") -> None:
        self.events = events
        self.seconds = seconds
        self.session_id = session_id
        # Empty for the hook's own folder.
        self.cwd = cwd
        self.agent = agent


def known_event(payload: Payload, key: str, hooks: Mapping[str, Hook]) -> str:
    if (name := payload.get(key)) not in hooks:
        raise ValueError(f"`{key}` is {name!r}, and must be one of {', '.join(hooks)}")
    return str(name)


def as_prompt(objection: str) -> str:
    return _OUR_PROMPT + objection if objection else ""


def prompt_events(prompt: str, **details: "Any") -> list[Event]:
    """Our own objection is not the user's words, and the turn goes on with the baseline that it had."""
    return [] if prompt.startswith(_OUR_PROMPT) else [PromptSubmitted(prompt, **details)]


if TYPE_CHECKING:

    class Dialect(Protocol):
        @property
        def HOOKS(self) -> Mapping[str, Hook]:
            """By the host's name for each."""

        def read(self, payload: Payload) -> Heard:
            """Raises ValueError, naming the cause, for a payload that it does not know."""

        def write(self, payload: Payload, reply: Reply) -> Payload:
            """The answer to that payload; empty if there is nothing to say."""
