"""Calls a tool from a terminal, with a progress bar while files are sent and indexed."""

import sys
from collections.abc import Callable

from backstay import BackstayError, Client
from backstay.common import catalog
from backstay.common.catalog import Json
from backstay.common.errors import Code

_POLL_SECONDS = 1.0


def call_with_progress(client: Client, name: str, arguments: Json) -> Json:
    tool = catalog.find(name)
    if not sys.stderr.isatty() or not tool.needs:
        return client.call(name, arguments)
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Looking at the files", total=None)

        def show(step: str, done: int, total: int) -> None:
            bar.update(task, description=step, completed=done, total=total or None)

        client.on_progress = show
        for warmer in catalog.tools():
            if warmer.warms_up and warmer.service == tool.service and not arguments.get("repo"):
                _follow(client, warmer.name, show)
        return client.call(name, arguments)


def _follow(client: Client, name: str, show: Callable[[str, int, int], None]) -> None:
    """Short deadlines make the stack report how far it is; its work and the files sent so far are kept."""
    seconds = _POLL_SECONDS
    while True:
        try:
            client.call(name, timeout=seconds)
            return
        except BackstayError as error:
            if error.code == Code.NOT_READY:
                show(error.details["step"], error.details["done"], error.details["total"])
                seconds = _POLL_SECONDS
            elif error.code == Code.DEADLINE_EXCEEDED and seconds < client.settings.timeout:
                seconds *= 2
            else:
                return  # The real call reports it.
