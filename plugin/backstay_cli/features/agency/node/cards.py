"""The card by which the team knows a profile."""

import json
import re
from pathlib import Path

from backstay.common import api
from backstay.common.catalog import Json
from backstay.common.errors import BackstayError, Code
from backstay.common.files import decode
from backstay.core.caller import Caller
from backstay.features.agency.profiles import profile_home

CARD_FILE = "agent-card.json"
_MOST_SKILLS = 100


def publish(client: Caller, profile: str) -> api.Peer:
    return api.AGENCY_PUBLISH_CARD.call(client, {"card": card_of(profile)})


def card_of(profile: str) -> Json:
    """The profile's own card. Without one, only the names of its skills are shared, as its other files are private."""
    path = profile_home(profile) / CARD_FILE
    if not path.exists():
        return {"name": profile, "description": f"The agent {profile}.", "skills": _skills(path.parent)}
    try:
        return {**json.loads(decode(path.read_bytes())), "name": profile}
    except (ValueError, TypeError) as error:
        message = f"{path} is not a JSON object ({error}). Correct it, or delete it."
        raise BackstayError(Code.INVALID_ARGUMENT, message) from None


def _skills(folder: Path) -> list[Json]:
    names = {path.parent.name for path in folder.glob("skills/**/SKILL.md")}
    return [{"id": name} for name in sorted(names) if re.fullmatch(r"\w[\w .-]*", name)][:_MOST_SKILLS]
