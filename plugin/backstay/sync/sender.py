"""What `sync` needs of the client that sends a tree."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from ..common.catalog import Json
from ..common.settings import ClientSettings


class Sender(Protocol):
    settings: ClientSettings
    # Given a step's name, and how much of how much is done.
    on_progress: Callable[[str, int, int], None]

    @property
    def cwd(self) -> Path: ...

    @property
    def home(self) -> Path: ...

    def post(self, path: str, body: Json, deadline: float) -> Json: ...
