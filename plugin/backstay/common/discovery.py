"""The two tools that reach all others, for the client and the gateway alike."""

from collections.abc import Sequence

from . import catalog
from .catalog import Json, Tool
from .errors import BackstayError, Code
from .ranking import ranked

_MATCHES = 5


def search(query: str, tools: Sequence[Tool]) -> Json:
    ranking = ranked(query, tools)
    if ranking.fits:
        return {"results": [tool.summary() for tool in ranking.tools[:_MATCHES]]}
    # One word, or none, is a look around.
    if len(query.split()) > 1:
        nearest = f" Nearest by a word: {', '.join(tool.name for tool in ranking.tools[:3])}." if ranking.tools else ""
        return {
            "results": [],
            "toolsets": {},
            "note": f"No tool fits.{nearest} Ask for a tool by its name, or with no query for all names.",
        }
    toolsets: dict[str, list[str]] = {}
    for tool in tools:
        toolsets.setdefault(tool.toolset, []).append(tool.name)
    return {"results": [], "toolsets": toolsets}


def reachable(name: str) -> Tool:
    """Find the tool for `backstay_call`. Hosts approve by the outer name, so it must not hide a risky tool."""
    tool = catalog.find(name)
    if tool.name == "backstay_call":
        raise BackstayError(Code.INVALID_ARGUMENT, "backstay_call cannot call itself; name the tool that you want.")
    if tool.needs_approval:
        raise BackstayError(
            Code.PERMISSION_DENIED,
            f"{name} runs commands or changes files, so it must be called by its own name. "
            f"To list it, start the host with BACKSTAY_TOOLSETS={tool.toolset}.",
        )
    return tool
