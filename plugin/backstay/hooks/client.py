"""The client for calls that the agent did not ask for, in any host. It gives up early, and remembers that it did."""

import contextlib
import os
import time
from pathlib import Path

from ..client import Client
from ..common import catalog
from ..common.catalog import Json
from ..common.environment import home
from ..common.errors import BackstayError, Code
from ..common.files import write_atomically
from .settings import HookSettings

# A failure that came quicker than this cost nothing, so the next hook may try again.
_NOTICEABLE_SECONDS = 0.5
# Time for the embedded stack to come up, in which hooks do not start it again.
_START_SECONDS = 3.0


def _rests() -> Path:
    return home() / "hooks/rests"


def _gateway(client: Client) -> str:
    locator = client.transport.locator
    return "embedded" if locator.embedded or not (endpoint := locator.current()) else endpoint.url


def rest_left(client: Client, service: str) -> float:
    """Seconds until hooks try a service again. It is kept in a file, as each hook may be a new process."""
    try:
        until, _, gateway = (_rests() / service).read_text("utf-8").partition(" ")
        return max(0.0, float(until) - time.time()) if gateway == _gateway(client) else 0.0
    except (OSError, ValueError):
        return 0.0


def end_rests() -> None:
    for rest in _rests().glob("*"):
        rest.unlink(missing_ok=True)


class HookClient(Client):
    """It starts the embedded stack if need be, but never waits for that."""

    def __init__(self, cwd: str | os.PathLike[str] | None = None) -> None:
        super().__init__(cwd=cwd)
        self._hooks = HookSettings.load()
        self._timeout = self._hooks.hook_timeout
        self.transport.locator.settings = self.settings.but(start_timeout=0)

    def send(self, name: str, arguments: Json) -> Json:
        service, started = catalog.find(name).service, time.monotonic()
        if seconds := rest_left(self, service):
            message = f"The {service} service failed a moment ago; hooks try it again in {seconds:.0f} s."
            raise BackstayError(Code.UNAVAILABLE, message)
        try:
            return super().send(name, arguments)
        except BackstayError as error:
            waited = error.code == Code.DEADLINE_EXCEEDED or time.monotonic() - started > _NOTICEABLE_SECONDS
            # An index that is being built is no failure, and the turn's next check may find it ready.
            if error.is_outage and error.code != Code.NOT_READY and (waited or self.transport.locator.embedded):
                seconds = self._hooks.hook_rest if waited else min(self._hooks.hook_rest, _START_SECONDS)
                with contextlib.suppress(OSError):
                    write_atomically(_rests() / service, f"{time.time() + seconds} {_gateway(self)}".encode())
            raise
