"""Zed, which has no hooks: the MCP bridge."""

import sys
from pathlib import Path

from ..files.changes import Change
from .installation import bridge_command
from .plain import PlainHost, application_folder, config_folder, server_in


def _settings() -> Path:
    return (application_folder() / "Zed" if sys.platform == "win32" else config_folder() / "zed") / "settings.json"


def _changes(wanted: bool) -> list[Change]:
    return [server_in(_settings(), "context_servers", bridge_command(), wanted)]


HOST = PlainHost("zed", _settings, "context_servers", _changes, "zed")
