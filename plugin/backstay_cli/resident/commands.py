"""`backstay resident`."""

import click

from backstay.common.units import counted

from . import server


@click.group()
def resident() -> None:
    """Stop or run the background process that makes calls and hooks quick."""


@resident.command()
def serve() -> None:
    """Run the resident client here, instead of letting a call start it."""
    server.serve()


@resident.command()
def stop() -> None:
    """End the resident clients, which later calls start again."""
    click.echo(f"Ended {counted(sum(map(server.end, server.addresses())), 'resident client')}.")
