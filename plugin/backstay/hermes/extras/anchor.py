"""Narrows the tool list of a conversation's first model request."""

from typing import TYPE_CHECKING

from ...common import api
from ...common.catalog import Json, names_in
from .. import internals
from ..sessions import session
from ..settings import HermesSettings
from ..support import why_off
from .switches import ANCHORED

if TYPE_CHECKING:
    from ..context import Context


def first_tools() -> set[str]:
    return names_in(HermesSettings.load().anchored_tools)


def _name(tool: Json) -> str:
    """In any provider's format. For an Anthropic subscription, Hermes adds a prefix."""
    name = (tool.get("function") or tool.get("toolSpec") or tool).get("name", "")
    return str(name).removeprefix("mcp__").removeprefix("mcp_")


def narrowed(request: Json) -> Json:
    """A request that would be left with no tool stays as it is."""
    if "toolConfig" in request:  # Bedrock.
        return request | {"toolConfig": narrowed(request["toolConfig"])}
    wanted = first_tools()
    if "dev_tool_search" in wanted:
        # Where Hermes hides a plugin's tools, its own search is the way to the rest.
        wanted.add(internals.TOOL_SEARCH)
    kept = [tool for tool in request.get("tools") or () if _name(tool) in wanted]
    return request | {"tools": kept} if kept else request


def status(ctx: "Context", session_id: str) -> api.AnchoringResponse:
    reason = why_off("anchoring")
    reply: api.AnchoringResponse = {
        "enabled": not reason and ANCHORED.is_on(ctx),
        "first_tools": sorted(first_tools()),
        "promoted": session(session_id).has_been_answered,
    }
    if reason:
        reply["note"] = reason
    return reply
