"""Gemini CLI: the MCP bridge and the hooks in settings.json, and the workflow skill."""

import os
from pathlib import Path

from backstay.common.catalog import Json

from ..files import jsonc_format
from ..files.changes import Change
from ..files.settings import edited, read_table
from .hooks import hook_groups, hook_program, set_groups
from .installation import bridge_command, skill, switch_server
from .plain import PlainHost


def _settings() -> Path:
    return Path(os.environ.get("GEMINI_CLI_HOME") or Path.home()) / ".gemini/settings.json"


def _changes(wanted: bool) -> list[Change]:
    def edit(config: Json) -> None:
        switch_server(config, "mcpServers", bridge_command() if wanted else None)
        set_groups(config, hook_groups("gemini", hook_program(), per_second=1000) if wanted else {})

    return [edited(_settings(), jsonc_format, edit), skill(_settings().with_name("skills"), wanted=wanted)]


def _caveats() -> list[str]:
    if read_table(_settings(), jsonc_format, "hooksConfig").get("enabled") is False:
        return [f"Gemini CLI runs no hooks, as `hooksConfig.enabled` is false in {_settings()}."]
    trust = read_table(_settings(), jsonc_format, "security").get("folderTrust")
    is_off = isinstance(trust, dict) and trust.get("enabled") is False
    if is_off or _settings().with_name("trustedFolders.json").exists():
        return []
    return ["Gemini CLI skips hooks and MCP servers in a folder until you trust it, which it asks at its start there."]


HOST = PlainHost("gemini", _settings, "mcpServers", _changes, "gemini", _caveats)
