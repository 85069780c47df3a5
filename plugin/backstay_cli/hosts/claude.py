"""Claude Code: the MCP bridge for all of the user's projects, the hooks and the workflow skill."""

import json
import os
from pathlib import Path

from backstay.sync.roots import git_root

from .changes import Change, bridge_command, edited, merged, read_settings, skill
from .hooks import hooks


def _folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")


def _settings() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json"


def is_connected() -> bool:
    return (_folder() / "skills/backstay").exists()


def plugins() -> dict[str, str]:
    """The project's settings override the user's."""
    project = (git_root(Path.cwd()) or Path.cwd()) / ".claude"
    switches: dict[str, object] = {}
    for path in (_folder() / "settings.json", project / "settings.json", project / "settings.local.json"):
        switches |= read_settings(path, json.loads, "enabledPlugins")
    return {name.partition("@")[0]: name for name, on in switches.items() if on}


def connect() -> list[Change]:
    return _changes(wanted=True)


def disconnect() -> list[Change]:
    return _changes(wanted=False)


def _changes(*, wanted: bool) -> list[Change]:
    return [
        edited(_settings(), lambda text: _switch(text, wanted)),
        hooks(_folder() / "settings.json", "claude", wanted=wanted),
        skill(_folder() / "skills", wanted=wanted),
    ]


def _switch(text: str, on: bool) -> str:
    config = json.loads(text.strip() or "{}")
    if not isinstance(config, dict) or not isinstance(servers := config.get("mcpServers") or {}, dict):
        raise ValueError("it, and `mcpServers` in it, must be JSON objects")
    old = servers.get("backstay")
    wanted = merged(old, {"type": "stdio"} | bridge_command()) if on else None
    if wanted == old:
        return text
    others = {name: server for name, server in servers.items() if name != "backstay"}
    config["mcpServers"] = others | ({"backstay": wanted} if on else {})
    return json.dumps(config, indent=2, ensure_ascii=False) + "\n"
