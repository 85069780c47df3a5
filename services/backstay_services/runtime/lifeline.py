"""Ends a supervised process, and all that it started, when its supervisor is gone."""

import os
import signal
import threading

VARIABLE = "BACKSTAY_LIFELINE"


def watch() -> None:
    """The supervisor holds the other end of a pipe, which closes however it dies."""
    if descriptor := os.environ.pop(VARIABLE, ""):
        os.set_inheritable(int(descriptor), False)
        threading.Thread(target=_end_with, args=(int(descriptor),), daemon=True).start()


def _end_with(descriptor: int) -> None:
    os.read(descriptor, 1)
    os.killpg(0, signal.SIGKILL)
