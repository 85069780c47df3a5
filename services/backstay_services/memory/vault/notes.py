"""Reads one note as Obsidian does: front matter, tags, and links."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from ...runtime.text import shown
from ..terms import terms

_FRONT_MATTER = re.compile(r"\A\s{0,10}---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE)
_LONGEST_FRONT_MATTER = 20_000
_FENCE = re.compile(r"^[ \t]*(?:```|~~~).*$", re.MULTILINE)
_WIKI_LINK = re.compile(r"\[\[([^\[\]\n]{1,500})\]\]")
# A target may hold pairs of brackets, or anything between `<` and `>`; a heading and a title may follow it.
_MARKDOWN_LINK = re.compile(
    r"""\]\((?:<([^<>:\n]{1,500}?\.(?:md|markdown))(?:#[^<>\n]{0,200})?>"""
    r"""|((?:[^():\n]|\([^():\n]{0,100}\)){1,500}?\.(?:md|markdown))(?:#[^()\n]{0,200})?)"""
    r"""(?: +["'][^\n]{0,200}?["'])?\)""",
    re.IGNORECASE,
)
_TAG = re.compile(r"(?<!\S)#([\w/-]*[^\W\d][\w/-]*)")
_HEADING = re.compile(r"^# +(.+)", re.MULTILINE)
_TASK = re.compile(r"^[ \t>]*(?:[-*+]|\d+[.)]) \[ \] +(\S.*)", re.MULTILINE)


@dataclass(frozen=True)
class Parsed:
    """All that follows from a note's bytes, whatever its path."""

    body: str
    # The line of the file on which the body starts.
    first_line: int
    title: str
    heading: str
    aliases: list[str]
    tags: list[str]
    properties: dict[str, str]
    targets: list[str]
    tasks: list[str]
    counts: Counter[str]
    length: int
    problem: str


def folded(name: str) -> str:
    """macOS stores names decomposed, and links ignore case."""
    return unicodedata.normalize("NFC", name).casefold().strip()


def link_target(link: str) -> str:
    """The note that `[[folder/Note#Heading|label]]` names."""
    return re.split(r"\\?\||#", link.strip().removeprefix("!").removeprefix("[[").removesuffix("]]"))[0].strip()


def parse(data: bytes) -> Parsed:
    text = shown(data)
    header = _FRONT_MATTER.match(text[:_LONGEST_FRONT_MATTER])
    fields = _fields(header[1]) if header else {}
    # Front matter that cannot be read stays in the body, where it is still found.
    start = header.end() if header and fields is not None else 0
    problem = ""
    if fields is None:
        problem, fields = "Its front matter is not valid YAML.", {}
    body = text[start:]
    outside_fences = "".join(_FENCE.split(body)[::2])
    prose = re.sub(r"`[^`\n]*`", "", outside_fences)
    aliases = _listed(fields.pop("aliases", None) or fields.pop("alias", None), ",")
    tags = [tag.lstrip("#") for tag in _listed(fields.pop("tags", None) or fields.pop("tag", None), r"[,\s]")]
    properties = {name: ", ".join(_listed(value)) for name, value in fields.items()}
    links = [
        *_WIKI_LINK.findall(text[:start] + prose),
        *(unquote("".join(each)) for each in _MARKDOWN_LINK.findall(prose)),
    ]
    heading = _HEADING.search(prose)
    found = terms(" ".join([body, *properties.values()]))
    return Parsed(
        body=body,
        first_line=text.count("\n", 0, start) + 1,
        title=properties.pop("title", ""),
        heading=heading[1].strip() if heading else "",
        aliases=aliases,
        tags=list(dict.fromkeys([*tags, *_TAG.findall(prose)])),
        properties=properties,
        targets=list(dict.fromkeys(filter(None, map(link_target, links)))),
        tasks=_TASK.findall(outside_fences),
        counts=Counter(found),
        length=len(found),
        problem=problem,
    )


def _fields(header: str) -> dict[str, Any] | None:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        # The base loader keeps every value as it was typed: `no` and `2024-01-02` stay text.
        loaded = YAML(typ="base").load(header) or {}
    except (YAMLError, RecursionError, ValueError, TypeError):
        return None
    return {_text(name).lower(): value for name, value in loaded.items()} if isinstance(loaded, dict) else None


def _text(value: object) -> str:
    return value.encode(errors="replace").decode().strip() if isinstance(value, str) else ""


def _listed(value: object, separator: str = "") -> list[str]:
    """Only text and lists of text are read, so YAML's aliases cannot multiply."""
    items: list[Any] = [value]
    if isinstance(value, list):
        items = value
    elif separator:
        items = re.split(separator, _text(value))
    return [text for item in items if (text := _text(item))]
