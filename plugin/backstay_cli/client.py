"""The client of the command line and the MCP bridge, which runs the tools that need a library itself."""

import math

import backstay
from backstay.common.catalog import Json, Tool
from backstay.common.errors import BackstayError, Code

from .features import cli_tools


class Client(backstay.Client):
    def _call_cli_tool(self, tool: Tool, arguments: Json) -> Json:
        # Only another process can be stopped in time, whatever the tool is doing.
        if self._deadline != math.inf:
            return super()._call_cli_tool(tool, arguments)
        try:
            return dict(cli_tools.of_service(tool.service)[tool.name](self, arguments))
        except OSError as error:
            message = f"{tool.name} could not use a file or a program: {error}. Correct that and try again."
            raise BackstayError(Code.FAILED_PRECONDITION, message) from None
