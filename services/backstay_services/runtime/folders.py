"""Working folders that belong to one process, and are cleared after it dies."""

import contextlib
import fcntl
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from .settings import cache_folder

_SETTLE_SECONDS = 60


def own_folder(parent: Path) -> tuple[Path, int]:
    """A new folder, which is spared by `clear_abandoned` for as long as the descriptor is open."""
    parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    folder = Path(tempfile.mkdtemp(dir=parent.resolve(), prefix=""))
    descriptor = os.open(folder, os.O_RDONLY)
    # The lock is on the folder itself, which filelock cannot do, so that it leaves no file behind.
    fcntl.flock(descriptor, fcntl.LOCK_EX)
    return folder, descriptor


def clear_abandoned(parent: Path) -> None:
    """Delete the folders of processes that died. Replicas may share a disk."""
    for folder in parent.glob("*"):
        with contextlib.suppress(OSError), contextlib.ExitStack() as cleanup:
            cleanup.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
            # A new one may not be locked yet.
            if any(folder.iterdir()) or time.time() - folder.stat().st_mtime > _SETTLE_SECONDS:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                shutil.rmtree(folder)


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """On the data disk, as /tmp may be in memory."""
    clear_abandoned(cache_folder("scratch"))
    folder, descriptor = own_folder(cache_folder("scratch"))
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        os.close(descriptor)
