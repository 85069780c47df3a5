"""Checks a tool's arguments against its schema, accepting whatever a model sends that has only one meaning."""

import contextlib
import json
import math
import re
from typing import Any, NoReturn

from .catalog import Json, Tool
from .errors import BackstayError, Code

_INT32 = 2**31 - 1
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_EXPECTED = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "an object",
}


def validate(tool: Tool, arguments: object) -> Json:
    """Return the arguments under their own names, typed, with defaults filled in."""
    given = _convert(f"The arguments of {tool.name}", {"type": "object"}, {} if arguments is None else arguments)
    renamed = {tool.argument_aliases.get(name, name): value for name, value in given.items() if value is not None}
    hidden = {
        name: _convert(f"`{name}`", field, renamed.pop(name)) for name, field in tool.hidden.items() if name in renamed
    }
    return _convert_object(tool.name, tool.input_schema, renamed) | hidden


def _refuse(message: str) -> NoReturn:
    raise BackstayError(Code.INVALID_ARGUMENT, message)


def _convert_object(owner: str, schema: Json, given: Json) -> Json:
    properties = schema["properties"]
    if unknown := [str(name)[:40] for name in given if name not in properties]:
        _refuse(f"{owner} has no argument `{unknown[0]}`. It takes: {', '.join(properties) or 'no arguments'}.")
    result = {}
    for name, field in properties.items():
        value = given.get(name)
        # Some models fill every optional argument, with an empty string if they have nothing to say.
        if value is None or (value == "" and (field.get("type") != "string" or "default" in field)):
            value = field.get("default")
        if name in schema.get("required", ()) and value is None:
            _refuse(f"{owner} needs the argument `{name}`. {field.get('description', '')}".strip())
        if value is not None:
            result[name] = _convert(f"`{name}`", field, value)
    return result


def _reinterpret(kind: str, value: Any) -> Any:
    if isinstance(value, str) and kind != "string":
        text = value
        with contextlib.suppress(ValueError, RecursionError):
            value = json.loads(text.lower() if kind == "boolean" else text)
        if kind == "array" and not isinstance(value, list):
            return [text]
    if kind == "integer" and isinstance(value, float) and value.is_integer():
        return int(value)
    if kind == "string" and type(value) is int:
        return str(value)
    if kind == "array" and isinstance(value, tuple):
        return list(value)
    return value


def _convert(label: str, schema: Json, given: Any) -> Any:
    if (kind := schema.get("type")) is None:
        return given
    value = _reinterpret(kind, given)
    match kind, value:
        case "string", str():
            return _check_text(label, schema, value)
        case "boolean", bool():
            return value
        case ("integer", int()) | ("number", int() | float()) if not isinstance(value, bool):
            limit = _INT32 if kind == "integer" else math.inf
            low, high = schema.get("minimum", -limit), schema.get("maximum", limit)
            if not low <= value <= high:
                _refuse(f"{label} must be from {low} to {high}, not {str(value)[:40]}.")
            return value
        case "array", list():
            return [_convert(f"Each item of {label}", schema["items"], item) for item in value]
        case "object", dict() if "properties" in schema:
            return _convert_object(label, schema, value)
        case "object", dict():
            values = schema.get("additionalProperties", {})
            return {key: _convert(f"Each value of {label}", values, item) for key, item in value.items()}
    _refuse(f"{label} must be {_EXPECTED[kind]}, not {repr(given)[:60]}.")


def _check_text(label: str, schema: Json, text: str) -> str:
    if choices := schema.get("enum"):
        match = next((choice for choice in choices if choice.lower() == text.strip().lower()), None)
        return str(match or _refuse(f"{label} must be one of {', '.join(choices)}, not {text[:60]!r}."))
    return well_formed(text)


def well_formed(text: str) -> str:
    """JSON can carry half a surrogate pair; UTF-8 cannot."""
    return text if text.isascii() else _LONE_SURROGATE.sub("\ufffd", text)
