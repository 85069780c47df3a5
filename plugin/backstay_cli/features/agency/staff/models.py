"""Writes a model set into the staff's settings, and takes it back."""

import functools
import json
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from pathlib import Path

from backstay import BackstayError
from backstay.common.catalog import Json
from backstay.common.disk import read
from backstay.common.errors import Code
from backstay.common.files import write_atomically
from backstay.features.agency.profiles import hermes_root

from ....files.changes import apply_all
from ....files.locks import locked
from ....hosts.hermes_config import edited_config, read_config, section
from .model_sets import Choice, ModelSet, paths
from .profiles import Profile, card_data, installed, require_installed

# Left in place, these would send one provider's key, or requests, to another.
_OF_THE_PROVIDER = ("base_url", "api_key", "api", "api_mode")


def _state(name: str) -> Path:
    return hermes_root() / "agency" / name


def active_set() -> str:
    """The set that newly installed staff get: its name, or the path of a file kept elsewhere."""
    return read(_state("model_set")).strip()


def use(model_set: ModelSet) -> None:
    is_known = paths().get(model_set.name) == model_set.path
    _activate(model_set.name if is_known else str(model_set.path.absolute()))


def _activate(name: str) -> None:
    write_atomically(_state("model_set"), name.encode())


def set_model(config: Json, choice: Choice) -> None:
    model = config["model"] = section(config, "model")
    if model.get("provider") != choice.provider:
        for key in _OF_THE_PROVIDER:
            model.pop(key, None)
    if model.get("default") != choice.model:
        for key in ("context_length", "max_tokens"):
            model.pop(key, None)
    model.update({"provider": choice.provider, "default": choice.model})
    _set_effort(config, choice.reasoning_effort or None)


def _set_effort(config: Json, effort: object) -> None:
    if effort is not None:
        config["agent"] = section(config, "agent")
        config["agent"]["reasoning_effort"] = effort
    elif section(config, "agent").pop("reasoning_effort", None) is not None and not config["agent"]:
        del config["agent"]


def _settings(config: Json) -> Json:
    """All that `set_model` can change."""
    return {"model": config.get("model"), "effort": section(config, "agent").get("reasoning_effort")}


def _put_back(config: Json, saved: Json) -> None:
    if saved["model"] is None:
        config.pop("model", None)
    else:
        config["model"] = saved["model"]
    _set_effort(config, saved["effort"])


def _describe(config: Json) -> str:
    model, effort = section(config, "model"), _settings(config)["effort"]
    name = (
        ":".join(str(model[key]) for key in ("provider", "default") if model.get(key)) if model else config.get("model")
    )
    return f"{name or 'none'}{f' ({effort})' if effort else ''}"


def choices(model_set: ModelSet) -> dict[Profile, Choice]:
    return {
        profile: model_set.choose(profile.name, card_data(profile.folder)["department"])
        for profile in require_installed()
    }


def plan(model_set: ModelSet) -> list[Json]:
    rows = []
    for profile, choice in choices(model_set).items():
        config = read_config(profile.folder)
        before = _describe(config)
        set_model(config, choice)
        rows.append({"profile": profile.name, "now": before, "planned": _describe(config), "family": choice.family})
    return rows


def apply(model_set: ModelSet) -> Json:
    with locked(_state("staff.lock")):
        reply = _edit({profile: functools.partial(set_model, choice=c) for profile, c in choices(model_set).items()})
        use(model_set)
    return reply


def backups() -> list[str]:
    return sorted(path.stem for path in _state("model_backups").glob("*.json"))


def restore(backup: str = "") -> Json:
    """Put back only the model settings, so that other edits made since then stay."""
    with locked(_state("staff.lock")):
        known = backups()
        if not known or (backup and backup not in known):
            advice = f"The latest are {', '.join(known[-5:])}." if known else "`backstay models apply` makes one."
            raise BackstayError(Code.NOT_FOUND, f"There is no such backup. {advice}")
        path = _state("model_backups") / f"{backup or known[-1]}.json"
        try:
            saved = json.loads(read(path))
            profiles, active = saved["profiles"], saved["active_set"]
        except (ValueError, LookupError, TypeError):
            raise BackstayError(Code.FAILED_PRECONDITION, f"{path} is damaged; name another backup.") from None
        reply = _edit(
            {p: functools.partial(_put_back, saved=profiles[p.name]) for p in installed() if p.name in profiles}
        )
        _activate(active)
    return {"restored": path.stem} | reply


def _edit(edits: Mapping[Profile, Callable[[Json], None]]) -> Json:
    planned = {profile: edited_config(profile.folder / "config.yaml", edit) for profile, edit in edits.items()}
    needed = {profile: change for profile, change in planned.items() if change.is_needed()}
    if not needed:
        return {"changed": [], "backup": ""}
    name = datetime.now(UTC).strftime("%Y%m%d-%H%M%S-%f")
    before = {"active_set": active_set(), "profiles": {p.name: _settings(read_config(p.folder)) for p in edits}}
    write_atomically(_state("model_backups") / f"{name}.json", json.dumps(before, indent=2, default=str).encode())
    apply_all(needed.values())
    return {"changed": [profile.name for profile in needed], "backup": name}
