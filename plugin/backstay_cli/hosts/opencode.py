"""OpenCode: the MCP bridge in opencode.json, a plugin that runs the hooks, and the workflow skill."""

import json
from pathlib import Path

from ..files.changes import Change, OwnFile
from .hooks import hook_path
from .installation import executable, own_variables, skill
from .plain import PlainHost, config_folder, server_in


def _settings() -> Path:
    with_comments = config_folder() / "opencode/opencode.jsonc"
    return with_comments if with_comments.exists() else with_comments.with_suffix(".json")


def _changes(wanted: bool) -> list[Change]:
    folder, variables = _settings().parent, own_variables()
    entry: dict[str, object] = {"type": "local", "command": [executable(), "mcp"]}
    plugin = f"const PROGRAM = {json.dumps(hook_path())};\nconst VARIABLES = {json.dumps(variables)};\n"
    plugin += Path(__file__).with_suffix(".js").read_text("utf-8")
    return [
        server_in(_settings(), "mcp", entry | ({"environment": variables} if variables else {}), wanted),
        OwnFile(folder / "plugins/backstay.js", plugin.encode() if wanted else b""),
        skill(folder / "skills", wanted=wanted),
    ]


HOST = PlainHost("opencode", _settings, "mcp", _changes, "opencode")
