"""Changes to a host's files, which can be shown before they are made."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import backstay
from backstay import BackstayError
from backstay.common.environment import home
from backstay.common.errors import Code
from backstay.common.files import decode, encoded_like, write_atomically
from backstay.core.endpoint import save_connection, saved_connection

PACKAGE = Path(backstay.__file__).parent


def executable() -> str:
    beside_python = shutil.which("backstay", path=str(Path(sys.executable).parent))
    return os.path.abspath(beside_python or shutil.which(sys.argv[0]) or sys.argv[0])


def record_executable() -> None:
    """A copy of the plugin finds this command through the saved connection."""
    saved = saved_connection(home())
    if not shutil.which(saved.get("executable", "")):
        save_connection(saved | {"executable": executable()})


def bridge_command() -> dict[str, object]:
    """How a host starts the MCP bridge."""
    environment = {"env": {"BACKSTAY_HOME": str(home())}} if os.environ.get("BACKSTAY_HOME") else {}
    return {"command": executable(), "args": ["mcp"], **environment}


@dataclass(frozen=True)
class FileChange:
    path: Path
    content: bytes
    verb = "write"

    def is_needed(self) -> bool:
        return self.content != (self.path.read_bytes() if self.path.exists() else b"")

    def apply(self) -> None:
        # Settings are often links into a repository of dotfiles.
        target = self.path.resolve()
        write_atomically(target, self.content, target.stat().st_mode & 0o777 if target.exists() else 0o600)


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


Change = FileChange | FolderChange


def apply_all(changes: Iterable[Change], *, dry_run: bool = False) -> list[Change]:
    """Make those changes that are needed, and return them."""
    needed = [change for change in changes if change.is_needed()]
    for change in () if dry_run else needed:
        change.apply()
    return needed


def read_settings(path: Path, parse: Callable[[str], Any], key: str) -> dict[str, Any]:
    """One table of a settings file, or nothing where the host would find none either."""
    try:
        return dict(parse(decode(path.read_bytes()))[key])
    except (OSError, ValueError, LookupError, TypeError):
        return {}


def read_folder(folder: Path) -> dict[str, bytes]:
    files = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def skill(skills_folder: Path, *, wanted: bool) -> Change:
    return FolderChange(skills_folder / "backstay", read_folder(PACKAGE / "skills/workflow") if wanted else {})


def edited(path: Path, edit: Callable[[str], str]) -> Change:
    """Plan an edit of a settings file that keeps its encoding and line endings. `edit` raises ValueError to refuse."""
    data = path.read_bytes() if path.exists() else b""
    text = decode(data).replace("\r\n", "\n")
    try:
        changed = edit(text)
    except ValueError as error:
        message = f"{path} cannot be read as settings, so nothing was changed. Correct it and try again: {error}"
        raise BackstayError(Code.FAILED_PRECONDITION, message) from None
    if changed == text:
        return FileChange(path, data)
    return FileChange(path, encoded_like(data, changed.replace("\n", "\r\n" if "\r\n" in decode(data) else "\n")))


def merged(theirs: object, ours: Mapping[str, object]) -> dict[str, object]:
    """Our entry in a host's settings, keeping what the user has added to it."""
    result = dict(theirs) if isinstance(theirs, Mapping) else {}
    for key, value in ours.items():
        result[key] = merged(result.get(key), value) if isinstance(value, Mapping) else value
    return result
