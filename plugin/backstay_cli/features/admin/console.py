"""`open`."""

import sys
import time
import webbrowser

import click

from backstay.common.errors import BackstayError, Code
from backstay.core.older_stack import too_old

from ...output.options import open_client

_SECONDS = 60
_PAGES = ("overview", "checks", "code", "memory", "team", "admin")


@click.command("open")
@click.argument("page", required=False, type=click.Choice(_PAGES, case_sensitive=False))
@click.option("--print", "only_print", is_flag=True, help="Print the address, and open no browser.")
def open_console(page: str | None, only_print: bool) -> None:
    """Open the web console, signed in with your token."""
    transport = open_client().transport
    try:
        link = transport.post("/v1/console/links", {}, time.monotonic() + _SECONDS)
    except BackstayError as error:
        if error.code == Code.NOT_FOUND:
            raise too_old("the console") from None
        raise
    endpoint = transport.locator.current()
    assert endpoint, "it has just answered"
    address = endpoint.url + link["path"] + (f"&page={page}" if page else "")
    if not only_print and webbrowser.open(address):
        print(f"Opened {endpoint.url}/console in your browser.")
        return
    print(f"Open this address in a browser. It works once, within {link['expires_in']} seconds.", file=sys.stderr)
    print(address)
