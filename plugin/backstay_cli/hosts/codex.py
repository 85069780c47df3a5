"""Codex: the MCP bridge in config.toml, the hooks and the workflow skill."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from backstay.common.catalog import snake_case
from backstay.common.settings import ClientSettings, SnapshotLimits
from backstay.features.agency.profiles import AGENT_VARIABLE, TASK_VARIABLE
from backstay.features.agency.settings import NodeSettings
from backstay.features.chains.settings import EffectSettings
from backstay.features.memory.settings import CrossMemorySettings, MemoryClientSettings
from backstay.features.omni.settings import OmniOptions
from backstay.hooks.dialects import dialect_of

from ..files import toml_format
from ..files.changes import Change
from ..files.settings import edited, read_table
from . import packs
from .findings import Finding, freshness, not_connected
from .hooks import hooks
from .installation import bridge_command, skill, switch_server

_READ_BY_BRIDGE = (
    *(ClientSettings, SnapshotLimits, OmniOptions, EffectSettings),
    *(MemoryClientSettings, CrossMemorySettings, NodeSettings),
)
# Codex gives the bridge no other variables than these.
PASSED_ON = [each.variable for group in _READ_BY_BRIDGE for each in group.declared.values()]
PASSED_ON += [
    AGENT_VARIABLE,
    TASK_VARIABLE,
    "GH_TOKEN",
    "GITHUB_API_URL",
    "GITHUB_TOKEN",
    "HERMES_HOME",
    "VIRTUAL_ENV",
    "XDG_DATA_HOME",
    "XDG_RUNTIME_DIR",
]


def _settings() -> Path:
    return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex") / "config.toml"


def _skills() -> Path:
    return Path.home() / ".agents/skills"


def is_installed() -> bool:
    return _settings().parent.is_dir() or bool(shutil.which("codex"))


def is_connected() -> bool:
    return (_skills() / "backstay").exists()


def plugins() -> dict[str, str]:
    entries = read_table(_settings(), toml_format, "plugins").items()
    return {
        name.partition("@")[0]: name
        for name, entry in entries
        if isinstance(entry, dict) and entry.get("enabled", True)
    }


def check() -> Iterator[Finding]:
    if is_connected():
        yield freshness("codex", connect())
    else:
        yield from not_connected("codex", plugins())


def warnings() -> Iterator[Finding]:
    yield from packs.beside("codex", plugins(), is_connected=is_connected(), turn_off="codex plugin remove")
    if is_connected() and not _trusts_hooks():
        yield Finding("warn", "codex", "Codex skips Backstay's hooks until you trust them: start it, and open /hooks.")


def _trusts_hooks() -> bool:
    """It keeps a hash for each hook, by its file, its event in snake case and its position."""
    states = read_table(_settings(), toml_format, "hooks").get("state")
    trusted = [key for key, state in (states or {}).items() if isinstance(state, dict) and "trusted_hash" in state]
    starts = (f"{_settings().with_name('hooks.json')}:{snake_case(name)}:" for name in dialect_of("codex").HOOKS)
    return all(any(key.startswith(start) for key in trusted) for start in starts)


def connect() -> list[Change]:
    return _changes(wanted=True)


def disconnect() -> list[Change]:
    return _changes(wanted=False)


def _changes(*, wanted: bool) -> list[Change]:
    return [
        edited(
            _settings(), toml_format, lambda config: switch_server(config, "mcp_servers", _entry() if wanted else None)
        ),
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
