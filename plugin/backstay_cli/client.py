"""The client of the command line and the MCP bridge, which runs the tools that need a library itself."""

import backstay
from backstay.common.catalog import Json, Tool


class Client(backstay.Client):
    def _call_cli_tool(self, tool: Tool, arguments: Json) -> Json:
        return dict(tool.function_in(f"{__package__}.local")(self, arguments))
