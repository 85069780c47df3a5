"""The commands for programs: `call`, `tools` and `mcp`."""

import json
import os

import click

from backstay.common import catalog

from ...client import Client
from ...output.options import json_option, open_client
from .call import call_and_print


@click.command()
@click.option("--all", "everything", is_flag=True, help="The whole catalog, with aliases.")
@json_option
def tools(everything: bool, as_json: bool) -> None:
    """List the tools that a host sees."""
    listed = catalog.by_name() if everything else {tool.name: tool for tool in open_client().tools()}
    if as_json:
        print(json.dumps([tool.summary(name) for name, tool in listed.items()], indent=2))
        return
    width = max(map(len, listed), default=0)
    for name, tool in listed.items():
        print(f"{name:{width}}  {tool.description.partition('. ')[0].rstrip('.')}")


@click.command()
@click.option("--folder", help="The project, if the host starts this elsewhere.")
def mcp(folder: str | None) -> None:
    """Serve the tools over MCP, on stdin and stdout."""
    from .bridge import serve

    with Client(cwd=folder or os.environ.get("CLAUDE_PROJECT_DIR")) as client:
        serve(client)


@click.command()
@click.argument("tool")
@click.argument("arguments", default="{}")
@click.option("--json", is_flag=True, hidden=True, expose_value=False)
def call(tool: str, arguments: str) -> None:
    """Call any tool, and print its reply as JSON.

    ARGUMENTS is a JSON object, or - to read one from stdin. `backstay tools --all` names the tools.
    """
    call_and_print(tool, arguments)
