"""Calls to a stack of an earlier release, which lacks some tools and arguments.

The client has checked a call against its own catalog, so a stack that does not know one of its names is older.
"""

import re
from collections.abc import Callable

from ..common.catalog import Json, Tool
from ..common.errors import BackstayError, Code
from ..common.version import VERSION

# The client adds these by itself, and they only make an answer better.
_HINTS = ("history",)


def send_as_understood(tool: Tool, arguments: Json, send: Callable[[Json], Json]) -> Json:
    """Leave out a new argument that only has its default. For anything else that is new, say what to upgrade."""
    try:
        return send(arguments)
    except BackstayError as error:
        if error.message.startswith(f"There is no tool named {tool.name!r}"):
            raise too_old(f"the tool {tool.name}") from None
        unknown = re.match(rf"{tool.name} has no argument `(\w+)`", error.message)
        if not unknown or unknown[1] not in arguments:
            raise
    name = unknown[1]
    field = tool.input_schema["properties"].get(name, {})
    if name not in _HINTS and arguments[name] and arguments[name] != field.get("default"):
        raise too_old(f"the argument `{name}` of {tool.name}")
    return send_as_understood(tool, {key: value for key, value in arguments.items() if key != name}, send)


def too_old(lacking: str) -> BackstayError:
    advice = "Upgrade the stack. If it is the embedded one, `backstay stop` is enough."
    message = f"The stack is older than this client ({VERSION}), and lacks {lacking}. {advice}"
    return BackstayError(Code.FAILED_PRECONDITION, message)
