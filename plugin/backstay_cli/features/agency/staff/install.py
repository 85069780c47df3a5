"""Makes Hermes profiles from roles, and removes them. A file that the user has edited is never overwritten."""

import contextlib
import json
import re
import shutil
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from backstay import BackstayError
from backstay.common import api
from backstay.common.catalog import Json
from backstay.common.disk import read
from backstay.common.errors import Code
from backstay.common.redaction import redact
from backstay.common.snapshots import content_hash
from backstay.features.agency.profiles import hermes_root

from ....files import yaml_format
from ....files.changes import Change, FileChange, apply_all
from ....files.locks import locked
from ....hosts import hermes
from ....hosts.hermes_config import edited_config, read_config, section
from ....hosts.installation import record_executable
from ..node.cards import CARD_FILE
from . import model_sets, models
from .profiles import Profile, card_for, lookup
from .roster import Role, role_named, short_name

# The hashes of the files as we last wrote them: a file that differs is the user's.
_RECORD = ".backstay-staff.json"
_WRITTEN = ("SOUL.md", "profile.yaml", CARD_FILE)
_FOLDERS = ("memories", "sessions", "skills", "logs", "workspace")
# How to reach a model, and what an agent may do. Chat platforms and other plugins are each profile's own.
_INHERITED = (
    *("_config_version", "model", "providers", "custom_providers", "fallback_model", "fallback_providers"),
    *("auxiliary", "model_catalog", "moa", "agent", "approvals", "security", "terminal", "lsp", "curator"),
)
_NAME = re.compile(r"[a-z0-9][a-z0-9-]{0,56}")
_LONGEST_DESCRIPTION, _MOST_SKILLS, _LONGEST_SKILL = 500, 50, 64
_CUSTOM_BRIEF = (
    "Keep to that job, and say so when a task belongs to someone else.\nHand back: the result and its evidence."
)


@dataclass(frozen=True)
class _Plan:
    profile: Profile
    is_new: bool
    changes: list[Change]
    spared: list[str]


def install(roles: Sequence[Role], *, dry_run: bool = False, force: bool = False) -> api.StaffInstalled:
    """With `force`, an edited file is replaced too, and kept beside the new one."""
    reply: api.StaffInstalled = {"created": [], "updated": [], "unchanged": [], "spared": []}
    with contextlib.nullcontext() if dry_run else locked(hermes_root() / "agency/staff.lock"):
        for plan in [_plan(role, force) for role in {role.name: role for role in roles}.values()]:
            changed = apply_all(plan.changes, dry_run=dry_run)
            if plan.is_new:
                reply["created"].append(plan.profile.name)
            elif changed:
                reply["updated"].append(plan.profile.name)
            else:
                reply["unchanged"].append(plan.profile.name)
            reply["spared"] += [f"{plan.profile.name}/{name}" for name in plan.spared]
            if not dry_run:
                _furnish(plan.profile.folder)
    if not dry_run:
        record_executable()
    return reply


def _plan(role: Role, force: bool) -> _Plan:
    profile = Profile(role.profile)
    folder, record, spared = profile.folder, _record(profile), []
    changes: list[Change] = []
    texts = (role.soul, yaml_format.dump({"description": role.summary}), json.dumps(card_for(role), indent=2) + "\n")
    for name, text in zip(_WRITTEN, texts, strict=True):
        path = folder / name
        if path.exists() and read(path) != text and _hash(read(path)) != record.get(name):
            if not force:
                spared.append(name)
                continue
            changes.append(FileChange(path.with_name(f"{name}.{_stamp()}.bak"), path.read_bytes()))
        changes.append(FileChange(path, text.encode()))
        record[name] = _hash(text)
    changes.append(FileChange(folder / _RECORD, json.dumps(record).encode()))
    if (folder / "config.yaml").exists():
        changes += hermes.connect(folder)
    else:
        first = edited_config(folder / "config.yaml", lambda config: config.update(_first_config(role)))
        changes += [hermes.plugin_copy(folder), first]
    return _Plan(profile, not folder.exists(), changes, spared)


