"""Our entries in a host's table of hooks."""

import shlex
import sys
from pathlib import Path
from typing import Any

from backstay.common.catalog import Json
from backstay.hooks.dialects import dialect_of

from ..files import json_format
from ..files.changes import Change
from ..files.settings import edited
from .installation import executable, own_variables

PROGRAM = "backstay-hook"
# The host waits this much longer than the hook itself does.
_GRACE_SECONDS = 5


def hook_path() -> str:
    return Path(executable()).with_name(PROGRAM).as_posix()


def hook_program() -> str:
    """As a host's shell must be given it."""
    if sys.platform == "win32":
        # The shell may be cmd, PowerShell or Git's bash. They share no way to quote a program or to set a variable.
        return hook_path() if shlex.quote(hook_path()) == hook_path() else PROGRAM
    return " ".join(
        [*(f"{name}={shlex.quote(value)}" for name, value in own_variables().items()), shlex.quote(hook_path())]
    )


def is_ours(handler: Json) -> bool:
    return PROGRAM in handler.get("command", "")


def hook_groups(host: str, program: str = PROGRAM, *, per_second: int = 1) -> dict[str, list[dict[str, Any]]]:
    """In Claude Code's format. `per_second` is for a host that counts a timeout in smaller units."""
    groups: dict[str, list[dict[str, Any]]] = {}
    for name, hook in dialect_of(host).HOOKS.items():
        timeout = (hook.seconds + _GRACE_SECONDS) * per_second
        handler = {"type": "command", "command": f"{program} {host}", "timeout": timeout}
        groups[name] = [{"matcher": hook.tools, "hooks": [handler]} if hook.tools else {"hooks": [handler]}]
    return groups


def flat_hooks(host: str) -> dict[str, list[Json]]:
    """For hosts that list commands with no groups around them."""
    flat: dict[str, list[Json]] = {}
    for name, hook in dialect_of(host).HOOKS.items():
        handler = {"command": f"{hook_program()} {host}", "timeout": hook.seconds + _GRACE_SECONDS}
        flat[name] = [handler | {"matcher": hook.tools} if hook.tools else handler]
    return flat


def hooks(path: Path, host: str, *, wanted: bool) -> Change:
    ours = hook_groups(host, hook_program()) if wanted else {}
    return edited(path, json_format, lambda config: set_groups(config, ours))


def set_groups(config: Json, ours: dict[str, list[dict[str, Any]]]) -> None:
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
        handlers = [handler for handler in group.get("hooks", []) if not is_ours(handler)]
        if handlers == group.get("hooks", []):
            theirs.append(group)
        elif handlers:
            theirs.append(group | {"hooks": handlers})
    return theirs + ours
