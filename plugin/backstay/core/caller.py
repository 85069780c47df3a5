"""Calls a tool wherever it runs. `backstay.Client` is this class, joined to the features."""

from __future__ import annotations

import functools
import math
import os
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ..common import catalog
from ..common.arguments import validate
from ..common.catalog import Json, Tool
from ..common.settings import ClientSettings
from .older_stack import send_as_understood
from .transport import Transport

if TYPE_CHECKING:
    from .host import Host

Progress = Callable[[str, int, int], None]
# A tool's function on this machine. It gets the arguments validated, with their defaults filled in.
LocalTool = Callable[["Caller", Any], Any]


class Caller:
    def __init__(self, transport: Transport, settings: ClientSettings, cwd: str | os.PathLike[str] | None) -> None:
        self.settings = settings
        self.transport = transport
        self.on_progress: Progress = lambda step, done, total: None
        # Tools with state, such as the browser, keep it apart for each value of this.
        self.conversation = ""
        self._cwd = Path(cwd).expanduser().absolute() if cwd else None
        # The time for each request, and the moment by which the whole of a call with a `timeout` must end.
        self._timeout = settings.timeout
        self._deadline = math.inf

    @property
    def cwd(self) -> Path:
        return self._cwd or Path.cwd()

    @functools.cached_property
    def host(self) -> Host:
        """The program that local tools run in. Hermes's plugin and the MCP bridge set their own."""
        return self._default_host()

    def at(self, cwd: str | os.PathLike[str]) -> Self:
        """The same client, working in another folder."""
        moved = self._twin()
        moved._cwd = Path(cwd).expanduser().absolute()
        return moved

    def call(self, name: str, arguments: Mapping[str, Any] | None = None, *, timeout: float | None = None) -> Json:
        """Call a tool by its name or an alias, and return its reply.

        `timeout` is in seconds, for the whole call. Without it, each request to the stack has BACKSTAY_TIMEOUT, and a
        tool that runs an agent or a command has its own limit.

        Raises BackstayError, whose `message` says what to do. Its `code` is `not_found` for an unknown tool,
        `invalid_argument` for arguments that do not fit, `unavailable` if the stack cannot be reached, and
        `deadline_exceeded` or `not_ready` when the time is up.

            with Client(cwd="~/src/shop") as client:
                hits = client.call("semble_search", {"query": "retry logic"}, timeout=10)["results"]
        """
        tool = catalog.find(name)
        checked = validate(tool, dict(arguments) if isinstance(arguments, Mapping) else arguments)
        caller = self._within(timeout) if timeout else self
        if tool.runs_on == "cli":
            return caller._call_cli_tool(tool, checked)
        if (reply := caller._forward(tool, checked)) is not None:
            return reply
        if tool.via_client or tool.runs_on in ("client", "either"):
            return dict(caller._local_tool(tool)(caller, checked))
        return caller.send(tool.name, checked)

    def send(self, name: str, arguments: Mapping[str, Any], *, wait: float = 0) -> Json:
        """Send a call to the stack as it is. For local tools; everything else uses `call`.

        `wait` is the seconds for which the tool was asked to wait. They are added to the time for the request.
        """
        deadline = min(self._deadline, time.monotonic() + self._timeout + wait)
        tool = catalog.find(name)
        return send_as_understood(tool, dict(arguments), lambda understood: self._send(tool, understood, deadline))

    def seconds_left(self, most: float) -> float:
        """A local tool's own limit, cut to what remains of the caller's `timeout`."""
        return max(0.0, min(most, self._deadline - time.monotonic()))

    def close(self) -> None:
        self.transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _twin(self) -> Self:
        """A shallow copy. Importing the module `copy` would cost each hook more than its call does."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def _within(self, seconds: float) -> Self:
        bounded = self._twin()
        bounded._timeout, bounded._deadline = seconds, min(self._deadline, time.monotonic() + seconds)
        return bounded

    def _send(self, tool: Tool, arguments: Json, deadline: float) -> Json:
        if "conversation" in tool.hidden:
            arguments = {"conversation": self.conversation} | arguments
        if not tool.needs:
            return self.transport.post(f"/v1/tools/{tool.name}", arguments, deadline)
        from ..sync.call import call_with_tree

        return call_with_tree(self, tool, arguments, deadline)

    def _call_cli_tool(self, tool: Tool, arguments: Json) -> Json:
        from .command_line import call_tool

        return call_tool(self.transport.locator, self.cwd, tool.name, arguments, self._deadline)

    def _forward(self, tool: Tool, arguments: Json) -> Json | None:
        """The resident client's reply, if it takes the call."""
        return None

    def _local_tool(self, tool: Tool) -> LocalTool:
        raise NotImplementedError

    def _default_host(self) -> Host:
        raise NotImplementedError

    # What `sync` asks of whoever sends a tree.

    @property
    def home(self) -> Path:
        return self.transport.locator.home

    def post(self, path: str, body: Json, deadline: float) -> Json:
        return self.transport.post(path, body, deadline)
