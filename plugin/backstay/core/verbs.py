"""Tools as a person types them, in a host's slash commands and in a terminal."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .caller import Caller


class Verb(NamedTuple):
    """A word that calls a tool."""

    tool: str
    # The arguments that the next words fill, in order.
    takes: str = ""
    # The arguments that are always given.
    arguments: Mapping[str, object] | None = None
    # A line of help for a person, as the tool's own description is written for a model.
    summary: str = ""


class Command(NamedTuple):
    description: str
    # The first is the default.
    verbs: dict[str, Verb]


class FreeCommand(NamedTuple):
    """A slash command that reads its own line."""

    description: str
    usage: str
    answer: Callable[["Caller", str], str]
