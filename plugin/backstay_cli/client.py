"""The client of the command line and the MCP bridge, which runs the tools that need a library itself."""

import backstay
from backstay.common.catalog import Json, Tool
from backstay.common.errors import BackstayError, Code


class Client(backstay.Client):
    def _call_cli_tool(self, tool: Tool, arguments: Json) -> Json:
        try:
            return dict(tool.function_in(f"{__package__}.local")(self, arguments))
        except OSError as error:
            message = f"{tool.name} could not use a file or a program: {error}. Correct that and try again."
            raise BackstayError(Code.FAILED_PRECONDITION, message) from None
