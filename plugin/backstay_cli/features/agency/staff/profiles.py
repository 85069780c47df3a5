"""Staff as installed: the Hermes profiles whose names begin with `agency-`."""

import json
from dataclasses import dataclass
from pathlib import Path

from backstay import BackstayError
from backstay.common.catalog import Json
from backstay.common.disk import read
from backstay.common.errors import Code
from backstay.features.agency.profiles import installed_profiles, profile_home

from ....hosts import hermes
from ....hosts.hermes_config import read_yaml, section
from ..node.cards import CARD_FILE
from .roster import PREFIX, Role, role_named, roles, short_name, unknown_agent


@dataclass(frozen=True)
class Profile:
    name: str

    @property
    def folder(self) -> Path:
        return profile_home(self.name)

    @property
    def has_plugin(self) -> bool:
        return hermes.has_plugin(self.folder)


def installed() -> list[Profile]:
    return [Profile(name) for name in installed_profiles() if name.startswith(PREFIX)]


def require_installed() -> list[Profile]:
    if staff := installed():
        return staff
    raise BackstayError(Code.FAILED_PRECONDITION, "No staff is installed; run `backstay staff install --starter`.")


def lookup(name: str) -> Profile | None:
    by_name = {short_name(profile.name): profile for profile in installed()}
    role = role_named(name)
    return by_name.get(short_name(name)) or (by_name.get(role.name) if role else None)


def find(name: str) -> Profile:
    if profile := lookup(name):
        return profile
    if role := role_named(name):
        raise BackstayError(
            Code.NOT_FOUND, f"{role.profile} is not installed; run `backstay staff install {role.name}`."
        )
    raise unknown_agent(name, [*(role.name for role in roles()), *(profile.name for profile in installed())])


def card_for(role: Role) -> Json:
    """In A2A's shape. The node publishes it."""
    skills = [{"id": s, "name": s.replace("-", " "), "description": "", "tags": []} for s in role.skills]
    return {
        "name": role.profile,
        "description": role.summary,
        "skills": skills,
        "metadata": {"department": role.department},
    }


def card_data(folder: Path) -> Json:
    """A profile's `description`, `skills` and `department`: from its card, else as Hermes Agency wrote them."""
    path = folder / CARD_FILE
    try:
        card = json.loads(read(path)) if path.exists() else _older_card(read_yaml(folder / "profile.yaml"))
        skills = [str(skill["id"]) for skill in card.get("skills") or []]
        department = str(section(card, "metadata").get("department") or "").strip().lower()
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        advice = "It must be a JSON object whose `skills` each have an `id`; correct or delete it"
        raise BackstayError(Code.FAILED_PRECONDITION, f"{path} is not a card ({error}). {advice}.") from None
    department = "operations" if department == "support" else department
    return {"description": str(card.get("description") or ""), "skills": skills, "department": department}


def _older_card(written: Json) -> Json:
    return {
        "description": written.get("summary") or written.get("description"),
        "skills": [{"id": tag} for tag in written.get("tags") or []],
        "metadata": {"department": written.get("category")},
    }
