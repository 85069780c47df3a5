"""Checks every step of a chain before the first one runs."""

import re
from typing import Any, NamedTuple, NoReturn

from ...common import api
from ...common.arguments import validate, well_formed
from ...common.catalog import Json, Tool
from ...common.errors import BackstayError, Code
from ...core.caller import Caller
from ...core.discovery import permitted
from ...effect import ValidationError
from . import references, validation
from .operations import BUILT_IN, require_usable

_MOST_STEPS = 100
_DEEPEST = 32
_MOST_REFERENCES = 100
_SHORT_NAMES = {"search": "semble_search"}


class Step(NamedTuple):
    id: str
    tool: Tool
    params: Json
    retries: int
    quiet: bool


def _refuse(message: str) -> NoReturn:
    raise BackstayError(Code.INVALID_ARGUMENT, message)


def planned(client: Caller, given: list[api.RunStepsRequestStep], is_indirect: bool) -> list[Step]:
    if not 0 < len(given) <= _MOST_STEPS:
        _refuse(f"`steps` must hold from 1 to {_MOST_STEPS} steps, not {len(given)}.")
    steps: list[Step] = []
    for number, step in enumerate(given):
        try:
            steps.append(_checked(client, step, steps, is_indirect))
        except (BackstayError, ValidationError) as error:
            code = error.code if isinstance(error, BackstayError) else Code.INVALID_ARGUMENT
            raise BackstayError(code, f"No step was run, because of step {number}: {error.message}") from None
    return steps


def operation_named(client: Caller, name: str) -> Tool:
    if name in BUILT_IN:
        return BUILT_IN[name]
    try:
        tool = permitted(client, _SHORT_NAMES.get(name, name))
    except BackstayError as error:
        if error.code != Code.NOT_FOUND:
            raise
        _refuse(f"{error.message} The built-in operations are {', '.join(BUILT_IN)}.")
    if tool.name == "effect_run":
        _refuse("effect_run cannot be a step; put its steps in this chain.")
    return tool


def _checked(client: Caller, step: api.RunStepsRequestStep, earlier: list[Step], is_indirect: bool) -> Step:
    tool, params, name = operation_named(client, step["operation"]), step.get("params", {}), step.get("id", "")
    known = {other.id for other in earlier} | set(map(str, range(len(earlier))))
    if name and name != str(len(earlier)) and (name in known or not re.fullmatch(r"(?!\d+$)[\w-]{1,64}", name)):
        _refuse(f"The id {name[:64]!r} must be new, not a number, and up to 64 letters, digits, `_` and `-`.")
    if _is_deeper(params, _DEEPEST):
        _refuse(f"`params` is nested more than {_DEEPEST} deep; flatten it.")
    if len(named := list(references.steps_named(params))) > _MOST_REFERENCES:
        _refuse(f"A step may hold {_MOST_REFERENCES} references, not {len(named)}; split it.")
    if unknown := set(named) - known:
        _refuse(f"No earlier step is named {min(unknown)[:64]!r}. To mean the text itself, put a backslash before it.")
    # What refers to an output has no type yet; it is checked when the step runs.
    late = {tool.argument_aliases.get(key, key) for key, value in params.items() if any(references.steps_named(value))}
    properties = tool.input_schema["properties"] | {key: {} for key in late & tool.input_schema["properties"].keys()}
    arguments = validate(tool._replace(input_schema=tool.input_schema | {"properties": properties}), params)
    if tool.name in BUILT_IN:
        require_usable(client, tool.name, arguments)
    if tool.needs_approval and is_indirect:
        advice = "Use the host's own tool, or have the user list effect_run with BACKSTAY_TOOLSETS=effect."
        raise BackstayError(Code.PERMISSION_DENIED, f"Through backstay_call, no step may be {tool.name}. {advice}")
    if tool.name == "write_file" and isinstance(params["content"], str):
        # Its own text is cleaned now, as the text that its references bring must stay as it is.
        params = params | {"content": well_formed(params["content"])}
    if tool.name == "validate" and "schema" not in late:
        validation.check_schema(arguments.get("schema", {}))
    if tool.name == "shell" and not (isinstance(line := arguments["command"], str) and references.can_be_quoted(line)):
        _refuse(
            "`command` must be text. Its references are quoted for you, so each must stand outside quotes, and "
            'before any substitution, comment or here-document. Assign it first: x={{steps.0.output}}; echo "$x"'
        )
    return Step(name or str(len(earlier)), tool, params, step.get("retries", 0), step.get("quiet", False))


def _is_deeper(value: Any, depth: int) -> bool:
    if depth < 0:
        return True
    if isinstance(value, dict):
        value = list(value.values())
    return isinstance(value, list) and any(_is_deeper(item, depth - 1) for item in value)
