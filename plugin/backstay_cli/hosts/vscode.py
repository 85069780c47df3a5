"""Copilot in VS Code: the MCP bridge in the default profile, the hooks and the workflow skill."""

import json
from pathlib import Path

from ..files.changes import Change, OwnFile
from .hooks import flat_hooks
from .installation import bridge_command, skill
from .plain import PlainHost, application_folder, server_in


def _settings() -> Path:
    return application_folder() / "Code/User/mcp.json"


def _changes(wanted: bool) -> list[Change]:
    entry = {"type": "stdio"} | bridge_command("--folder", "${workspaceFolder}")
    hooks = {
        event: [{"type": "command"} | each for each in handlers] for event, handlers in flat_hooks("vscode").items()
    }
    copilot, text = Path.home() / ".copilot", json.dumps({"hooks": hooks}, indent=2)
    return [
        server_in(_settings(), "servers", entry, wanted),
        OwnFile(copilot / "hooks/backstay.json", f"{text}\n".encode() if wanted else b""),
        skill(copilot / "skills", wanted=wanted),
    ]


HOST = PlainHost("vscode", _settings, "servers", _changes, "code")
