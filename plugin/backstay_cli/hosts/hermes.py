"""Hermes: a copy of the `backstay` package as a directory plugin, which survives updates of Hermes's environment."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from backstay import BackstayError, __version__
from backstay.common import catalog
from backstay.common.catalog import Json
from backstay.common.environment import home
from backstay.common.hermes import hermes_home
from backstay.features.agency.profiles import installed_profiles, profile_home
from backstay.hermes.support import turned_off

from ..files.changes import Change, FolderChange, read_folder
from . import packs
from .findings import FIX, Finding, not_connected
from .hermes_config import edited_config, read_config, read_yaml, section
from .installation import PACKAGE

_MANIFEST = f"""name: backstay
version: "{__version__}"
description: Fresh, truthful code intelligence from a Backstay stack.
kind: standalone
"""
_LOADER = '''"""Written by `backstay connect hermes`."""

import os

{home}from .backstay.hermes import register

__all__ = ["register"]
'''


# It shares no tool with Backstay, only the status bar.
_STATUS_BAR = "hermes-tps"


def profile_name(folder: Path) -> str:
    return folder.name if folder.parent.name == "profiles" else "default"


def all_folders() -> list[Path]:
    """Of every profile, staff or not."""
    return [profile_home(name) for name in installed_profiles()]


def is_connected() -> bool:
    return has_plugin(hermes_home())


def has_plugin(profile: Path) -> bool:
    return (profile / "plugins/backstay").exists()


def plugins(profile: Path | None = None) -> dict[str, str]:
    settings = section(read_config(profile or hermes_home()), "plugins")
    enabled, disabled = (v if isinstance(v := settings.get(key), list) else [] for key in ("enabled", "disabled"))
    return {str(name): str(name) for name in enabled if name not in disabled}


def plugin_copy(profile: Path) -> Change:
    return FolderChange(profile / "plugins/backstay", _plugin_files())


def _plugin_files() -> dict[str, bytes]:
    chosen = f'os.environ.setdefault("BACKSTAY_HOME", {str(home())!r})\n\n' if os.environ.get("BACKSTAY_HOME") else ""
    files = {f"backstay/{name}": content for name, content in read_folder(PACKAGE).items()}
    return files | {"plugin.yaml": _MANIFEST.encode(), "__init__.py": _LOADER.format(home=chosen).encode()}


def connect(profile: Path | None = None) -> list[Change]:
    folder = profile or hermes_home()
    return [plugin_copy(folder), edited_config(folder / "config.yaml", switch_plugin)]


def disconnect() -> list[Change]:
    folder = hermes_home()
    return [
        edited_config(folder / "config.yaml", lambda config: switch_plugin(config, on=False)),
        FolderChange(folder / "plugins/backstay", {}),
    ]


def switch_plugin(config: Json, on: bool = True) -> None:
    if not isinstance(settings := config.get("plugins") or {}, dict):
        raise ValueError("`plugins` must be a mapping")
    changed = _set_member(settings, "enabled", on)
    if on:
        changed |= _set_member(settings, "disabled", False)
    if changed:
        config["plugins"] = settings
        if settings.get("enabled") == []:
            del settings["enabled"]
        if not settings:
            del config["plugins"]


def _set_member(settings: Json, key: str, wanted: bool) -> bool:
    """Put Backstay in a list or take it out; tell whether that changed anything."""
    names = settings.get(key) or []
    if not isinstance(names, list):
        raise ValueError(f"`plugins.{key}` must be a list")
    if ("backstay" in names) == wanted:
        return False
    # At the front, since comments that follow a list belong to its last item.
    settings[key] = ["backstay", *names] if wanted else [name for name in names if name != "backstay"]
    return True


def check() -> Iterator[Finding]:
    """The current profile, then each other one that has the plugin."""
    if is_connected():
        yield from list(_check_copy("hermes", hermes_home())) or [Finding("ok", "hermes", "connected")]
        for piece, missing in turned_off().items():
            yield Finding("warn", "hermes", f"Turned off: {piece}. This Hermes has no {missing}.")
    else:
        try:
            yield from not_connected("hermes", plugins())
        except BackstayError as error:
            yield Finding("fail", "hermes", error.message)
    for folder in all_folders():
        if folder != hermes_home():
            if has_plugin(folder):
                yield from _check_copy(f"hermes profile {profile_name(folder)}", folder)
            yield from _rivals_in(folder)


def _check_copy(subject: str, folder: Path) -> Iterator[Finding]:
    if (renewal := plugin_copy(folder)).is_needed():
        yield Finding("fail", subject, f"Its copy of the plugin is out of date; {FIX}.", [renewal])
    try:
        # The user may have meant it, so `--fix` leaves this alone.
        if "backstay" not in plugins(folder):
            command = f"hermes -p {profile_name(folder)} plugins enable backstay"
            yield Finding("warn", subject, f"The plugin is turned off; `{command}` turns it on.")
    except BackstayError as error:
        yield Finding("fail", subject, error.message)


def is_installed() -> bool:
    return hermes_home().is_dir() or bool(shutil.which("hermes"))


def warnings() -> Iterator[Finding]:
    return _rivals_in(hermes_home())


def _rivals_in(folder: Path) -> Iterator[Finding]:
    try:
        enabled = plugins(folder)
    except BackstayError:  # `check` reports it.
        return
    if "backstay" not in enabled:
        return
    subject = program = "hermes"
    if (profile := profile_name(folder)) != "default":
        subject, program = f"hermes profile {profile}", f"hermes -p {profile}"
    for plugin in sorted(enabled.keys() - {"backstay"}):
        shared = packs.shared_names(plugin) or _declared_names(folder / "plugins" / plugin)
        if shared or plugin == _STATUS_BAR:
            yield packs.collision(subject, plugin, shared, f"{program} plugins disable {plugin}")


def _declared_names(plugin: Path) -> list[str]:
    with contextlib.suppress(BackstayError, OSError, TypeError):
        declared = read_yaml(plugin / "plugin.yaml").get("provides_tools", [])
        return [name for name in declared if name in catalog.by_name()]
    return []
