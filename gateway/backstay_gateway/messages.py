"""Converts between JSON and protobuf messages, without the traps of protobuf's own JSON."""

from typing import Any

from google.protobuf import json_format
from google.protobuf.descriptor import FieldDescriptor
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
        field.name: _field(field, getattr(message, field.name))
        for field in message.DESCRIPTOR.fields
        if not field.has_presence or message.HasField(field.name)
    }


def _field(field: FieldDescriptor | Any, value: Any) -> Any:
    if field.message_type and field.message_type.GetOptions().map_entry:
        return {key: _value(value[key]) for key in sorted(value)}
    return [_value(item) for item in value] if field.is_repeated else _value(value)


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
