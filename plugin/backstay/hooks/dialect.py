"""What a module in `dialects/` provides: one host's hooks, turned into events and back."""

from collections.abc import Mapping, Sequence

from ..core.events import Event, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Protocol

Payload = dict[str, "Any"]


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


if TYPE_CHECKING:

    class Dialect(Protocol):
        @property
        def HOOKS(self) -> Mapping[str, Hook]:
            """By the host's name for each."""

        def read(self, payload: Payload) -> Heard:
            """Raises ValueError, naming the cause, for a payload that it does not know."""

        def write(self, payload: Payload, reply: Reply) -> Payload:
            """The answer to that payload; empty if there is nothing to say."""
