"""What the owner of this machine allows, from agency.toml. It is read anew for each decision."""

import os
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from ...common.catalog import Json
from ...common.environment import home
from ...common.errors import BackstayError, Code
from ...common.files import decode
from .profiles import calling_agent
from .settings import NodeSettings

TRUST_LEVELS = ("blocked", "limited", "full")
AUTONOMY_LEVELS = ("autonomous", "notify", "ask", "never")
DEFAULT_ORCHESTRATOR = "agency-orchestrator"
_OF_A_PROFILE = {"allow_remote_tasks": bool, "runner": str, "repositories": list, "senders": dict, "autonomy": dict}
_OF_THE_MACHINE = _OF_A_PROFILE | {"orchestrator": str, "workflows": dict, "profiles": dict}


class Policy(NamedTuple):
    allow_remote_tasks: bool
    senders: dict[str, str]
    repositories: list[Path]
    runner: str
    autonomy: dict[str, str]
    orchestrator: str
    workflows: Json

    def trust(self, user: str) -> str:
        return self.senders.get(user) or self.senders.get("*", "blocked")


def path() -> Path:
    return home() / "agency.toml"


def load(profile: str = "") -> Policy:
    """A profile's table overrides the rest of the file, and the file overrides the environment."""
    settings, machine = NodeSettings.load(), _read()
    layers = (machine, machine.get("profiles", {}).get(profile, {}))
    pairs = (entry.partition("=") for entry in settings.node_senders.replace(",", " ").split())
    senders = {user: level or "limited" for user, _, level in pairs}
    if not set(senders.values()) <= set(TRUST_LEVELS):
        raise BackstayError(Code.INVALID_ARGUMENT, "BACKSTAY_NODE_SENDERS must look like `alice=full,bob=limited`.")
    chosen = {"allow_remote_tasks": bool(senders), "runner": settings.node_runner} | layers[0] | layers[1]
    folders = [folder for layer in reversed(layers) for folder in layer.get("repositories", ())]
    folders += filter(None, settings.node_repositories.split(os.pathsep))
    return Policy(
        allow_remote_tasks=chosen["allow_remote_tasks"],
        senders=senders | layers[0].get("senders", {}) | layers[1].get("senders", {}),
        repositories=[Path(str(folder)).expanduser() for folder in folders],
        runner=chosen["runner"],
        autonomy=layers[0].get("autonomy", {}) | layers[1].get("autonomy", {}),
        orchestrator=machine.get("orchestrator", DEFAULT_ORCHESTRATOR),
        workflows=machine.get("workflows", {}),
    )


def profiles_without_hermes() -> list[str]:
    return [name for name in _read().get("profiles", {}) if load(name).runner != "hermes"]


def _read() -> Json:
    if not path().exists():
        return {}
    import tomllib

    try:
        machine = tomllib.loads(decode(path().read_bytes()))
    except (tomllib.TOMLDecodeError, OSError) as error:
        refuse(str(error))
    _check(machine, _OF_THE_MACHINE)
    for table in machine.get("profiles", {}).values():
        _check(table, _OF_A_PROFILE)
    return machine


def _check(table: Any, kinds: dict[str, type]) -> None:
    """A mistake must not pass in silence: a misspelt `senders` would unblock somebody."""
    if not isinstance(table, dict):
        refuse("each entry of `profiles` must be a table")
    for key, value in table.items():
        if key not in kinds:
            refuse(f"`{key}` is not one of {', '.join(kinds)}")
        if not isinstance(value, kinds[key]):
            refuse(f"`{key}` must be a {kinds[key].__name__.replace('dict', 'table')}")
    for key, levels in (("senders", TRUST_LEVELS), ("autonomy", AUTONOMY_LEVELS)):
        for name, level in table.get(key, {}).items():
            if level not in levels:
                refuse(f"`{key}.{name}` must be one of {', '.join(levels)}")


def refuse(fault: str) -> NoReturn:
    raise BackstayError(Code.FAILED_PRECONDITION, f"{path()} is not valid: {fault}. Correct it and try again.")


def is_orchestrator(profile: str) -> bool:
    return load().orchestrator == profile


def require_orchestrator() -> None:
    if (agent := calling_agent()) and not is_orchestrator(agent):
        advice = f"Use agency_send, or ask the user to run `backstay agency promote {agent}`."
        raise BackstayError(Code.PERMISSION_DENIED, f"Only the orchestrator profile may do this. {advice}")