def _first_config(role: Role) -> Json:
    config = {key: value for key, value in read_config(hermes_root()).items() if key in _INHERITED}
    section(config, "terminal").pop("cwd", None)
    if name := models.active_set():
        models.set_model(config, model_sets.load(name).choose(role.profile, role.department))
    hermes.switch_plugin(config)
    return config


def _furnish(folder: Path) -> None:
    for name in _FOLDERS:
        (folder / name).mkdir(exist_ok=True)
    keys, theirs = hermes_root() / ".env", folder / ".env"
    if keys.exists() and not (theirs.exists() or theirs.is_symlink()):
        # A link, so that a key is kept, and replaced, in one place.
        try:
            theirs.symlink_to(Path("../../.env"))
        except OSError:  # Windows lets few users make links.
            shutil.copy2(keys, theirs)


def _record(profile: Profile) -> dict[str, str]:
    try:
        return dict(json.loads(read(profile.folder / _RECORD)))
    except (ValueError, TypeError):
        return {}


def _hash(text: str) -> str:
    return content_hash(text.encode())


def _stamp() -> str:
    return time.strftime("%Y%m%d-%H%M%S")


def create(name: str, department: str, skills: Sequence[str], description: str) -> Profile:
    """A packaged role's name, with nothing else, installs that role."""
    if not _NAME.fullmatch(short := short_name(name)):
        message = f"{name[:80]!r} cannot name an agent. Use up to 57 letters (a-z), digits and dashes."
        raise BackstayError(Code.INVALID_ARGUMENT, message)
    if existing := lookup(short):
        raise BackstayError(Code.CONFLICT, f"{existing.name} exists. Choose another name, or edit {existing.folder}.")
    description, skills = " ".join(description.split()), [skill.strip().lower() for skill in skills if skill.strip()]
    if (
        len(description) > _LONGEST_DESCRIPTION
        or len(skills) > _MOST_SKILLS
        or any(len(s) > _LONGEST_SKILL for s in skills)
    ):
        limits = f"{_LONGEST_DESCRIPTION} characters of description and {_MOST_SKILLS} skills of {_LONGEST_SKILL} each"
        raise BackstayError(Code.TOO_LARGE, f"A card holds {limits}. Put the rest in the profile's SOUL.md.")
    if any(redact(text) != text for text in (description, *skills)):
        raise BackstayError(
            Code.INVALID_ARGUMENT, "The whole team reads a card, and this one holds a secret. Remove it."
        )
    role = role_named(short)
    if role and (skills or description or department not in ("", role.department)):
        advice = "Pass only the name to install it, or choose another name."
        raise BackstayError(Code.CONFLICT, f"{short} is the packaged role {role.name}. {advice}")
    summary = description or f"Takes on work in {', '.join(skills or [short])}."
    role = role or Role(short, department or "engineering", summary, skills or [short], _CUSTOM_BRIEF)
    install([role])
    return Profile(role.profile)


def own_work(profile: Profile) -> list[str]:
    """What a profile holds that installing it again would not bring back."""
    folder, record = profile.folder, _record(profile)
    found = [f"an edited {n}" for n in _WRITTEN if _hash(read(folder / n)) != record.get(n)]
    if (folder / "state.db").exists():
        found.append("past conversations")
    return found + [
        f"files in {name}/" for name in ("memories", "skills", "workspace") if any(folder.glob(f"{name}/*"))
    ]


def retire(profile: Profile) -> Path:
    """Take a profile out of Hermes. It is moved, since a model may have asked for this."""
    shutil.rmtree(profile.folder / "plugins/backstay", ignore_errors=True)
    target = hermes_root() / "agency/pruned" / f"{profile.name}-{_stamp()}-{time.time_ns() % 1000:03}"
    target.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    return profile.folder.rename(target)
