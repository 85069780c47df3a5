"""The hooks of Claude Code and Codex, which read the same format."""

import os
import shlex
from pathlib import Path
from typing import Any

from backstay.common.catalog import Json
from backstay.common.environment import home
from backstay.hooks.dialects import dialect_of

from ..files import json_format
from ..files.changes import Change
from ..files.settings import edited
from .installation import executable

_PROGRAM = "backstay-hook"
# The host waits this much longer than the hook itself does.
_GRACE_SECONDS = 5


def hook_groups(host: str, program: str = _PROGRAM) -> dict[str, list[dict[str, Any]]]:
    groups: dict[str, list[dict[str, Any]]] = {}
    for name, hook in dialect_of(host).HOOKS.items():
        handler = {"type": "command", "command": f"{program} {host}", "timeout": hook.seconds + _GRACE_SECONDS}
        groups[name] = [{"matcher": hook.tools, "hooks": [handler]} if hook.tools else {"hooks": [handler]}]
    return groups


def hooks(path: Path, host: str, *, wanted: bool) -> Change:
    program = shlex.quote(Path(executable()).with_name(_PROGRAM).as_posix())
    if os.environ.get("BACKSTAY_HOME"):
        program = f"BACKSTAY_HOME={shlex.quote(str(home()))} {program}"
    return edited(path, json_format, lambda config: _set_groups(config, hook_groups(host, program) if wanted else {}))


def _set_groups(config: Json, ours: dict[str, list[dict[str, Any]]]) -> None:
    try:
        old = config.get("hooks") or {}
        new = {event: _replaced(old.get(event, []), ours.get(event, [])) for event in [*old, *ours]}
    except (AttributeError, TypeError):
        raise ValueError("`hooks` must be an object with a list of groups for each event") from None
    new = {event: groups for event, groups in new.items() if groups or old.get(event) == []}
    if new == old:
        return
    config["hooks"] = new
    if not new:
        del config["hooks"]


def _replaced(groups: list[dict[str, Any]], ours: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Codex trusts a hook by its position too, so ours stays where it is."""
    if ours and ours[0] in groups:
        return groups
    theirs = []
    for group in groups:
        handlers = [handler for handler in group.get("hooks", []) if _PROGRAM not in handler.get("command", "")]
        if handlers == group.get("hooks", []):
            theirs.append(group)
        elif handlers:
            theirs.append(group | {"hooks": handlers})
    return theirs + ours
