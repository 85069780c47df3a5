"""/mcp: streamable HTTP, for the tools that need no working tree."""

from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Receive, Scope, Send

from backstay.common import catalog
from backstay.common.errors import BackstayError
from backstay.common.render import for_model
from backstay.common.version import VERSION

from .dispatch import Dispatcher, needs_client


async def handle(dispatcher: Dispatcher, scope: Scope, receive: Receive, send: Send) -> None:
    """Serve one request. Nothing is kept between requests, so any gateway can take the next."""

    async def list_tools(context: Any, params: object) -> types.ListToolsResult:
        usable = [tool for tool in catalog.tools() if not needs_client(tool) and dispatcher.caller.may(tool.scope)]
        chosen = catalog.listed(context.request.query_params.get("toolsets", ""))
        return types.ListToolsResult(tools=[types.Tool(**tool.mcp_listing()) for tool in chosen if tool in usable])

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            reply, failed = await dispatcher.call(params.name, params.arguments or {}), False
        except BackstayError as error:
            reply, failed = error.to_json(), True
        picture = reply.pop("png_base64", None)
        content: list[types.ContentBlock] = [types.TextContent(type="text", text=for_model(reply))]
        if picture:
            content.append(types.ImageContent(type="image", data=picture, mime_type="image/png"))
        return types.CallToolResult(content=content, is_error=failed)

    server = Server("backstay", version=VERSION, on_list_tools=list_tools, on_call_tool=call_tool)
    # No check of the Host header: a page that rebinds DNS to reach this port still has no token.
    manager = StreamableHTTPSessionManager(
        server, json_response=True, stateless=True, max_request_body_size=dispatcher.settings.max_request_bytes
    )
    async with manager.run():
        await manager.handle_request(scope, receive, send)
