"""Converts between JSON and protobuf messages, without the traps of protobuf's own JSON."""

import functools
from collections.abc import Callable
from typing import Any

from google.protobuf import json_format
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

from backstay.common.catalog import Json
from backstay.common.errors import BackstayError, Code


def from_json(kind: Any, body: object) -> Any:
    try:
        if not isinstance(body, dict):
            raise TypeError("expected an object")
        return json_format.ParseDict(body, kind())
    except (json_format.ParseError, TypeError, ValueError, RecursionError) as error:
        raise BackstayError(Code.INVALID_ARGUMENT, f"Not a valid {kind.DESCRIPTOR.name}: {str(error)[:300]}") from None


def to_json(message: Message) -> Json:
    """Keep `false`, 0 and empty lists, and 64-bit numbers as numbers. Only unset optional fields are left out."""
    return {
        name: convert(getattr(message, name))
        for name, is_optional, convert in _fields(message.DESCRIPTOR)
        if not is_optional or message.HasField(name)
    }


@functools.cache
def _fields(kind: Descriptor) -> list[tuple[str, bool, Callable[[Any], Any]]]:
    """Asking a descriptor is slow, so it is done once for each kind of message."""
    return [(field.name, field.has_presence, _converter(field)) for field in kind.fields]


def _converter(field: FieldDescriptor) -> Callable[[Any], Any]:
    if field.message_type and field.message_type.GetOptions().map_entry:
        return lambda entries: {key: _value(entries[key]) for key in sorted(entries)}
    if field.is_repeated:
        return lambda items: [_value(item) for item in items]
    return _value


def _value(value: Any) -> Any:
    if not isinstance(value, Message):
        return value
    if value.DESCRIPTOR.full_name in ("google.protobuf.Struct", "google.protobuf.Value"):
        return _with_whole_numbers(json_format.MessageToDict(value))
    return to_json(value)


def _with_whole_numbers(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_whole_numbers(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_whole_numbers(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
