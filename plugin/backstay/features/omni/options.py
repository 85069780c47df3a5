"""Reads the distiller's options: a variable comes before config.json, and that before the default.

A mistake in them must not cost the agent its terminal, so it is reported and the rest still applies.
"""

import json
import os
import time
from pathlib import Path
from typing import Any, NamedTuple

from ...common import catalog
from ...common.catalog import Json, Tool
from ...common.environment import BOOLEANS, home
from ...common.files import decode, write_atomically
from ...common.hermes import hermes_home
from .settings import OmniOptions

_RANGES = {"timeout_seconds": (1, 3600), "max_input_chars": (1000, 20_000_000), "max_output_chars": (1000, 2_000_000)}
_EXPECTED = {bool: "true or false", int: "a whole number", str: "a list of names"}
# They named the binary of hermes-omni-plugin, which is not needed.
_OBSOLETE = ("omni_path", "omniPath")


class Configuration(NamedTuple):
    options: OmniOptions
    # What config.json says, less its mistakes.
    saved: Json
    problems: list[str]


def config_path() -> Path:
    """The file of hermes-omni-plugin, if the user has one."""
    inherited = hermes_home() / "plugin-data/hermes-omni-plugin/config.json"
    return inherited if inherited.exists() else home() / "omni/config.json"


def load() -> OmniOptions:
    return read().options


def read() -> Configuration:
    path, problems = config_path(), []
    values: Json = {}
    try:
        saved = json.loads(decode(path.read_bytes()).strip() or "{}")
        if not isinstance(saved, dict):
            raise ValueError("it must hold an object")
    except FileNotFoundError:
        saved = {}
    except (OSError, ValueError, RecursionError) as error:
        saved, problems = {}, [f"{path} cannot be read, so none of it applies: {error}."]
    for name in [name for name in saved if name not in OmniOptions.declared and name not in _OBSOLETE]:
        problems.append(f"{path} has `{name}`, which is no option.")
        del saved[name]
    for name, (variable, default, _) in OmniOptions.declared.items():
        kind = type(default)
        for source, given in ((f"`{name}` in {path}", saved.get(name)), (variable, os.environ.get(variable) or None)):
            try:
                values |= {} if given is None else {name: _convert(name, kind, given)}
            except (KeyError, ValueError, TypeError, OverflowError):
                problems.append(f"{source} is ignored: it must be {_EXPECTED[kind]}, not {str(given)[:40]!r}.")
                saved = {key: value for key, value in saved.items() if key != name or source == variable}
    return Configuration(OmniOptions(**values), saved, problems)


def _convert(name: str, kind: type, given: Any) -> Any:
    if kind is bool:
        return BOOLEANS[str(given).strip().lower()]
    if kind is int:
        low, high = _RANGES[name]
        return min(max(int(given), low), high)
    return given if isinstance(given, str) else " ".join(given)


def as_json(options: OmniOptions) -> Json:
    return vars(options) | {"dangerous_env_vars": sorted(catalog.names_in(options.dangerous_env_vars))}


def rewrite(saved: Json) -> str:
    """Write config.json anew, with the defaults for all that `saved` lacks, and say what was done."""
    path, note = config_path(), ""
    if path.exists():
        now = time.time()
        stamp = f"{time.strftime('%Y%m%dT%H%M%S', time.gmtime(now))}{int(now % 1 * 1e6):06}Z"
        backup = path.with_name(f"{path.name}.{stamp}.bak")
        write_atomically(backup, path.read_bytes())
        note = f" The old file is {backup}."
    write_atomically(path.resolve(), json.dumps(as_json(OmniOptions()) | saved, indent=2).encode() + b"\n")
    return f"Wrote {path}.{note}"


def offered(tools: list[Tool]) -> list[Tool]:
    """`omni_cmd` is listed by its option alone, whatever the toolsets."""
    options, others = load(), [tool for tool in tools if tool.name != "omni_cmd"]
    excluded = "omni_cmd" in catalog.names_in(os.environ.get("BACKSTAY_EXCLUDE_TOOLS", ""))
    return (
        [*others, catalog.find("omni_cmd")] if options.enabled and options.enable_omni_cmd and not excluded else others
    )
