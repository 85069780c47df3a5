"""Whether the user lets a project's tests run unasked. It is kept outside the repository, which an agent can edit."""

import contextlib
import os
from pathlib import Path

from ....common.files import write_atomically
from ....common.snapshots import content_hash
from ....sync import git
from .table import IN_REPOSITORY


class Consent:
    """A repository's worktrees share it."""

    def __init__(self, home: Path, root: Path) -> None:
        self._root = root
        self._file = home / "allowed-tests" / content_hash(os.fsencode(git.shared_folder(root)))[:24]

    def give(self) -> None:
        write_atomically(self._file, self._hash_of_rows())

    def withdraw(self) -> None:
        self._file.unlink(missing_ok=True)

    def was_given(self) -> bool:
        return self._file.exists()

    def holds(self) -> bool:
        """Whether it was given, and the repository's runners.toml is still as it was then."""
        with contextlib.suppress(OSError):
            return self._file.read_bytes() == self._hash_of_rows()
        return False

    def _hash_of_rows(self) -> bytes:
        file = self._root / IN_REPOSITORY
        rows = file.read_bytes() if file.exists() else b""
        return content_hash(rows).encode()
