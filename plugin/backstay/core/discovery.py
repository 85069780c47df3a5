"""`dev_tool_search` and `backstay_call`, answered from the bundled catalog."""

from typing import cast

from ..common import api, catalog, discovery
from ..common.catalog import Json, Tool
from ..common.errors import BackstayError, Code
from .caller import Caller


def _offered(client: Caller) -> list[Tool]:
    return catalog.listed("all", client.settings.exclude_tools)


def find_tools(client: Caller, arguments: api.FindToolsRequest) -> api.FindToolsResponse:
    return cast(api.FindToolsResponse, discovery.search(arguments.get("query", ""), _offered(client)))


def permitted(client: Caller, name: str) -> Tool:
    """Find a tool that is to be called under another's name."""
    tool = discovery.reachable(name)
    if tool not in _offered(client):
        raise BackstayError(Code.PERMISSION_DENIED, f"{tool.name} is turned off by BACKSTAY_EXCLUDE_TOOLS.")
    return tool


def call_tool(client: Caller, arguments: api.CallToolRequest) -> Json:
    tool = permitted(client, arguments["name"])
    notice = {"indirect": True} if "indirect" in tool.hidden else {}
    return client.call(tool.name, arguments.get("arguments", {}) | notice)


TOOLS = dict([api.DEV_TOOL_SEARCH.answered_by(find_tools), api.BACKSTAY_CALL.answered_by(call_tool)])
