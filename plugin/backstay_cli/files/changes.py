"""Changes to the user's files, which can be shown before they are made."""

import os
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from backstay import BackstayError
from backstay.common.environment import home
from backstay.common.errors import Code
from backstay.common.files import write_atomically
from backstay.common.snapshots import content_hash

# Of each settings file.
_COPIES_KEPT = 10


@dataclass(frozen=True)
class FileChange:
    path: Path
    content: bytes
    verb = "write"

    def is_needed(self) -> bool:
        return self.content != content_of(self.path)

    def apply(self) -> None:
        # Settings are often links into a repository of dotfiles.
        target = self.path.resolve()
        write_atomically(target, self.content, target.stat().st_mode & 0o777 if target.exists() else 0o600)


@dataclass(frozen=True)
class OwnFile:
    """A file that is wholly ours. With no content, it is removed."""

    path: Path
    content: bytes
    mode: int = 0o644

    @property
    def verb(self) -> str:
        return "install" if self.content else "remove"

    def is_needed(self) -> bool:
        return self.content != content_of(self.path)

    def apply(self) -> None:
        if self.content:
            write_atomically(self.path, self.content, self.mode)
        else:
            self.path.unlink()


@dataclass(frozen=True)
class FolderChange:
    """A folder that is wholly ours. With no files, it is removed."""

    path: Path
    files: Mapping[str, bytes]

    @property
    def verb(self) -> str:
        return "install" if self.files else "remove"

    def is_needed(self) -> bool:
        return read_folder(self.path) != self.files

    def apply(self) -> None:
        if self.path.is_symlink():
            self.path.unlink()
        elif self.path.exists():
            shutil.rmtree(self.path)
        for name, content in self.files.items():
            write_atomically(self.path / name, content, 0o644)


@dataclass(frozen=True)
class SettingsChange(FileChange):
    """An edit of a file that the user and a host write too. The old file is kept."""

    original: bytes

    def is_needed(self) -> bool:
        return self.content != self.original

    def apply(self) -> None:
        if content_of(self.path) != self.original:
            message = f"Another program has just written {self.path}, so it was left alone. Try again."
            raise BackstayError(Code.CONFLICT, message)
        if self.original:
            self._keep_copy()
        super().apply()

    def _keep_copy(self) -> None:
        place = content_hash(os.fsencode(self.path.absolute()))[:8]
        folder = copies_folder() / f"{self.path.name.lstrip('.')}-{place}"
        write_atomically(folder / f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}{self.path.suffix}", self.original)
        for outdated in sorted(folder.glob("[0-9]*"))[:-_COPIES_KEPT]:
            outdated.unlink(missing_ok=True)


Change = FileChange | OwnFile | FolderChange


def copies_folder() -> Path:
    return home() / "settings-copies"


def about_copies(applied: Iterable[Change]) -> str:
    """A sentence on where the old files are, if any was kept."""
    if any(isinstance(change, SettingsChange) and change.original for change in applied):
        return f"The settings as they were are kept in {copies_folder()}."
    return ""


def content_of(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def apply_all(changes: Iterable[Change], *, dry_run: bool = False) -> list[Change]:
    """Make those changes that are needed, and return them."""
    needed = [change for change in changes if change.is_needed()]
    if not dry_run:
        for change in needed:
            change.apply()
    return needed


def read_folder(folder: Path) -> dict[str, bytes]:
    files = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
