"""JSON with comments and trailing commas, as editors keep their settings. An edit moves nothing else."""

import json
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from backstay.common.catalog import Json

from . import json_format
from .values import is_same

_STRING, _COMMENT = r'"(?:\\.|[^"\\])*"', r"//[^\n]*|/\*.*?\*/"
_TOKEN = re.compile(rf"{_COMMENT}|(?P<token>{_STRING}|[\[\]{{}},:]|[^\s\[\]{{}},:/]+)", re.DOTALL)
_REST_OF_LINE = re.compile(r"[ \t]*//[^\n]*")


class _Item(NamedTuple):
    """An object's member or an array's element. `comma` is the place of the comma after it, or -1."""

    key: str | int
    start: int
    value: int
    end: int
    comma: int


def parse(text: str) -> Json:
    def blanked(found: re.Match[str]) -> str:
        return found[1] or re.sub(r"[^\n]", " ", found[0])

    # Blanks keep an error's line and column right.
    plain = re.sub(rf"({_STRING})|{_COMMENT}", blanked, text, flags=re.DOTALL)
    return json_format.parse(re.sub(rf"({_STRING})|,(?=\s*[\]}}])", blanked, plain))


def drafts(text: str, old: Json, new: Json) -> Iterator[Callable[[], str]]:
    if first := next(_tokens(text, 0), None):
        yield lambda: _edited(text, first.start(), old, new)
    else:
        yield lambda: f"{text.rstrip()}\n{json.dumps(new, indent=2)}\n".lstrip("\n")


def _tokens(text: str, start: int) -> Iterator[re.Match[str]]:
    return (found for found in _TOKEN.finditer(text, start) if found["token"])


def _items(text: str, opening: int) -> list[_Item]:
    items: list[_Item] = []
    depth, own = 0, list[re.Match[str]]()
    for token in _tokens(text, opening + 1):
        if depth or token[0] not in (",", "]", "}"):
            depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
            own.append(token)
            continue
        if own:
            key, value = (json.loads(own[0][0]), own[2]) if text[opening] == "{" else (len(items), own[0])
            items.append(
                _Item(key, own[0].start(), value.start(), own[-1].end(), token.start() if token[0] == "," else -1)
            )
        if token[0] != ",":
            break
        own = []
    return items


def _edited(text: str, opening: int, old: Json | list[object], new: Json | list[object]) -> str:
    """Of the object or array that starts at `opening`."""
    if isinstance(old, list) or isinstance(new, list):
        for number in reversed([number for number, value in enumerate(old) if value not in new]):
            text = _without(text, opening, number)
        for value in (value for value in new if value not in old):
            text = _appended(text, opening, json.dumps(value))
        return text
    for key in old.keys() - new.keys():
        text = _without(text, opening, key)
    for key, value in reversed(new.items()):
        if key not in old:
            text = _with_member(text, opening, key, value)
        elif not is_same(old[key], value):
            item = _item(text, opening, key)
            if isinstance(value, dict | list) and type(value) is type(old[key]):
                text = _edited(text, item.value, old[key], value)
            else:
                text = text[: item.value] + json.dumps(value) + text[item.end :]
    return text


def _item(text: str, opening: int, key: str | int) -> _Item:
    """Of two members with one name, the later counts."""
    return next(item for item in reversed(_items(text, opening)) if item.key == key)


def _with_member(text: str, opening: int, key: str, value: object) -> str:
    """It goes first, so that no line of the user's needs a comma."""
    line = text[text.rfind("\n", 0, opening) + 1 : opening]
    step = found[1] if (found := re.search(r'(?m)^([ \t]+)"', text)) else "  "
    outer = line[: len(line) - len(line.lstrip())]
    member = f"\n{json.dumps(key)}: {json.dumps(value, indent=step)}".replace("\n", f"\n{outer}{step}")
    place = comment.end() if (comment := _REST_OF_LINE.match(text, opening + 1)) else opening + 1
    if _items(text, opening):
        member += ","
    elif text[place] == "}":
        member += f"\n{outer}"
    return text[:place] + member + text[place:]


def _appended(text: str, opening: int, element: str) -> str:
    if not (items := _items(text, opening)):
        return text[: opening + 1] + element + text[opening + 1 :]
    return f"{text[: items[-1].end]}, {element}{text[items[-1].end :]}"


def _without(text: str, opening: int, key: str | int) -> str:
    item, items = _item(text, opening, key), _items(text, opening)
    start = len(text[: item.start].rstrip())
    if item.comma >= 0 and (isinstance(key, str) or not key):
        # What follows on its line must not join a comment on the line before.
        keeps_line = "//" in text[text.rfind("\n", 0, start) + 1 : start] and text[item.comma + 1] != "\n"
        return text[: item.start if keeps_line else start] + text[item.end : item.comma] + text[item.comma + 1 :]
    if number := items.index(item):
        comma = items[number - 1].comma
        between = text[comma + 1 : item.start]
        return text[:comma] + (between if between.strip() else "") + text[item.end :]
    is_alone = start == opening + 1 and text[item.end :].lstrip()[0] in "]}"
    return text[:start] + (text[item.end :].lstrip() if is_alone else text[item.end :])
