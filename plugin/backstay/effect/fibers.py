"""Fibers are threads that can be interrupted, and a scope outlives none of its own.

Python cannot stop a thread, so a fiber ends at its next `checkpoint`. Every wait here is one.
"""

import contextlib
import contextvars
import math
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any, Generic, NamedTuple, Self, TypeVar

from .errors import Defect, Interrupted, TaggedError, Timeout

T = TypeVar("T")
Work = Callable[[], None]
_POLL_SECONDS = 0.05


class _Embedding(NamedTuple):
    carry: Callable[[Work], Work] = lambda work: work
    is_interrupted: Callable[[], bool] = lambda: False


_STANDALONE = _Embedding()
_embedding = contextvars.ContextVar("embedding", default=_STANDALONE)
_current: contextvars.ContextVar["Fiber[Any] | None"] = contextvars.ContextVar("fiber", default=None)


@contextlib.contextmanager
def embedded(carry: Callable[[Work], Work], is_interrupted: Callable[[], bool]) -> Iterator[None]:
    """Run inside a program whose threads need its own state (`carry` wraps each), and that may cancel the caller."""
    token = _embedding.set(_Embedding(carry, is_interrupted))
    try:
        yield
    finally:
        _embedding.reset(token)


def checkpoint() -> None:
    """Raise Interrupted if the caller has been cancelled."""
    fiber = _current.get()
    if fiber.is_interrupted if fiber else _embedding.get().is_interrupted():
        raise Interrupted("Cancelled.")


def _wait(event: threading.Event, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not event.is_set():
        checkpoint()
        if (left := deadline - time.monotonic()) <= 0:
            return False
        event.wait(min(left, _POLL_SECONDS))
    return True


def sleep(seconds: float) -> None:
    _wait(threading.Event(), seconds)


def on_interrupt(stop: Callable[[], object]) -> contextlib.AbstractContextManager[None]:
    """Within this block, interrupting the fiber calls `stop`, from another thread. It must make the block end."""
    fiber = _current.get()
    return fiber.stopped_by(stop) if fiber else contextlib.nullcontext()


def detached(work: Callable[[], T]) -> T:
    """Run what has no way to be stopped. An interrupted caller leaves it behind, on a thread of its own."""
    return Fiber(work).join() if _current.get() else work()


class Fiber(Generic[T]):
    def __init__(self, work: Callable[[], T]) -> None:
        self.is_interrupted = False
        self.error: TaggedError | None = None
        self._value: T
        self._done = threading.Event()
        self._lock = threading.Lock()
        self._stops: list[Callable[[], object]] = []
        target = _embedding.get().carry(lambda: self._run(work))
        threading.Thread(target=contextvars.copy_context().run, args=(target,), daemon=True).start()

    def _run(self, work: Callable[[], T]) -> None:
        _current.set(self)
        try:
            self._value = work()
        except TaggedError as error:
            self.error = error
        except BaseException as exception:
            self.error = Defect.of(exception)
        finally:
            self._done.set()

    @property
    def status(self) -> str:
        if not self._done.is_set():
            return "running"
        if not self.error:
            return "succeeded"
        return "cancelled" if isinstance(self.error, Interrupted) else "failed"

    def wait(self, seconds: float = math.inf) -> bool:
        """Tell whether it has ended in that time."""
        return _wait(self._done, seconds)

    def join(self, seconds: float = math.inf) -> T:
        """Return its value or raise its error. After a Timeout it is still running."""
        if not self.wait(seconds):
            raise Timeout(f"Still running after {seconds:g} s.", seconds=seconds)
        if self.error:
            raise self.error
        return self._value

    def interrupt(self) -> None:
        with self._lock:
            self.is_interrupted = True
            for stop in self._stops:
                # What it stops may have ended just now.
                with contextlib.suppress(OSError):
                    stop()

    @contextlib.contextmanager
    def stopped_by(self, stop: Callable[[], object]) -> Iterator[None]:
        with self._lock:
            self._stops.append(stop)
            if self.is_interrupted:
                stop()
        try:
            yield
        finally:
            with self._lock:
                self._stops.remove(stop)


def cancel(fibers: list[Fiber[Any]]) -> None:
    """Interrupt them and wait for their end, even if the caller is interrupted itself."""
    for fiber in fibers:
        fiber.interrupt()
    for fiber in fibers:
        fiber._done.wait()


class Scope:
    """Leaving it cancels the fibers that still run, and waits for them."""

    def __init__(self) -> None:
        self._fibers: list[Fiber[Any]] = []
        self._is_closed = False
        self._lock = threading.Lock()

    def fork(self, effect: Callable[[], T]) -> Fiber[T]:
        with self._lock:
            if self._is_closed:
                raise Interrupted("The scope is closed.")
            fiber = Fiber(effect)
            self._fibers = [*(other for other in self._fibers if other.status == "running"), fiber]
            return fiber

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        cancel(self._fibers)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
