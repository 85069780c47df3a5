"""`backstay-hook HOST`: turns the payload on stdin into events, and prints the features' joint reply.

Whatever goes wrong, it exits with 0 and the host carries on as if there were no hook.
"""

import gc
import json
import os
import sys

from ..core.events import Conversation
from ..features.listeners import answer
from .dialect import Payload
from .dialects import dialect_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..core.caller import Caller


def main() -> None:
    gc.disable()  # The process is over before memory could matter, and collecting slows imports.
    try:
        payload = json.loads(sys.stdin.buffer.read().decode(errors="replace"))
        if response := _respond("".join(sys.argv[1:2]), payload):
            print(json.dumps(response), flush=True)
    except Exception as error:
        _complain("the hook", error)
    # Neither an abandoned feature nor the interpreter's own clean-up may hold the agent up.
    os._exit(0)


def _respond(host: str, payload: Payload) -> Payload:
    dialect = dialect_of(host)
    heard = dialect.read(payload)

    def connect() -> "Caller":
        from ..quiet import QuietClient

        return QuietClient(heard.cwd)

    reply = answer(Conversation(host, heard.session_id, connect), heard.events, heard.seconds, _complain)
    return dialect.write(payload, reply)


def _complain(who: str, error: Exception) -> None:
    """Hosts show a hook's stderr only in their debug views."""
    print(f"backstay: {who} did nothing: {type(error).__name__}: {error}", file=sys.stderr, flush=True)
