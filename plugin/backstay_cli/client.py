"""The client of the command line and the MCP bridge, which runs the tools that need a library itself."""

import importlib
import math

import backstay
from backstay.common.catalog import Json, Tool, snake_case
from backstay.common.errors import BackstayError, Code

_MODULES = {
    "acquisition": "agency.skills.tools",
    "agents": "agency.staff.personas",
    "crossmemory": "memory.tools",
    "dsh": "dsh.tools",
    "github": "agency.specs.tools",
    "node": "agency.node.tools",
    "presets": "agency.staff.presets",
    "staff": "agency.staff.tools",
}


class Client(backstay.Client):
    def _call_cli_tool(self, tool: Tool, arguments: Json) -> Json:
        # Only another process can be stopped in time, whatever the tool is doing.
        if self._deadline != math.inf:
            return super()._call_cli_tool(tool, arguments)
        try:
            module = importlib.import_module(f"{__package__}.features.{_MODULES[tool.service]}")
            return dict(getattr(module, snake_case(tool.method))(self, arguments))
        except OSError as error:
            message = f"{tool.name} could not use a file or a program: {error}. Correct that and try again."
            raise BackstayError(Code.FAILED_PRECONDITION, message) from None
