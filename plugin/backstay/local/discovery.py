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


def call_tool(client: "Client", arguments: Json) -> Json:
    tool = discovery.reachable(arguments["name"])
    if tool not in _offered(client):
        raise BackstayError(Code.PERMISSION_DENIED, f"{tool.name} is turned off by BACKSTAY_EXCLUDE_TOOLS.")
    return client.call(tool.name, arguments.get("arguments"))
