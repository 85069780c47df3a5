"""The tool catalog, generated from the .proto files with one JSON file per tool."""

import functools
import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from .errors import BackstayError, Code

Json = dict[str, Any]
_FOLDER = Path(__file__).with_name("tools")


class Tool(NamedTuple):
    """See options.proto for the meaning of each field."""

    name: str
    description: str
    aliases: list[str]
    toolset: str
    scope: str
    read_only: bool
    listed: bool
    needs_approval: bool
    warms_up: bool
    via_client: bool
    service: str
    method: str
    runs_on: str
    needs: list[str]
    roles: dict[str, str]
    argument_aliases: dict[str, str]
    hidden: Json
    input_schema: Json
    output_schema: Json

    def summary(self, name: str = "") -> Json:
        return {"name": name or self.name, "description": self.description, "input_schema": self.input_schema}

    def mcp_listing(self) -> Json:
        hints = {"read_only_hint": self.read_only, "destructive_hint": self.needs_approval}
        return self.summary() | {"annotations": hints}


def snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


@functools.cache
def index() -> dict[str, Json]:
    """What it takes to choose among the tools, as reading every tool's file would double a plugin's loading time."""
    with open(f"{_FOLDER}.json", encoding="utf-8") as file:
        return dict(json.load(file))


@functools.cache
def _load(name: str) -> Tool:
    with open(f"{_FOLDER}/{name}.json", encoding="utf-8") as file:
        return Tool(**json.load(file))


@functools.cache
def tools() -> tuple[Tool, ...]:
    return tuple(map(_load, index()))


@functools.cache
def own_names() -> dict[str, str]:
    """Every callable name, aliases included, with the tool's own."""
    return {name: own for own, entry in index().items() for name in (own, *entry["aliases"])}


@functools.cache
def by_name() -> dict[str, Tool]:
    return {name: _load(own) for name, own in own_names().items()}


def find(name: str) -> Tool:
    if own := own_names().get(name):
        return _load(own)
    import difflib

    close = difflib.get_close_matches(name[:80], own_names())
    hint = f"Did you mean {' or '.join(close)}?" if close else "Find one with dev_tool_search."
    raise BackstayError(Code.NOT_FOUND, f"There is no tool named {name[:80]!r}. {hint}")


def names_in(text: str) -> set[str]:
    """Split a setting such as `lsp, semble`."""
    return set(text.replace(",", " ").split())


def listed(toolsets: str = "", excluded: str = "") -> list[Tool]:
    """The tools that a host lists: the default ones and those of `toolsets`, less the excluded."""
    chosen, hidden = names_in(toolsets), names_in(excluded)
    return [
        _load(name)
        for name, entry in index().items()
        if (entry["listed"] or chosen & {"all", entry["toolset"]}) and not hidden & {name, *entry["aliases"]}
    ]
