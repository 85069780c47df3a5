"""`backstay-hook HOST`: takes the host's payload on stdin, and prints the features' joint reply.

Whatever goes wrong, it exits with 0 and the host carries on as if there were no hook.
"""

import os
import sys

from ..core import resident

# More than any hook allows itself. The resident keeps to each hook's own limit.
_MOST_SECONDS = 42


def main() -> None:
    try:
        answer, complaints = _answer("".join(sys.argv[1:2]), sys.stdin.buffer.read())
    except Exception as error:
        answer, complaints = b"", f"backstay: the hook did nothing: {type(error).__name__}: {error}\n".encode()
    try:
        # Hosts show a hook's stderr only in their debug views.
        for stream, text in ((sys.stdout, answer), (sys.stderr, complaints)):
            stream.buffer.write(text)
            stream.flush()
    finally:
        # Neither an abandoned feature nor the interpreter's own clean-up may hold the agent up.
        os._exit(0)


def _answer(host: str, payload: bytes) -> tuple[bytes, bytes]:
    is_absent = False
    if resident.is_wanted():
        try:
            request = b"\0".join((host.encode(), os.getcwdb(), payload))
            if (reply := resident.ask(resident.HOOK, request, _MOST_SECONDS)) is not None:
                answer, _, complaints = reply.partition(b"\0")
                return answer, complaints
        except resident.Absent:
            is_absent = True
    from .answering import answer_here

    return answer_here(host, payload, starts_resident=is_absent)
