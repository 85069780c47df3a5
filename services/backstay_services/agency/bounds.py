"""Limits on what one request may hold, so that no one call can swamp the store or a model's context."""

import json
from typing import Any, NoReturn

from backstay.common.errors import BackstayError, Code

_NAME_CHARS = 500
_MOST_ITEMS = 500
_PROSE = {"message", "description", "task_description", "overview", "result", "note", "reason", "validation", "body"}
_PROSE |= {"requirements", "scenarios", "added", "modified", "removed"}
_OBJECTS = ("card", "metadata", "context", "tags")


def check(request: dict[str, Any], text_bytes: int) -> None:
    for name, value in request.items():
        # Artifacts have a limit of their own.
        if name != "artifacts":
            _check(name, value, text_bytes)


def _check(name: str, value: Any, text_bytes: int) -> None:
    if name in _OBJECTS:
        _check_size(name, json.dumps(value, ensure_ascii=False), text_bytes)
    elif isinstance(value, dict):
        check(value, text_bytes)
    elif isinstance(value, list):
        if len(value) > _MOST_ITEMS:
            _too_large(f"`{name}` has {len(value):,} items, and may have {_MOST_ITEMS}. Send fewer at a time.")
        for item in value:
            _check(name, item, text_bytes)
    elif isinstance(value, str):
        if "\0" in value:
            raise BackstayError(Code.INVALID_ARGUMENT, f"`{name}` holds a NUL character. Remove it.")
        if name in _PROSE:
            _check_size(name, value, text_bytes)
        elif len(value) > _NAME_CHARS:
            _too_large(f"`{name}` has {len(value):,} characters, and may have {_NAME_CHARS}. Shorten it.")


def _check_size(name: str, text: str, limit: int) -> None:
    if len(text.encode()) > limit:
        _too_large(
            f"`{name}` is over {limit:,} bytes. Shorten it, or raise BACKSTAY_AGENCY_MAX_TEXT_BYTES on the stack."
        )


def _too_large(message: str) -> NoReturn:
    raise BackstayError(Code.TOO_LARGE, message)
