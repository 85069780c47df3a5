"""Reading and writing files that a host and its user write too."""

import contextlib
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from .errors import BackstayError, Code
from .files import decode, text_of, write_atomically

_LOCK_SECONDS = 15
_POLL_SECONDS = 0.01


def read(path: Path) -> str:
    try:
        return text_of(path.read_bytes())
    except FileNotFoundError:
        return ""


def write(path: Path, text: str) -> None:
    """All or nothing. A link stays a link, and a file keeps its mode and its line endings."""
    path, mode = path.resolve(), 0o600
    if path.exists():
        mode = path.stat().st_mode & 0o777
        text = text.replace("\n", "\r\n") if "\r\n" in decode(path.read_bytes()) else text
    write_atomically(path, text.encode(), mode)


def _try_lock(file: IO[bytes]) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(0)
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """The same kind of lock that Hermes takes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    deadline = time.monotonic() + _LOCK_SECONDS
    with path.open("ab") as file:
        while not _try_lock(file):
            if time.monotonic() > deadline:
                raise BackstayError(Code.CONFLICT, f"Another program holds {path}; nothing was changed. Try again.")
            time.sleep(_POLL_SECONDS)
        yield
