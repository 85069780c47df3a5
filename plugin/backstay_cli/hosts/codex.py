"""Codex: the MCP bridge in config.toml, the hooks and the workflow skill."""

import os
import tomllib
from collections.abc import MutableMapping
from pathlib import Path

from backstay.common.settings import ClientSettings, SnapshotLimits
from backstay.features.agency.settings import NodeSettings
from backstay.features.chains.settings import EffectSettings
from backstay.features.memory.settings import CrossMemorySettings, MemoryClientSettings
from backstay.features.omni.settings import OmniOptions

from .changes import Change, bridge_command, edited, merged, read_settings, skill
from .hooks import hooks

_READ_BY_BRIDGE = (
    *(ClientSettings, SnapshotLimits, OmniOptions, EffectSettings),
    *(MemoryClientSettings, CrossMemorySettings, NodeSettings),
)
# Codex gives the bridge no other variables than these.
PASSED_ON = [each.variable for group in _READ_BY_BRIDGE for each in group.declared.values()]
PASSED_ON += ["GITHUB_TOKEN", "HERMES_HOME", "VIRTUAL_ENV", "XDG_DATA_HOME"]


def _settings() -> Path:
    return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex") / "config.toml"


def _skills() -> Path:
    return Path.home() / ".agents/skills"


def is_connected() -> bool:
    return (_skills() / "backstay").exists()


def plugins() -> dict[str, str]:
    entries = read_settings(_settings(), tomllib.loads, "plugins").items()
    return {
        name.partition("@")[0]: name
        for name, entry in entries
        if isinstance(entry, dict) and entry.get("enabled", True)
    }


def connect() -> list[Change]:
    return _changes(wanted=True)


def disconnect() -> list[Change]:
    return _changes(wanted=False)


def _changes(*, wanted: bool) -> list[Change]:
    return [
        edited(_settings(), lambda text: _switch(text, wanted)),
        hooks(_settings().with_name("hooks.json"), "codex", wanted=wanted),
        skill(_skills(), wanted=wanted),
    ]


def _entry() -> dict[str, object]:
    return bridge_command() | {
        # Otherwise Codex sends its first requests without waiting for the tools.
        "required": True,
        "tool_timeout_sec": int(ClientSettings().timeout) + 30,
        "env_vars": PASSED_ON,
    }


def _switch(text: str, on: bool) -> str:
    import tomlkit

    config = tomlkit.parse(text)
    servers = config.get("mcp_servers", {})
    if not isinstance(servers, MutableMapping):
        raise ValueError("`mcp_servers` must be a table")
    old = config.unwrap().get("mcp_servers", {}).get("backstay")
    if (wanted := merged(old, _entry()) if on else None) == old:
        return text
    if not on:
        del servers["backstay"]
        return tomlkit.dumps(config).rstrip("\n") + "\n"
    config.setdefault("mcp_servers", tomlkit.table(is_super_table=True))["backstay"] = wanted
    return tomlkit.dumps(config)
