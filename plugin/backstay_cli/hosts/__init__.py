"""One module per host. Each plans its changes first, so that a file it cannot read stops it before any is made."""

from collections.abc import Iterator
from typing import Protocol

from ..files.changes import Change
from . import claude, codex, hermes
from .findings import Finding


class Connector(Protocol):
    def connect(self) -> list[Change]: ...
    def disconnect(self) -> list[Change]: ...
    def check(self) -> Iterator[Finding]:
        """For `doctor`: whether the host is connected, and up to date."""

    def rivals(self) -> Iterator[Finding]:
        """Enabled plugins that do Backstay's work too, each with the host's command that turns it off."""


HOSTS: dict[str, Connector] = {"hermes": hermes, "claude": claude, "codex": codex}
