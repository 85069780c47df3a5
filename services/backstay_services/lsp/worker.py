"""A checker that is no language server, kept running on one mirror so that its next run can be incremental."""

import threading
import time
from typing import Any

from backstay.common.errors import BackstayError, Code

from ..runtime import calls
from .connection import Connection
from .mirror import Changes, Mirror


class Worker:
    """It speaks JSON-RPC as a language server does. The pool counts, limits and stops it like one."""

    def __init__(self, name: str, mirror: Mirror, project: str, command: list[str], variables: dict[str, str]) -> None:
        self.name = name
        self.mirror = mirror
        self.project = project
        self.command = command
        self.used = time.monotonic()
        self.connection = Connection(name, command, mirror.root / project, variables, lambda method, params: None)
        self._changed: set[str] = set()
        self._lock = threading.Lock()

    @property
    def is_usable(self) -> bool:
        return self.connection.alive

    def catch_up(self, changes: Changes) -> bool:
        """False if it must be replaced."""
        self._changed.update(changes.paths)
        return not changes.everything

    def ask(self, method: str, params: dict[str, Any]) -> Any:
        """The caller holds the mirror. `changed` is added to the parameters: the paths that differ since last time."""
        with calls.holding(self._lock, self.name):
            changed, self._changed, self.used = sorted(self._changed), set(), time.monotonic()
            try:
                return self.connection.request(method, params | {"changed": changed})
            except BackstayError as error:
                # It would go on reading a mirror that may move.
                if error.code == Code.DEADLINE_EXCEEDED:
                    self.connection.close()
                raise
            finally:
                self.used = time.monotonic()
