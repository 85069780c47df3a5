"""Keeps writers apart, ours and Hermes's."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from backstay.common.errors import BackstayError, Code

if TYPE_CHECKING:
    from filelock import BaseFileLock

_WAIT_SECONDS = 15
_POLL_SECONDS = 0.01


def try_lock(path: Path, seconds: float = 0) -> "BaseFileLock | None":
    """The lock, unless another holds it for that long. It is an `flock`, as Hermes takes."""
    import filelock

    # Hermes opens the file and then waits on it. Were it deleted, the two would lock different files.
    lock = filelock.FileLock(path, thread_local=False, preserve_lock_file=True)
    try:
        lock.acquire(seconds, _POLL_SECONDS)
    except filelock.Timeout:
        return None
    return lock


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    if not (lock := try_lock(path, _WAIT_SECONDS)):
        raise BackstayError(Code.CONFLICT, f"Another program holds {path}; nothing was changed. Try again.")
    try:
        yield
    finally:
        lock.release()
