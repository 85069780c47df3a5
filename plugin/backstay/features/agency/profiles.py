"""The Hermes profiles on this machine. An agent has the name of its profile."""

import os
import re
from pathlib import Path

from ...common.errors import BackstayError, Code
from ...common.hermes import hermes_home

# The Hermes plugin and the node set these, so that tools in child processes know whom they serve.
AGENT_VARIABLE = "BACKSTAY_AGENT"
TASK_VARIABLE = "BACKSTAY_TASK"
# Where the plugin leaves the answer of a run that a node started.
ANSWER_VARIABLE = "BACKSTAY_ANSWER_FILE"
_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")


def hermes_root() -> Path:
    folder = hermes_home()
    return folder.parents[1] if folder.parent.name == "profiles" else folder


def current_profile() -> str:
    return hermes_home().name if hermes_home() != hermes_root() else "default"


def profile_home(name: str) -> Path:
    if not _NAME.fullmatch(name):
        message = f"{name[:80]!r} is not a profile's name, which has lower-case letters, digits, `-` and `_`."
        raise BackstayError(Code.INVALID_ARGUMENT, message)
    return hermes_root() if name == "default" else hermes_root() / "profiles" / name


def installed_profiles() -> list[str]:
    named = (path.name for path in hermes_root().glob("profiles/*") if path.is_dir() and _NAME.fullmatch(path.name))
    return ["default", *sorted(named)]


def calling_agent() -> str:
    """The profile whose model is calling; empty for a person, and for other hosts."""
    return os.environ.get(AGENT_VARIABLE, "")
