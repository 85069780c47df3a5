"""The Python client: one method calls any tool, wherever it runs."""

import contextlib
import copy
import functools
import os
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from .common import catalog
from .common.arguments import validate
from .common.catalog import Json, Tool
from .common.errors import BackstayError
from .endpoint import Locator
from .settings import ClientSettings
from .transport import Transport

if TYPE_CHECKING:
    from .host import Host

Progress = Callable[[str, int, int], None]


class Client:
    """Calls Backstay's tools. It is thread-safe, and cheap until the first call.

    `cwd` is the agent's folder: it chooses the repository, and relative paths start from it.
    """

    def __init__(
        self, url: str | None = None, token: str | None = None, cwd: str | os.PathLike[str] | None = None
    ) -> None:
        self.settings = ClientSettings.load()
        self.transport = Transport(Locator(url, token, self.settings))
        self.on_progress: Progress = lambda step, done, total: None
        self._cwd = Path(cwd).expanduser().absolute() if cwd else None
        self._timeout = self.settings.timeout
        # Tools with state, such as the browser, keep it apart for each value of this.
        self.conversation = ""

    @property
    def cwd(self) -> Path:
        return self._cwd or Path.cwd()

    @functools.cached_property
    def host(self) -> "Host":
        """The program that local tools run in. Hermes's plugin and the MCP bridge set their own."""
        from .host import Host

        return Host()

    def at(self, cwd: str | os.PathLike[str]) -> Self:
        """The same client, working in another folder."""
        moved = copy.copy(self)
        moved._cwd = Path(cwd).expanduser().absolute()
        return moved

    def observing(self) -> Self:
        """From now on, a stack that is not running stays so."""
        self.transport.locator.settings = self.settings.but(autostart=False)
        return self

    def call(self, name: str, arguments: Mapping[str, Any] | None = None, *, timeout: float | None = None) -> Json:
        """Call a tool and return its reply, or raise BackstayError."""
        tool = catalog.find(name)
        checked = validate(tool, dict(arguments) if isinstance(arguments, Mapping) else arguments)
        client = copy.copy(self) if timeout else self
        client._timeout = timeout or self._timeout
        if tool.runs_on == "cli":
            return client._call_cli_tool(tool, checked)
        if tool.via_client or tool.runs_on in ("client", "either"):
            return dict(tool.function_in(f"{__package__}.local")(client, checked))
        return client.send(tool.name, checked)

    def _call_cli_tool(self, tool: Tool, arguments: Json) -> Json:
        from .command_line import call_tool

        return call_tool(self, tool.name, arguments)

    def send(self, name: str, arguments: Json) -> Json:
        """Send a call to the stack as it is. For local tools; everything else uses `call`."""
        tool, deadline = catalog.find(name), time.monotonic() + self._timeout
        if "conversation" in tool.hidden:
            arguments = {"conversation": self.conversation} | arguments
        if not tool.needs:
            return self.transport.post(f"/v1/tools/{tool.name}", arguments, deadline)
        # Imported late, so that loading the plugin stays quick.
        from .sync.call import call_with_tree

        return call_with_tree(self, tool, arguments, deadline)

    def tools(self) -> list[Tool]:
        """The tools that a host should list."""
        from .omni.options import offered

        return offered(catalog.listed(self.settings.toolsets, self.settings.exclude_tools))

    def warm_up(self) -> None:
        """Start indexing the git repository at `cwd`. Best effort: a real call reports whatever goes wrong."""
        from .sync.roots import git_root

        if self.settings.warm_up and git_root(self.cwd):
            for name, tool in catalog.index().items():
                if tool["warms_up"]:
                    with contextlib.suppress(BackstayError):
                        self.call(name)

    def close(self) -> None:
        self.transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
