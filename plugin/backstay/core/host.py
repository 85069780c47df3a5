"""What local tools can borrow from the program that they run in."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ..common import api

if TYPE_CHECKING:
    from ..common.recalling import Model

ONLY_HERMES = "works only inside Hermes, with the Backstay plugin."


class Workbench(Protocol):
    """Does the built-in steps of a chain. Each raises a TaggedError when it fails."""

    def running(self) -> contextlib.AbstractContextManager[None]:
        """The context in which a chain's effects must be run."""

    def why_not(self, operation: str) -> str:
        """Empty if a built-in operation can be used here."""

    def why_not_edit(self, content: bytes) -> str:
        """Empty if `write_file` may give a file this content, for a tool that the host approves by its own name."""

    def shell(self, folder: Path, command: str, seconds: float) -> tuple[str, int]:
        """Return the output and the exit code."""

    def read_file(self, folder: Path, path: str) -> str: ...

    def write_file(self, folder: Path, path: str, content: str) -> None: ...

    def delegate(self, goal: str, context: str) -> str:
        """Return the subagent's summary."""


class Steering(Protocol):
    def anchoring(self) -> api.AnchoringResponse: ...

    def advise(self, focus: str, preset: str, most_seconds: float) -> api.AdviceResponse: ...


class Host(NamedTuple):
    workbench: Workbench
    # The user's main model, from a prompt to its answer.
    ask_model: Callable[[str], str] | None = None
    recall_model: "Model | None" = None
    steering: Steering | None = None
