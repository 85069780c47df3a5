"""One module per host. Each plans its changes first, so that a file it cannot read stops it before any is made."""

from typing import Protocol

from . import claude, codex, hermes
from .changes import Change


class Host(Protocol):
    def connect(self) -> list[Change]: ...
    def disconnect(self) -> list[Change]: ...
    def is_connected(self) -> bool: ...

    def plugins(self) -> dict[str, str]:
        """The name of each enabled plugin, and the id by which the host's own commands know it."""


HOSTS: dict[str, Host] = {"hermes": hermes, "claude": claude, "codex": codex}
