"""Turns a hook's payload into events, and the features' joint reply into the host's answer."""

import gc
import json
from collections.abc import Callable

from ..core.events import Conversation, ConversationStarted
from ..features.listeners import answer
from .dialects import dialect_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..core.caller import Caller


class Hearing:
    """One run of a hook, in its own process or in the resident client."""

    def __init__(self, host: str, payload: bytes, connect: "Callable[[str], Caller]") -> None:
        """`connect` is given the agent's folder, which is empty if the host named none."""
        self._dialect, self._payload = dialect_of(host), json.loads(payload.decode(errors="replace"))
        self._heard = heard = self._dialect.read(self._payload)
        self.events = heard.events
        self.conversation = Conversation(host, heard.session_id, lambda: connect(heard.cwd), agent=heard.agent)

    def answer(self) -> tuple[bytes, bytes]:
        """What to print on stdout, and on stderr."""
        complaints: list[str] = []

        def complain(listener: str, error: Exception) -> None:
            complaints.append(f"backstay: {listener} did nothing: {type(error).__name__}: {error}\n")

        reply = answer(self.conversation, self.events, self._heard.seconds, complain)
        response = self._dialect.write(self._payload, reply)
        return f"{json.dumps(response)}\n".encode() if response else b"", "".join(complaints).encode(errors="replace")


def answer_here(host: str, payload: bytes, *, starts_resident: bool) -> tuple[bytes, bytes]:
    gc.disable()  # The process is over before memory could matter, and collecting slows imports.

    def connect(folder: str) -> "Caller":
        from ..quiet import QuietClient

        return QuietClient(folder)

    hearing = Hearing(host, payload, connect)
    # Later on, the first call about the tree starts it.
    if starts_resident and any(isinstance(event, ConversationStarted) for event in hearing.events):
        from ..core.forwarding import start

        start(hearing.conversation.client.transport.locator)
    return hearing.answer()
