"""The call being served: who asks, and until when. Every wait in an engine is bounded by it."""

import contextlib
import contextvars
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

from backstay.common.errors import BackstayError, Code


@dataclass(frozen=True)
class Call:
    user: str
    request_id: str
    # On the monotonic clock.
    deadline: float
    # The bytes that the caller may keep in each store; 0 means any number.
    quota: int = 0

    def remaining(self) -> float:
        return max(0.0, self.deadline - time.monotonic())


@dataclass(frozen=True)
class Tree:
    """The code that a call is about; see workspace.proto."""

    workspace: str
    label: str
    snapshot: str
    dependencies: str
    baseline: str
    folder: str
    withheld: str


_BACKGROUND_SECONDS = 3600
_current: contextvars.ContextVar[Call] = contextvars.ContextVar("call")


def current() -> Call:
    """Work that no call waits for, such as an index that outlives its caller, has a long deadline of its own."""
    return _current.get(None) or Call("", "", time.monotonic() + _BACKGROUND_SECONDS)


def detached() -> Call:
    """For work that goes on, for the same user, when the current call has ended."""
    return replace(current(), deadline=time.monotonic() + _BACKGROUND_SECONDS)


@contextlib.contextmanager
def serving(call: Call) -> Iterator[None]:
    token = _current.set(call)
    try:
        yield
    finally:
        _current.reset(token)


def at_most(seconds: float) -> contextlib.AbstractContextManager[None]:
    """Shorten the deadline for one step."""
    call = current()
    return serving(replace(call, deadline=min(call.deadline, time.monotonic() + seconds)))


@contextlib.contextmanager
def holding(lock: threading.Lock, what: str) -> Iterator[None]:
    if not lock.acquire(timeout=current().remaining()):
        raise BackstayError(Code.DEADLINE_EXCEEDED, f"{what} was busy with other calls until the deadline. Try again.")
    try:
        yield
    finally:
        lock.release()
