"""Tells from a host's account of a call that an agent has used `edit_symbol`, and on which file."""

import json
from typing import Any

from .events import Event, FilesEdited

# Each host puts a prefix of its own before it.
TOOL = "edit_symbol"


def edited_by_name(result: object) -> list[Event]:
    """Nothing for a refusal. The reply has told the model of its problems, so they count as shown."""
    if not (reply := _reply_in(result)):
        return []
    shown = "\n".join(problem["message"] for problem in reply.get("new_problems", ()))
    return [FilesEdited([reply["absolute_path"]], shown=shown)]


def _reply_in(result: object) -> dict[str, Any] | None:
    """Hosts wrap a tool's JSON in lists of parts, in objects, and in text of their own."""
    if isinstance(result, str):
        try:
            result = json.JSONDecoder().raw_decode(result, result.index("{"))[0]
        except ValueError:
            return None
    if isinstance(result, dict) and "absolute_path" in result:
        return result
    parts = result.values() if isinstance(result, dict) else result if isinstance(result, list) else ()
    return next(filter(None, map(_reply_in, parts)), None)
