"""Replies as text: compact JSON for models, and readable lines for people."""

import json
import re
from collections.abc import Mapping
from typing import Any

from .catalog import Json

_FOR_PROGRAMS = ("snapshot", "baseline", "passed", "skipped", "file_path", "untrusted")
_BODIES = ("snippet", "patch", "contents")
# In a row, these would pass for the name of the row itself.
_NEEDS_LABEL = ("via", "waits_for", "holder", "assignee")
_ID_CHARS = 12
_LINE_WIDTH = 100
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def _is_id(name: str, value: object) -> bool:
    return name in ("snapshot", "baseline") and isinstance(value, str) and len(value) == 64


def _warning_first(reply: Mapping[str, Any]) -> Mapping[str, Any]:
    """A reader who meets `passed` first may read no further."""
    return {"warning": reply["warning"], **reply} if "warning" in reply else reply


def for_model(reply: Mapping[str, Any]) -> str:
    """Every field stays, as programs read this too. A whole hash would be a third of a short reply's tokens."""
    if isinstance(reply, dict):
        reply = {
            name: value[:_ID_CHARS] if _is_id(name, value) else value for name, value in _warning_first(reply).items()
        }
    return json.dumps(reply, ensure_ascii=False, separators=(",", ":"))


def for_person(reply: Mapping[str, Any]) -> str:
    """Lay out any reply by its shape, so that a new tool needs no code here."""
    lines = ["No results."] if reply.get("results") == [] else []
    for name, value in _warning_first(reply).items():
        if name in _FOR_PROGRAMS or value in ("", [], {}):
            continue
        label = name.replace("_", " ")
        if name in (*_BODIES, "text"):
            lines.append(str(value))
        elif isinstance(value, list) and isinstance(value[0], dict):
            if name != "results":
                lines.append(f"{label}:")
            lines += map(_row, value)
        elif isinstance(value, list) and len(value) > 1 and _runs_together(value):
            lines += [f"{label}:", *(f"  {item}" for item in value)]
        else:
            lines.append(f"{label}: {_inline(value)}")
    return harmless("\n".join(lines)) or "Nothing to show."


def harmless(text: str) -> str:
    """Pages, memories and tasks are others' text, and a terminal obeys control characters."""
    return _CONTROL.sub("?", text.replace("\r\n", "\n"))


def _runs_together(items: list[Any]) -> bool:
    return len(_inline(items)) > _LINE_WIDTH or any(" " in str(item) for item in items)


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {_inline(item)}" for key, item in value.items())
    if isinstance(value, list):
        return " ".join(map(_inline, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value)


def _row(item: Json) -> str:
    rest = dict(item)
    # Elsewhere `source` says where something came from.
    if "start_line" in rest and "source" in rest:
        rest["snippet"] = rest.pop("source")
    numbers = [rest.pop(key) for key in ("start_line", "line", "column") if key in rest]
    place = ":".join(map(str, [rest.pop("file_path"), *numbers])) if "file_path" in rest else ""
    bodies = [text for key in _BODIES if (text := rest.pop(key, "").strip("\n"))]
    body = "".join(f"\n    {line}" if line else "\n" for text in bodies for line in text.split("\n"))
    if "\n" in rest.get("message", ""):
        rest["message"], *more = rest["message"].split("\n")
        body = "".join(f"\n      {line.strip()}" for line in more if line.strip()) + body
    cells = [
        value if isinstance(value, str) and key not in _NEEDS_LABEL else f"{key.replace('_', ' ')} {_inline(value)}"
        for key, value in rest.items()
        if key != "end_line" and value not in ("", [], {})
    ]
    return "  " + "  ".join(filter(None, [place, *cells])) + body
