"""Hermes: a copy of the `backstay` package as a directory plugin, which survives updates of Hermes's environment."""

import os
from pathlib import Path

from backstay import __version__
from backstay.common.catalog import Json
from backstay.common.environment import home
from backstay.common.hermes import hermes_home

from .changes import PACKAGE, Change, FolderChange, read_folder
from .hermes_config import edited_config, read_config, section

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
    if _set_member(settings, "enabled", on) | (on and _set_member(settings, "disabled", False)):
        config["plugins"] = settings
        if settings == {"enabled": []}:
            del config["plugins"]


def _set_member(settings: Json, key: str, wanted: bool) -> bool:
    """Put Backstay in a list or take it out; tell whether that changed anything."""
    names = settings.get(key) or []
    if not isinstance(names, list):
        raise ValueError(f"`plugins.{key}` must be a list")
    if ("backstay" in names) == wanted:
        return False
    # At the front, since comments that follow a list belong to its last item.
    names.insert(0, "backstay") if wanted else names.remove("backstay")
    settings[key] = names if names else []
    return True
