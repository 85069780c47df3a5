"""Hermes: a copy of the `backstay` package as a directory plugin, which survives updates of Hermes's environment."""

import io
import os
import re
from pathlib import Path
from typing import Any

from backstay import __version__
from backstay.common.environment import home
from backstay.common.hermes import hermes_home

from .changes import PACKAGE, Change, FolderChange, edited, read_folder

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
    return (hermes_home() / "plugins/backstay").exists()


def connect(profile: Path | None = None) -> list[Change]:
    folder = profile or hermes_home()
    chosen = f'os.environ.setdefault("BACKSTAY_HOME", {str(home())!r})\n\n' if os.environ.get("BACKSTAY_HOME") else ""
    files = {f"backstay/{name}": content for name, content in read_folder(PACKAGE).items()}
    files |= {"plugin.yaml": _MANIFEST.encode(), "__init__.py": _LOADER.format(home=chosen).encode()}
    return [
        FolderChange(folder / "plugins/backstay", files),
        edited(folder / "config.yaml", lambda t: _switch(t, True)),
    ]


def disconnect() -> list[Change]:
    folder = hermes_home()
    return [edited(folder / "config.yaml", lambda t: _switch(t, False)), FolderChange(folder / "plugins/backstay", {})]


def _switch(text: str, on: bool) -> str:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError
    from ruamel.yaml.util import load_yaml_guess_indent

    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 10_000
    try:
        config = yaml.load(text)
        _, indent, offset = load_yaml_guess_indent(text)
    except YAMLError as error:
        raise ValueError(str(error)) from None
    if config is None:  # Empty, or only comments.
        return f"{text.rstrip()}\nplugins:\n  enabled: [backstay]\n".lstrip("\n") if on else text
    if not isinstance(config, dict) or not isinstance(plugins := config.get("plugins") or {}, dict):
        raise ValueError("it, and `plugins` in it, must be mappings")
    if not _set_member(plugins, "enabled", on) | (on and _set_member(plugins, "disabled", False)):
        return text
    config["plugins"] = plugins
    if plugins == {"enabled": []}:
        del config["plugins"]
    nested = re.search(r"^\w.*:\s*\n(?:\s*#.*\n)*( +)\w", text, re.MULTILINE)
    yaml.indent(mapping=len(nested.group(1)) if nested else 2, sequence=indent or 2, offset=offset or 0)
    yaml.explicit_start = text.startswith("---")
    output = io.StringIO()
    yaml.dump(config, output)
    return output.getvalue()


def _set_member(plugins: dict[str, Any], key: str, wanted: bool) -> bool:
    """Put Backstay in a list or take it out; tell whether that changed anything."""
    names = plugins.get(key) or []
    if not isinstance(names, list):
        raise ValueError(f"`plugins.{key}` must be a list")
    if ("backstay" in names) == wanted:
        return False
    # At the front, since comments that follow a list belong to its last item.
    names.insert(0, "backstay") if wanted else names.remove("backstay")
    plugins[key] = names if names else []
    return True
