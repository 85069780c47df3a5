"""What every host is given: this command, the MCP bridge and the workflow skill."""

import os
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path

import backstay
from backstay.common.catalog import Json
from backstay.common.environment import home
from backstay.core.endpoint import save_connection, saved_connection

from ..files.changes import Change, FolderChange, read_folder

PACKAGE = Path(backstay.__file__).parent


def executable() -> str:
    beside_python = shutil.which("backstay", path=str(Path(sys.executable).parent))
    return os.path.abspath(beside_python or shutil.which(sys.argv[0]) or sys.argv[0])


def record_executable() -> None:
    """A copy of the plugin finds this command through the saved connection."""
    saved = saved_connection(home())
    if not shutil.which(saved.get("executable", "")):
        save_connection(saved | {"executable": executable()})


def own_variables() -> dict[str, str]:
    """Hosts start without the shell's variables."""
    return {"BACKSTAY_HOME": str(home())} if os.environ.get("BACKSTAY_HOME") else {}


def bridge_command(*options: str) -> dict[str, object]:
    """How a host starts the MCP bridge."""
    environment = {"env": variables} if (variables := own_variables()) else {}
    return {"command": executable(), "args": ["mcp", *options], **environment}


def skill(skills_folder: Path, *, wanted: bool) -> Change:
    return FolderChange(skills_folder / "backstay", read_folder(PACKAGE / "skills/workflow") if wanted else {})


def switch_server(config: Json, key: str, entry: Mapping[str, object] | None) -> None:
    """Put our entry in a host's table of MCP servers or, with no entry, take it out."""
    servers = config.get(key) or {}
    if not isinstance(servers, dict):
        raise ValueError(f"`{key}` must map names to servers")
    if entry:
        config[key] = servers | {"backstay": _merged(servers.get("backstay"), entry)}
    elif "backstay" in servers:
        del servers["backstay"]
        if not servers:
            del config[key]


def _merged(theirs: object, ours: Mapping[str, object]) -> dict[str, object]:
    """Our entry in a host's settings, keeping what the user has added to it."""
    result = dict(theirs) if isinstance(theirs, Mapping) else {}
    for key, value in ours.items():
        result[key] = _merged(result.get(key), value) if isinstance(value, Mapping) else value
    return result
