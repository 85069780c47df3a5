"""The commands for programs: `call`, `tools` and `mcp`."""

import argparse
import json
import sys
from typing import Any

from backstay import BackstayError
from backstay.common import catalog
from backstay.common.errors import Code
from backstay.common.files import decode

from ...client import Client
from ...output.progress import call_with_progress


def register(commands: Any) -> None:
    parser = commands.add_parser("call", help="call any tool and print its reply as JSON")
    parser.add_argument("tool")
    parser.add_argument("arguments", nargs="?", default="{}", help="a JSON object, or - to read one from stdin")
    parser.add_argument("--json", action="store_true", default=True, help=argparse.SUPPRESS)
    parser.set_defaults(run=call)
    parser = commands.add_parser("tools", help="list the tools that a host sees")
    parser.add_argument("--all", action="store_true", help="the whole catalog, with aliases")
    parser.add_argument("--json", action="store_true")
    parser.set_defaults(run=list_tools)
    commands.add_parser("mcp", help="serve the tools over MCP on stdin and stdout").set_defaults(run=serve_mcp)


def call(options: argparse.Namespace) -> None:
    text = decode(sys.stdin.buffer.read()) if options.arguments == "-" else options.arguments
    try:
        arguments = json.loads(text.strip() or "{}")
        if not isinstance(arguments, dict):
            raise ValueError("not an object")
    except (ValueError, RecursionError) as error:
        example = """'{"query": "retry logic"}'"""
        message = f"The arguments must be a JSON object, such as {example}: {error}."
        raise BackstayError(Code.INVALID_ARGUMENT, message) from None
    print(json.dumps(call_with_progress(Client(), options.tool, arguments), indent=2))


def list_tools(options: argparse.Namespace) -> None:
    tools = catalog.by_name() if options.all else {tool.name: tool for tool in Client().tools()}
    if options.json:
        print(json.dumps([tool.summary(name) for name, tool in tools.items()], indent=2))
        return
    width = max(map(len, tools), default=0)
    for name, tool in tools.items():
        print(f"{name:{width}}  {tool.description.partition('. ')[0].rstrip('.')}")


def serve_mcp(options: argparse.Namespace) -> None:
    from ...bridge import serve

    serve()
