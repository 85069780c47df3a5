"""The client as Hermes's agent uses it: in the agent's own folder, and never raising into its turn."""

import functools
import os
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from ..common.errors import BackstayError, Code
from ..common.render import for_model
from . import internals

if TYPE_CHECKING:
    from ..client import Client
    from ..core.host import Host
    from .context import Context


def working_folder(task_id: str | None) -> str:
    """Hermes passes no folder to plugins, and only its terminal knows where the agent's `cd` has led."""
    if (after_cd := internals.FOLDER_AFTER_CD.find()) and (folder := after_cd(task_id)):
        return str(folder)
    if at_start := internals.STARTING_FOLDER.find():
        return str(at_start())
    return os.getcwd()


class Agent:
    def __init__(self, ctx: "Context", host_for: Callable[["Client", str | None], "Host"]) -> None:
        self._ctx = ctx
        self._host_for = host_for
        # Slash commands are not told which conversation they belong to.
        self._latest_task: str | None = None
        self._latest_session = ""

    @functools.cached_property
    def _client(self) -> "Client":
        from ..client import Client

        return Client()

    def follow(self, task_id: str | None, session_id: str | None) -> None:
        self._latest_task = task_id or self._latest_task
        self._latest_session = session_id or self._latest_session

    def client(self, task_id: str | None = None, session_id: str | None = None) -> "Client":
        self.follow(task_id, session_id)
        task_id = task_id or self._latest_task
        client = self._client.at(working_folder(task_id))
        client.conversation = session_id or self._latest_session
        client.host = self._host_for(client, task_id)
        return client

    def run_in_terminal(self, arguments: Any, task_id: str | None = None, session_id: str = "", **_: Any) -> str:
        from . import terminal

        return terminal.run(self._ctx, arguments, task_id, session_id)

    def run_tests(self, arguments: Any, task_id: str | None = None, session_id: str = "", **_: Any) -> str:
        from . import testing

        return _shown("run_tests", lambda: testing.run(self.client(task_id, session_id), arguments))

    def call_tool(self, name: str, arguments: Any, task_id: str | None = None, session_id: str = "", **_: Any) -> str:
        return _shown(name, lambda: self.client(task_id, session_id).call(name, arguments))


def _shown(name: str, call: Callable[[], Mapping[str, Any]]) -> str:
    try:
        return for_model(call())
    except BackstayError as error:
        return for_model(error.to_json())
    except Exception as error:
        import logging

        logging.getLogger(__name__).exception("%s failed", name)
        return for_model(BackstayError(Code.INTERNAL, f"{name} failed: {error!r}. Run `backstay doctor`.").to_json())
