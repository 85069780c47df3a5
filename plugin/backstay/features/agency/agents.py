"""The agents that this machine can serve: its Hermes profiles, and those that agency.toml gives another runner."""

from ...common.errors import BackstayError, Code
from . import policy
from .profiles import current_profile, installed_profiles


def local_agents() -> list[str]:
    return list(dict.fromkeys([*installed_profiles(), *policy.profiles_without_hermes()]))


def find_agent(name: str) -> str:
    """No name means the current profile. Staff need no `agency-` before their names."""
    known = local_agents()
    for candidate in (name or current_profile(), f"agency-{name}"):
        if candidate in known:
            return candidate
    advice = f"There are: {', '.join(known)}. `backstay agency staff install` makes more."
    raise BackstayError(Code.NOT_FOUND, f"There is no profile {name[:80]!r} on this machine. {advice}")
