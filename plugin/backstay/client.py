"""The Python client: one method calls any tool, wherever it runs."""

import contextlib
import os
from typing import TYPE_CHECKING, Self

from .common import catalog
from .common.catalog import Json, Tool
from .common.errors import BackstayError
from .common.settings import ClientSettings
from .core import forwarding
from .core.caller import Caller, LocalTool
from .core.caller import Progress as Progress
from .core.endpoint import Locator
from .core.transport import Transport
from .features import local_tools

if TYPE_CHECKING:
    from .core.host import Host

# A `timeout` of 0 would mean none.
_LEAST_SECONDS = 0.001
# An agent's first edit waits for these: the checkers, started on the files that are already changed.
_NEAREST_THE_WORK = ("lsp_warm_up", "new_problems")


class Client(Caller):
    """Calls Backstay's tools; see `call`. It is thread-safe, and cheap until the first call.

    `url` and `token` default to the settings, then to what `backstay connect` saved, then to the embedded stack. `cwd`
    is the agent's folder: it chooses the repository, and relative paths start from it. `transport` replaces the
    connection that `url` and `token` would give. Close the client, or use it in a `with` block, to end its connections.
    """

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        cwd: str | os.PathLike[str] | None = None,
        *,
        transport: Transport | None = None,
    ) -> None:
        settings = ClientSettings.load()
        super().__init__(transport or Transport(Locator(url, token, settings)), settings, cwd)
        # The resident client would not go through the caller's own transport.
        self._may_forward = transport is None

    def observing(self) -> Self:
        """From now on, a stack that is not running stays so."""
        self.transport.locator.never_start()
        return self

    def tools(self) -> list[Tool]:
        """The tools that a host should list."""
        return local_tools.offered(catalog.listed(self.settings.toolsets, self.settings.exclude_tools))

    def warm_up(self) -> None:
        """Start indexing the git repository at `cwd`. Best effort: a real call reports whatever goes wrong."""
        from .sync.roots import git_root

        if self.settings.warm_up and git_root(self.cwd):
            indexes = [name for name, tool in catalog.index().items() if tool["warms_up"]]
            for name in dict.fromkeys([*_NEAREST_THE_WORK, *indexes]):
                with contextlib.suppress(BackstayError):
                    self.call(name)

    def _forward(self, tool: Tool, arguments: Json) -> Json | None:
        if not self._may_forward or not forwarding.can_forward(tool):
            return None
        return forwarding.forward(self, tool, arguments, max(self.seconds_left(self._timeout), _LEAST_SECONDS))

    def _local_tool(self, tool: Tool) -> LocalTool:
        return local_tools.of_service(tool.service)[tool.name]

    def _default_host(self) -> "Host":
        return local_tools.plain_machine()
