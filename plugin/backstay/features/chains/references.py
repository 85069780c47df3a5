"""`{{steps.ID.path}}`: how a step uses the output of an earlier one."""

import json
import re
import shlex
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ...common.catalog import Json
from ...effect import NotFoundError, ValidationError

# `${{ … }}` belongs to GitHub Actions, and a backslash escapes ours.
_REFERENCE = re.compile(r"(?<![$\\])\{\{ ?steps\.([\w-]+)((?:\.[\w-]+|\[\d+\])*) ?\}\}")
_ESCAPED = re.compile(r"\\(?=\{\{ ?steps\.)")
# After any of these, the shell may not take single quotes as quotes.
_OTHER_SYNTAX = re.compile(r"[`#]|<<|\$[({\['\"]|\(\(|\[\[")
_LONGEST_TEXT = 20_000_000


def steps_named(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield from (match[1] for match in _REFERENCE.finditer(value))
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from steps_named(item)


def can_be_quoted(command: str) -> bool:
    """Whether each reference stands where quoting its value makes it one plain word."""
    for match in _REFERENCE.finditer(command):
        before = _REFERENCE.sub("word", command[: match.start()])
        try:
            shlex.split(before)
        except ValueError:
            return False
        if _OTHER_SYNTAX.search(before):
            return False
    return True


def filled(value: Any, outputs: Mapping[str, Json]) -> Any:
    """A text that is one reference and nothing else becomes the value itself, of whatever type."""
    if isinstance(value, dict):
        return {key: filled(item, outputs) for key, item in value.items()}
    if isinstance(value, list):
        return [filled(item, outputs) for item in value]
    if not isinstance(value, str):
        return value
    whole = _REFERENCE.fullmatch(value)
    return _look_up(whole, outputs) if whole else _interpolated(value, outputs, _as_text)


def filled_command(command: str, outputs: Mapping[str, Json]) -> str:
    """A value becomes one quoted word, and a list a word for each item."""

    def words(value: Any) -> str:
        return shlex.join(map(_as_text, value if isinstance(value, list) else [value]))

    return _interpolated(command, outputs, words)


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _interpolated(text: str, outputs: Mapping[str, Json], show: Callable[[Any], str]) -> str:
    pieces: list[str] = []
    position = 0
    for match in _REFERENCE.finditer(text):
        pieces += [_ESCAPED.sub("", text[position : match.start()]), show(_look_up(match, outputs))]
        position = match.end()
        if sum(map(len, pieces)) > _LONGEST_TEXT:
            raise ValidationError(
                f"With its references, a text is over {_LONGEST_TEXT:,} characters; use less of them."
            )
    return "".join([*pieces, _ESCAPED.sub("", text[position:])])


def _look_up(reference: re.Match[str], outputs: Mapping[str, Json]) -> Any:
    value: Any = outputs[reference[1]]
    for key in re.findall(r"[\w-]+", reference[2]):
        try:
            value = value[int(key)] if isinstance(value, list) else {**value}[key]
        except (LookupError, ValueError, TypeError):
            found = "a single value"
            if isinstance(value, dict | list):
                found = ", ".join(value) if isinstance(value, dict) else f"a list of {len(value)}"
            raise NotFoundError(f"{reference[0]} has no `{key}`; what is there: {found}.") from None
    return value
