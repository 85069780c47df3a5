"""`dev_tool_search` and `backstay_call`, for callers that have no Backstay client."""

from backstay.common import catalog, discovery
from backstay.common.catalog import Json
from backstay_proto.v1 import discovery_pb2 as pb

from .. import messages
from ..dispatch import Dispatcher


async def find_tools(dispatcher: Dispatcher, request: pb.FindToolsRequest) -> Json:
    return discovery.search(request.query, [tool for tool in catalog.tools() if dispatcher.caller.may(tool.scope)])


async def call_tool(dispatcher: Dispatcher, request: pb.CallToolRequest) -> Json:
    arguments = messages.to_json(request).get("arguments", {})
    return await dispatcher.call(discovery.reachable(request.name).name, arguments)
