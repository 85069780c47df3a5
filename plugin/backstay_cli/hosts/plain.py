"""What is the same for every host that needs only some files written."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..files import jsonc_format
from ..files.changes import Change
from ..files.settings import edited, read_table
from .findings import Finding, freshness
from .installation import switch_server


@dataclass(frozen=True)
class PlainHost:
    name: str
    # Its settings file with the table of MCP servers, and that table's key.
    settings: Callable[[], Path]
    servers_key: str
    # Given whether Backstay is wanted there.
    changes: Callable[[bool], list[Change]]
    program: str = ""
    # What the user must know or do before the hooks run.
    caveats: Callable[[], list[str]] = list

    def is_installed(self) -> bool:
        return self.settings().parent.is_dir() or bool(self.program and shutil.which(self.program))

    def is_connected(self) -> bool:
        return "backstay" in read_table(self.settings(), jsonc_format, self.servers_key)

    def connect(self) -> list[Change]:
        return self.changes(True)

    def disconnect(self) -> list[Change]:
        return self.changes(False)

    def check(self) -> Iterator[Finding]:
        if self.is_connected():
            yield freshness(self.name, self.connect())
        elif self.is_installed():
            yield Finding("warn", self.name, f"Installed but not connected; run `backstay connect {self.name}`.")

    def warnings(self) -> Iterator[Finding]:
        if self.is_connected():
            yield from (Finding("warn", self.name, caveat) for caveat in self.caveats())


def server_in(path: Path, key: str, entry: dict[str, object], wanted: bool) -> Change:
    return edited(path, jsonc_format, lambda config: switch_server(config, key, entry if wanted else None))


def config_folder() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")


def application_folder() -> Path:
    """Where programs that follow each system's own custom keep their settings."""
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support"
    return Path(os.environ["APPDATA"]) if sys.platform == "win32" else config_folder()
