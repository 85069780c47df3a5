"""`status`."""

import json

import click

from backstay.common import api
from backstay.common.render import for_person

from ...output.options import json_option, open_client

_SECONDS = 20


@click.command()
@json_option
def status(as_json: bool) -> int:
    """Show the stack's health and figures.

    It starts no stack, and exits with 1 unless every service is ready.
    """
    client = open_client().observing()
    reply = api.BACKSTAY_STATUS.call(client, {"figures": True}, timeout=_SECONDS)
    endpoint = client.transport.locator.current()
    shown = {"url": endpoint.url if endpoint else "", **reply}
    print(json.dumps(shown, indent=2) if as_json else for_person(shown))
    return 0 if reply["ready"] else 1
