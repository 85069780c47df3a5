"""Claude Code: the MCP bridge for all of the user's projects, the hooks and the workflow skill."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from backstay.sync.roots import git_root

from ..files import json_format
from ..files.changes import Change
from ..files.settings import edited, read_setting, read_table
from . import packs
from .findings import Finding, freshness, not_connected
from .hooks import hooks
from .installation import bridge_command, skill, switch_server


def _folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")


def _settings() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json"


def is_installed() -> bool:
    return _folder().is_dir() or bool(shutil.which("claude"))


def is_connected() -> bool:
    return (_folder() / "skills/backstay").exists()


def plugins() -> dict[str, str]:
    """The project's settings override the user's."""
    project = (git_root(Path.cwd()) or Path.cwd()) / ".claude"
    switches: dict[str, object] = {}
    for path in (_folder() / "settings.json", project / "settings.json", project / "settings.local.json"):
        switches |= read_table(path, json_format, "enabledPlugins")
    return {name.partition("@")[0]: name for name, on in switches.items() if on}


def check() -> Iterator[Finding]:
    if is_connected():
        yield freshness("claude", connect())
    else:
        yield from not_connected("claude", plugins())


def warnings() -> Iterator[Finding]:
    yield from packs.beside("claude", plugins(), is_connected=is_connected(), turn_off="claude plugin disable")
    if is_connected() and read_setting(path := _folder() / "settings.json", json_format, "disableAllHooks"):
        yield Finding("warn", "claude", f"Claude Code runs no hooks, as `disableAllHooks` is set in {path}.")


def connect() -> list[Change]:
    return _changes(wanted=True)


def disconnect() -> list[Change]:
    return _changes(wanted=False)


def _changes(*, wanted: bool) -> list[Change]:
    entry = {"type": "stdio"} | bridge_command() if wanted else None
    return [
        edited(_settings(), json_format, lambda config: switch_server(config, "mcpServers", entry)),
        hooks(_folder() / "settings.json", "claude", wanted=wanted),
        skill(_folder() / "skills", wanted=wanted),
    ]
