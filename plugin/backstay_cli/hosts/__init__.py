"""One module per host. Each plans its changes first, so that a file it cannot read stops it before any is made."""

from collections.abc import Iterator
from typing import Protocol

from ..files.changes import Change
from . import claude, cline, codex, cursor, gemini, hermes, opencode, vscode, zed
from .findings import Finding


class Connector(Protocol):
    def is_installed(self) -> bool: ...
    def connect(self) -> list[Change]: ...
    def disconnect(self) -> list[Change]: ...
    def check(self) -> Iterator[Finding]:
        """For `doctor`: whether the host is connected, and up to date."""

    def warnings(self) -> Iterator[Finding]:
        """What keeps Backstay's hooks from running, and plugins that do its work too. Each has its cure."""


HOSTS: dict[str, Connector] = {
    "hermes": hermes,
    "claude": claude,
    "codex": codex,
    "gemini": gemini.HOST,
    "opencode": opencode.HOST,
    "cursor": cursor.HOST,
    "vscode": vscode.HOST,
    "zed": zed.HOST,
    "cline": cline.HOST,
}
