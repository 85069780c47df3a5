"""Cursor: the MCP bridge, the hooks and the workflow skill."""

from pathlib import Path

from backstay.common.catalog import Json

from ..files import jsonc_format
from ..files.changes import Change
from ..files.settings import edited
from .hooks import flat_hooks, is_ours
from .installation import bridge_command, skill
from .plain import PlainHost, server_in


def _settings() -> Path:
    return Path.home() / ".cursor/mcp.json"


def _set_hooks(config: Json, ours: dict[str, list[Json]]) -> None:
    try:
        old = config.get("hooks") or {}
        theirs = {event: [each for each in handlers if not is_ours(each)] for event, handlers in old.items()}
    except (AttributeError, TypeError):
        raise ValueError("`hooks` must be an object with a list of commands for each event") from None
    new = {event: theirs.get(event, []) + ours.get(event, []) for event in [*old, *ours]}
    if (new := {event: handlers for event, handlers in new.items() if handlers or old.get(event) == []}) != old:
        config |= {"version": config.get("version", 1), "hooks": new}


def _changes(wanted: bool) -> list[Change]:
    hooks = flat_hooks("cursor") if wanted else {}
    return [
        # It starts a user's servers outside the project.
        server_in(_settings(), "mcpServers", bridge_command("--folder", "${workspaceFolder}"), wanted),
        edited(_settings().with_name("hooks.json"), jsonc_format, lambda config: _set_hooks(config, hooks)),
        skill(_settings().with_name("skills"), wanted=wanted),
    ]


HOST = PlainHost("cursor", _settings, "mcpServers", _changes, "cursor")
