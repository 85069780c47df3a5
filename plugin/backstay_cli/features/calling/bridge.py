"""The MCP bridge: the client's tools on stdin and stdout."""

import base64
import secrets
import threading
from typing import Any

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from backstay import BackstayError, __version__
from backstay.common.render import for_model
from backstay.features.chains.settings import EffectSettings
from backstay.features.local_tools import plain_machine
from backstay.features.web.tools import saved_screenshot

from ...client import Client

_INSTRUCTIONS = (
    "Start a task with code_context, check each edited file with lsp_verify, and finish with check_change and "
    "run_tests. Answers are always about the files as they are now. Ask recall before you redo a decision, and save "
    "a lesson with remember. dev_tool_search finds further tools, and backstay_call runs them."
)


def serve(client: Client) -> None:
    client.conversation = secrets.token_hex(8)
    is_confined = not EffectSettings.load().effect_shell
    client.host = plain_machine(is_confined=is_confined)

    async def list_tools(context: Any, params: object) -> types.ListToolsResult:
        tools = client.tools()
        if not is_confined:  # Its steps can then run commands.
            tools = [tool._replace(needs_approval=True) if tool.name == "effect_run" else tool for tool in tools]
        return types.ListToolsResult(tools=[types.Tool(**tool.mcp_listing()) for tool in tools])

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            name, arguments = params.name, params.arguments
            if name not in {tool.name for tool in client.tools()}:
                # Through backstay_call, it meets the same refusals as it would there.
                name, arguments = "backstay_call", {"name": name, "arguments": arguments}
            reply, failed = await anyio.to_thread.run_sync(client.call, name, arguments, abandon_on_cancel=True), False
        except BackstayError as error:
            reply, failed = error.to_json(), True
        content: list[types.ContentBlock] = [types.TextContent(type="text", text=for_model(reply))]
        if picture := saved_screenshot(reply):
            content.append(
                types.ImageContent(type="image", data=base64.b64encode(picture).decode(), mime_type="image/png")
            )
        return types.CallToolResult(content=content, is_error=failed)

    async def run() -> None:
        server = Server(
            "backstay",
            version=__version__,
            instructions=_INSTRUCTIONS,
            on_list_tools=list_tools,
            on_call_tool=call_tool,
        )
        # The SDK keeps the real stdout to itself, so a stray print cannot break the protocol.
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())

    threading.Thread(target=client.warm_up, daemon=True).start()
    anyio.run(run)
