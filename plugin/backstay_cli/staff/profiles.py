"""Staff as installed: the Hermes profiles whose names begin with `agency-`."""

import json
from dataclasses import dataclass
from pathlib import Path

from backstay import BackstayError
from backstay.common.catalog import Json
from backstay.common.errors import Code
from backstay.common.hermes import hermes_home
from backstay.memory.cross.disk import read

from ..hosts.hermes_config import read_yaml, section
from .roster import PREFIX, Role, role_named, roles, short_name, unknown_agent

CARD_FILE = "agent-card.json"


def profile_root() -> Path:
    """The default profile's folder, which holds all the others."""
    folder = hermes_home()
    return folder.parent.parent if folder.parent.name == "profiles" else folder


def profile_name(folder: Path) -> str:
    return folder.name if folder.parent.name == "profiles" else "default"


def all_folders() -> list[Path]:
    """Every Hermes profile, staff or not."""
    return [profile_root(), *sorted(path for path in profile_root().glob("profiles/*") if path.is_dir())]


@dataclass(frozen=True)
class Profile:
    name: str

    @property
    def folder(self) -> Path:
        return profile_root() / "profiles" / self.name

    @property
    def disabled(self) -> bool:
        return self._marker.exists()

    def set_disabled(self, disabled: bool) -> None:
        self._marker.touch() if disabled else self._marker.unlink(missing_ok=True)

    @property
    def _marker(self) -> Path:
        return self.folder / ".backstay-disabled"


def installed() -> list[Profile]:
    return [Profile(folder.name) for folder in all_folders()[1:] if folder.name.startswith(PREFIX)]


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
        department = str(section(card, "metadata").get("department") or "").lower()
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
