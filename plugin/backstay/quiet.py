"""The client for calls that the agent did not ask for, in any host. It gives up early, and remembers that it did."""

import functools
import os
import time
from collections.abc import Callable
from typing import TypeVar

from .client import Client
from .common.catalog import Json, Tool
from .common.errors import BackstayError, Code
from .common.settings import ClientSettings
from .core import rests
from .core.endpoint import Locator
from .core.settings import HookSettings
from .core.transport import Transport

T = TypeVar("T")
# A failure that came quicker than this cost nothing, so the next hook may try again.
_NOTICEABLE_SECONDS = 0.5
# Time for the embedded stack to come up, in which hooks do not start it again.
_START_SECONDS = 3.0


class QuietClient(Client):
    """It starts the embedded stack if need be, but never waits for that."""

    def __init__(self, cwd: str | os.PathLike[str] | None = None, *, transport: Transport | None = None) -> None:
        own = transport or Transport(Locator(None, None, ClientSettings.load().but(start_timeout=0)))
        super().__init__(cwd=cwd, transport=own)
        self._may_forward = transport is None
        self._hooks = HookSettings.load()
        self._timeout = self._hooks.hook_timeout

    def _forward(self, tool: Tool, arguments: Json) -> Json | None:
        forward = functools.partial(super()._forward, tool, arguments)
        return self._unless_resting(tool, forward) if tool.needs else forward()

    def _send(self, tool: Tool, arguments: Json, deadline: float) -> Json:
        return self._unless_resting(tool, functools.partial(super()._send, tool, arguments, deadline))

    def _unless_resting(self, tool: Tool, work: Callable[[], T]) -> T:
        locator, started = self.transport.locator, time.monotonic()
        # An edit's short wait running out must not keep the end of the turn from being checked.
        subject = tool.name if tool.name == "new_problems" else tool.service
        if seconds := rests.seconds_left(locator, subject):
            message = f"The {tool.service} service failed a moment ago; hooks try it again in {seconds:.0f} s."
            raise BackstayError(Code.UNAVAILABLE, message)
        try:
            return work()
        except BackstayError as error:
            # An index that is being built is no failure, and the turn's next check may find it ready.
            if error.is_outage and error.code != Code.NOT_READY:
                if error.code == Code.DEADLINE_EXCEEDED or time.monotonic() - started > _NOTICEABLE_SECONDS:
                    rests.begin(locator, subject, self._hooks.hook_rest)
                elif locator.embedded:
                    rests.begin(locator, subject, min(self._hooks.hook_rest, _START_SECONDS))
            raise
