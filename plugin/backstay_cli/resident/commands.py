"""`backstay resident`."""

import sys

import click

from backstay.common.errors import BackstayError, Code
from backstay.common.units import counted


@click.group()
def resident() -> None:
    """Stop or run the background process that makes calls and hooks quick."""
    if sys.platform == "win32":
        raise BackstayError(Code.FAILED_PRECONDITION, "Windows has no resident client. Calls work without it.")


@resident.command()
def serve() -> None:
    """Run the resident client here, instead of letting a call start it."""
    from . import server

    server.serve()


@resident.command()
def stop() -> None:
    """End the resident clients, which later calls start again."""
    from . import server

    click.echo(f"Ended {counted(sum(map(server.end, server.addresses())), 'resident client')}.")
