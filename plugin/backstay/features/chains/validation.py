"""The `validate` step: the syntax of a text, or the shape of a value by a part of JSON Schema."""

import ast
import json
import tomllib
from collections.abc import Callable, Iterator
from typing import Any

from ...common.catalog import Json
from ...effect import ValidationError

_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "array": (list,),
    "object": (dict,),
    "null": (type(None),),
}
_PARSERS: dict[str, Callable[[str], object]] = {"json": json.loads, "toml": tomllib.loads, "python": ast.parse}
SCHEMA_TYPES = [*_TYPES, *_PARSERS]
# The keywords of the least and the most: for a number of its value, otherwise of its length.
_BOUNDS: dict[type, tuple[str, str]] = {
    int: ("minimum", "maximum"),
    float: ("minimum", "maximum"),
    str: ("minLength", "maxLength"),
    list: ("minItems", "maxItems"),
}
# Not `pattern`: Python's regular expressions cannot be interrupted, so a bad one would freeze the host.
_KEYWORDS: dict[str, Any] = {
    "type": str | list,
    "const": object,
    "enum": list,
    "required": list,
    "properties": dict,
    "items": dict,
    "additionalProperties": bool,
    "title": str,
    "description": str,
    **{keyword: int | float for pair in _BOUNDS.values() for keyword in pair},
}
_MOST_PROBLEMS = 20


def _listed(types: str | list[str]) -> list[str]:
    return [types] if isinstance(types, str) else types


def _are_types(names: list[str]) -> bool:
    return bool(names) and all(isinstance(name, str) and name in _TYPES for name in names)


def check_schema(schema: Any) -> None:
    """A keyword that was ignored would pass wrong data, so it is refused."""
    if not isinstance(schema, dict):
        raise ValidationError("A schema must be an object.")
    for keyword, value in schema.items():
        if keyword not in _KEYWORDS:
            raise ValidationError(f"`schema` cannot use `{keyword}`. It may use: {', '.join(_KEYWORDS)}.")
        if not isinstance(value, _KEYWORDS[keyword]) or (keyword == "type" and not _are_types(_listed(value))):
            raise ValidationError(f"`{keyword}` in `schema` cannot be {repr(value)[:60]}; correct it.")
    for part in (*schema.get("properties", {}).values(), *([schema["items"]] if "items" in schema else [])):
        check_schema(part)


def validate(data: Any, schema_type: str, schema: Json) -> None:
    if parse := _PARSERS.get(schema_type):
        try:
            # JSON may come as the value itself.
            parsed = data if schema_type == "json" and not isinstance(data, str) else parse(data)
        except (ValueError, SyntaxError, TypeError, AttributeError, RecursionError) as error:
            raise ValidationError(f"`data` is not valid {schema_type}: {error}") from None
        data = data if schema_type == "python" else parsed
    elif schema_type:
        schema = schema | {"type": schema_type}
    check_schema(schema)
    if problems := list(_problems("data", data, schema)):
        raise ValidationError(" ".join(problems[:_MOST_PROBLEMS]))


def _problems(place: str, value: Any, schema: Json) -> Iterator[str]:
    if "type" in schema and not any(type(value) in _TYPES[name] for name in _listed(schema["type"])):
        yield f"{place} must be of type {' or '.join(_listed(schema['type']))}, not {repr(value)[:60]}."
        return
    for keyword in schema.keys() & {"const", "enum"}:
        allowed = schema["enum"] if keyword == "enum" else [schema["const"]]
        if not any(value == one and isinstance(value, bool) == isinstance(one, bool) for one in allowed):
            yield f"{place} must be {' or '.join(map(repr, allowed))}, not {repr(value)[:60]}."
    if type(value) in _BOUNDS:
        least, most = _BOUNDS[type(value)]
        size = len(value) if isinstance(value, str | list) else value
        if size < schema.get(least, size):
            yield f"{place} has {size}, and `{least}` is {schema[least]}."
        if size > schema.get(most, size):
            yield f"{place} has {size}, and `{most}` is {schema[most]}."
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _problems(f"{place}.{index}", item, schema.get("items", {}))
    if isinstance(value, dict):
        yield from (f"{place} lacks `{name}`." for name in schema.get("required", ()) if str(name) not in value)
        for name, item in value.items():
            if name in schema.get("properties", {}):
                yield from _problems(f"{place}.{name}", item, schema["properties"][name])
            elif schema.get("additionalProperties") is False:
                yield f"{place} must not have `{name}`."
