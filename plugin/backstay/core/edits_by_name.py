"""Tells from a host's account of a call that an agent has used `edit_symbol`, and on which file."""

import json
from typing import Any

from .events import Event, FilesEdited

# A host's name for the tool ends with this, after a prefix of the host's own.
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
    if isinstance(result, dict):
        if "absolute_path" in result:
            return result
        result = list(result.values())
    if isinstance(result, list):
        return next(filter(None, map(_reply_in, result)), None)
    return None
