"""`dev_tool_search` and `backstay_call`, answered from the bundled catalog."""

from typing import TYPE_CHECKING

from ..common import catalog, discovery
from ..common.catalog import Json, Tool
from ..common.errors import BackstayError, Code

if TYPE_CHECKING:
    from ..client import Client


def _offered(client: "Client") -> list[Tool]:
    return catalog.listed("all", client.settings.exclude_tools)


def find_tools(client: "Client", arguments: Json) -> Json:
    return discovery.search(arguments.get("query", ""), _offered(client))


def permitted(client: "Client", name: str) -> Tool:
    """Find a tool that is to be called under another's name."""
    tool = discovery.reachable(name)
    if tool not in _offered(client):
        raise BackstayError(Code.PERMISSION_DENIED, f"{tool.name} is turned off by BACKSTAY_EXCLUDE_TOOLS.")
    return tool


def call_tool(client: "Client", arguments: Json) -> Json:
    tool = permitted(client, arguments["name"])
    notice = {"indirect": True} if "indirect" in tool.hidden else {}
    return client.call(tool.name, arguments.get("arguments", {}) | notice)
